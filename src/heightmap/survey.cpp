#include "heightmap/survey.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

/// Where each reader starts, and then where the last one ends. No block is shared, so none is decoded twice.
std::vector<int> splitRows(const HeightSource& source, int threads) {
  constexpr std::size_t kMostReaders = 4;  // Each holds a row of blocks.
  constexpr std::size_t kLeastSamples = std::size_t{1} << 20;
  const Region& window = source.window;
  const std::size_t readers =
      source.raster.access == Raster::Access::Sequential
          ? 1
          : std::min<std::size_t>({kMostReaders, std::size_t(threads), window.size() / kLeastSamples});
  std::vector<int> starts{window.row};
  for (std::size_t reader = 1; reader < readers; ++reader) {
    const int even = window.row + static_cast<int>(window.rows * reader / readers);
    const int start = even - even % source.raster.blockRows;
    if (start > starts.back()) starts.push_back(start);
  }
  starts.push_back(window.row + window.rows);
  return starts;
}

HeightFacts surveyRows(const HeightSource& source, int first, int end, RowStore* store) {
  SourceReader reader(source, first, end - first);
  std::vector<float> values(source.window.columns);
  for (int row = first; row < end; ++row) {
    reader.read(row, values);
    if (store != nullptr) store->put(source.resultRow(row), values);
  }
  reader.finish();
  return reader.facts();
}

}  // namespace

HeightFacts surveySource(const HeightSource& source, RowStore* store, Workers& workers) {
  const std::vector<int> starts = splitRows(source, workers.threads());
  std::vector<HeightFacts> parts(starts.size() - 1);
  HeightFacts facts;
  const auto survey = [&](std::size_t part, std::size_t) {
    parts[part] = surveyRows(source, starts[part], starts[part + 1], store);
  };
  const auto add = [&](std::size_t part, std::size_t) { facts.include(parts[part]); };
  workers.inOrder(parts.size(), {.produce = survey, .consume = add});
  return facts;
}

}  // namespace meshkiln
