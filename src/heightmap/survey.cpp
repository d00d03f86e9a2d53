#include "heightmap/survey.hpp"

#include <algorithm>
#include <atomic>

namespace meshkiln {
namespace {

std::size_t readersFor(const HeightSource& source, int threads) {
  constexpr std::size_t kMostReaders = 4;  // Each holds a row of blocks.
  constexpr std::size_t kLeastSamples = std::size_t{1} << 20;
  if (source.raster.access == Raster::Access::Sequential) return 1;
  const std::size_t worthwhile = std::max<std::size_t>(source.window.size() / kLeastSamples, 1);
  return std::min({kMostReaders, static_cast<std::size_t>(threads), worthwhile});
}

/// Deals the crop's rows to whichever reader is free, since sea decodes many times as fast as mountains. No
/// block is shared, so none is decoded twice.
class Bands {
 public:
  explicit Bands(const HeightSource& source)
      : window_(source.window),
        rowsEach_(source.raster.blockRows * ((kLeastRows - 1) / source.raster.blockRows + 1)),
        next_(window_.row - window_.row % rowsEach_) {}

  /// The first row and the end of a band below all earlier ones; it is empty when none is left.
  std::pair<int, int> take() {
    const std::int64_t first = next_.fetch_add(rowsEach_);
    return {inWindow(first), inWindow(first + rowsEach_)};
  }

  void abandon() { next_ = window_.row + window_.rows; }

 private:
  static constexpr int kLeastRows = 64;

  int inWindow(std::int64_t row) const {
    return static_cast<int>(std::clamp<std::int64_t>(row, window_.row, window_.row + window_.rows));
  }

  Region window_;
  int rowsEach_;
  std::atomic<std::int64_t> next_;
};

HeightFacts surveyBands(const HeightSource& source, Bands& bands, RowStore* store) try {
  SourceReader reader(source);
  std::vector<float> values(source.window.columns);
  for (auto band = bands.take(); band.first < band.second; band = bands.take()) {
    for (int row = band.first; row < band.second; ++row) {
      reader.read(row, values);
      if (store != nullptr) store->put(source.resultRow(row), values);
    }
  }
  reader.finish();
  return reader.facts();
} catch (...) {
  bands.abandon();  // Else the other readers would finish the file before the error is told.
  throw;
}

}  // namespace

HeightFacts surveySource(const HeightSource& source, RowStore* store, Workers& workers) {
  Bands bands(source);
  std::vector<HeightFacts> parts(readersFor(source, workers.threads()));
  HeightFacts facts;
  const auto survey = [&](std::size_t part, std::size_t) { parts[part] = surveyBands(source, bands, store); };
  const auto add = [&](std::size_t part, std::size_t) { facts.include(parts[part]); };
  workers.inOrder(parts.size(), {.produce = survey, .consume = add});
  return facts;
}

}  // namespace meshkiln
