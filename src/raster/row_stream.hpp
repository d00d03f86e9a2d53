#pragma once

#include <cassert>
#include <span>

namespace meshkiln {

/// A lattice's rows from north to south: 0..1 from a grey image, metres from an elevation file, and NaN for
/// a void. Whatever is wrong with the file is thrown before the last row is given; after that the stream is
/// of no more use.
class RowStream {
 public:
  RowStream(int columns, int rows) : columns_(columns), rows_(rows) {}
  RowStream(const RowStream&) = delete;
  RowStream& operator=(const RowStream&) = delete;
  virtual ~RowStream() = default;

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  int rowsRead() const { return rowsRead_; }

  void read(std::span<float> values) {
    assert(rowsRead_ < rows_ && std::ssize(values) == columns_);
    produce(rowsRead_++, values);
  }

  /// For a caller that needs no more rows: reads as much of the rest as it takes to know that the file is
  /// sound.
  virtual void finish() = 0;

 private:
  virtual void produce(int row, std::span<float> values) = 0;

  int columns_;
  int rows_;
  int rowsRead_ = 0;
};

}  // namespace meshkiln
