#include "raster/survey.hpp"

#include <algorithm>
#include <atomic>
#include <exception>

namespace meshkiln {
namespace {

std::size_t readersFor(const HeightSource& source, int threads) {
  constexpr std::size_t kMaxReaders = 4;  // Each holds a row of blocks.
  constexpr std::size_t kMinSamples = std::size_t{1} << 20;
  if (source.raster.access == Raster::Access::Sequential) return 1;
  const std::size_t worthwhile = std::max<std::size_t>(source.window.size() / kMinSamples, 1);
  return std::min({kMaxReaders, static_cast<std::size_t>(threads), worthwhile});
}

/// Readers take turns at short bands of rows, since sea decodes many times as fast as mountains. No block is
/// shared, so none is decoded twice.
std::size_t readerOf(int row, int blockRows, std::size_t readers) {
  constexpr int kMinRows = 64;
  return row / blockRows / ((kMinRows - 1) / blockRows + 1) % readers;
}

/// What one reader found.
struct Share {
  RasterStats facts;
  std::exception_ptr failure;
  int lastRow = 0;
};

void lower(std::atomic<int>& bound, int value) {
  for (int seen = bound; value < seen && !bound.compare_exchange_weak(seen, value);) continue;
}

}  // namespace

RasterStats surveySource(const HeightSource& source, RowStore* store, Workers& workers) {
  std::vector<Share> shares(readersFor(source, workers.threads()));
  // All stop at the first damaged row, and only there: the error is then quick, and the same in every run.
  std::atomic<int> end = source.window.row + source.window.rows;
  const auto survey = [&](std::size_t index, std::size_t) {
    Share& share = shares[index];
    std::optional<SourceReader> reader;
    std::vector<float> values(source.window.columns);
    try {
      for (int row = source.window.row; row < end; ++row) {
        if (readerOf(row, source.raster.blockRows, shares.size()) != index) continue;
        share.lastRow = row;
        if (!reader) reader.emplace(source);
        reader->read(row, values);
        if (store != nullptr) store->put(source.resultRow(row), values);
      }
      if (!reader) return;
      reader->finish();
      share.facts = reader->facts();
    } catch (...) {
      share.failure = std::current_exception();
      lower(end, share.lastRow);
    }
  };
  workers.inOrder(shares.size(), {.produce = survey, .consume = [](std::size_t, std::size_t) {}});
  RasterStats facts;
  for (const Share& share : shares) {
    if (share.failure && share.lastRow == end) std::rethrow_exception(share.failure);
    facts.include(share.facts);
  }
  return facts;
}

}  // namespace meshkiln
