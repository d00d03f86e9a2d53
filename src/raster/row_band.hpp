#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "base/workers.hpp"
#include "mesh/lattice.hpp"
#include "raster/row_stream.hpp"

namespace meshkiln {

/// Turns a stream of rows into chunks' windows, holding two rows of chunks at a time.
class RowBand {
 public:
  /// Keeps some rows alive. Any thread may use or drop it, even after the band has gone.
  class Rows {
   public:
    /// Copies the samples of `region` that are on the lattice. They must have been taken, and `window` must
    /// already hold them: see `HeightWindow::moveTo`.
    void copyTo(const Region& region, HeightWindow& window) const;

   private:
    friend class RowBand;
    Region whole_;
    int first_ = 0;
    std::vector<std::shared_ptr<const std::vector<float>>> rows_;
  };

  explicit RowBand(std::unique_ptr<RowStream> stream);

  /// For one chunk at a time, in row-major order; chunks may be skipped, and `region` may reach past the
  /// edge. The next row of chunks is offered to `ahead` to decode.
  Rows take(const Region& region, SideTask& ahead);

  /// Call it if the last row of chunks was skipped: damage further on in the file is then thrown here.
  void finish() { stream_->finish(); }

 private:
  class Pool;

  void readUpTo(int end, int firstNeeded);

  Rows current_;  // Of the latest row of chunks. The rest is the side task's until it has been waited for.
  std::unique_ptr<RowStream> stream_;
  std::shared_ptr<Pool> pool_;
  std::deque<std::shared_ptr<const std::vector<float>>> held_;  // Ends with the last row that was read.
};

}  // namespace meshkiln
