#include "terrain/cached.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

namespace meshkiln {
namespace {

class BandCache {
 public:
  explicit BandCache(HeightField source)
      : source_(std::move(source)), capacity_(kMinSamples / kBandRows / source_.whole().columns) {}

  void fill(const Region& region, HeightWindow& window) {
    const int first = region.row / kBandRows;
    const int last = (region.row + region.rows - 1) / kBandRows;
    const std::scoped_lock held(mutex_);
    capacity_ = std::max(capacity_, 2 * (last - first + 1));
    // A thread may overtake others. The rows that it skips are theirs, and going back for them is slow.
    const int next = bands_.empty() ? 0 : bands_.rbegin()->first + 1;
    for (int index = next; index < first && last - next < capacity_; ++index) band(index);
    for (int index = first; index <= last; ++index) {
      const HeightWindow& rows = band(index);
      copySamples(rows, overlap(rows.region, region), window);
    }
  }

 private:
  static constexpr int kBandRows = 16;
  static constexpr int kMinSamples = 1 << 20;

  const HeightWindow& band(int index) {
    if (const auto found = bands_.find(index); found != bands_.end()) return found->second;
    HeightWindow rows;
    if (std::ssize(bands_) >= capacity_) {
      const auto north = bands_.begin();
      const auto south = std::prev(bands_.end());
      rows = std::move(bands_.extract(index - north->first > south->first - index ? north : south).mapped());
    }
    const Region& whole = source_.whole();
    source_.read(overlap(whole, {0, index * kBandRows, whole.columns, kBandRows}), rows);
    return bands_[index] = std::move(rows);
  }

  HeightField source_;
  std::mutex mutex_;
  std::map<int, HeightWindow> bands_;  // When it is full, the farthest band gives its memory to the new one.
  int capacity_;                       // In bands.
};

}  // namespace

HeightField cached(const HeightField& source) {
  return {source.whole(), [cache = std::make_shared<BandCache>(source)](
                              const Region& region, HeightWindow& window) { cache->fill(region, window); }};
}

}  // namespace meshkiln
