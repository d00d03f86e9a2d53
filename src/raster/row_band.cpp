#include "raster/row_band.hpp"

#include <algorithm>
#include <mutex>

namespace meshkiln {

/// Rows come back here when their last holder drops them, which spares the page faults of new ones.
class RowBand::Pool : public std::enable_shared_from_this<Pool> {
 public:
  std::shared_ptr<std::vector<float>> lend(int columns) {
    std::unique_lock lock(mutex_);
    if (free_.empty()) free_.push_back(&all_.emplace_back(columns));
    std::vector<float>* const row = free_.back();
    free_.pop_back();
    lock.unlock();
    return {row, [pool = shared_from_this()](std::vector<float>* returned) {
              const std::lock_guard returning(pool->mutex_);
              pool->free_.push_back(returned);
            }};
  }

 private:
  std::mutex mutex_;
  std::deque<std::vector<float>> all_;
  std::vector<std::vector<float>*> free_;
};

void RowBand::Rows::copyTo(const Region& region, HeightWindow& window) const {
  const Region known = overlap(region, whole_);
  assert(known.row >= first_ && known.row + known.rows <= first_ + std::ssize(rows_));
  assert(overlap(known, window.region) == known);
  for (int row = known.row; row < known.row + known.rows; ++row) {
    std::copy_n(rows_[row - first_]->data() + known.column, known.columns, &window.at(known.column, row));
  }
}

RowBand::RowBand(std::unique_ptr<RowStream> stream)
    : stream_(std::move(stream)), pool_(std::make_shared<Pool>()) {
  current_.whole_ = {0, 0, stream_->columns(), stream_->rows()};
}

RowBand::Rows RowBand::take(const Region& region, SideTask& ahead) {
  const Region known = overlap(region, current_.whole_);
  if (known.row == current_.first_ && known.rows == std::ssize(current_.rows_)) return current_;
  current_.rows_.clear();
  ahead.wait();
  readUpTo(known.row + known.rows, known.row);
  assert(stream_->rowsRead() - std::ssize(held_) == known.row);
  current_.first_ = known.row;
  current_.rows_.assign(held_.begin(), held_.begin() + known.rows);
  // All at once: a thread that took turns at decoding and meshing would keep the others waiting.
  ahead.offer([this, known] { readUpTo(std::min(known.row + 2 * known.rows, stream_->rows()), known.row); });
  return current_;
}

void RowBand::readUpTo(int end, int firstNeeded) {
  while (true) {
    while (!held_.empty() && stream_->rowsRead() - std::ssize(held_) < firstNeeded) held_.pop_front();
    if (stream_->rowsRead() >= end) return;
    auto row = pool_->lend(stream_->columns());
    stream_->read(*row);
    held_.push_back(std::move(row));
  }
}

}  // namespace meshkiln
