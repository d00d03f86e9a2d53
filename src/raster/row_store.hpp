#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/descriptor.hpp"

namespace meshkiln {

/// Decoded rows, kept to be read again in any order. Threads may use different rows at once.
class RowStore {
 public:
  static RowStore inMemory(int columns, int rows);
  /// A few megabytes stay in memory; more go to nameless files in the temporary folder, and a RunError is
  /// thrown if there is no room.
  static RowStore spooled(int columns, int rows);
  /// Whether a store of this size would leave most of the temporary folder free.
  static bool isAffordable(int columns, int rows);

  void put(int row, std::span<const float> values);
  void get(int row, std::span<float> values) const;

  /// Gives back what room it can. The rows before `row` are lost.
  void dropBefore(int row);

  /// All rows of a store that is in memory.
  std::span<float> values() { return memory_; }

 private:
  template <typename Call, typename Byte>
  void transfer(Call call, int shortfall, int row, std::span<Byte> bytes) const;

  std::vector<float> memory_;
  std::vector<Descriptor> files_;  // Several, so that each can go when it has been read.
  int rowsInFile_ = 0;
  std::size_t packedBytes_ = 0;
  std::vector<std::uint8_t> isPacked_;  // For each row in a file. Not bits, which threads would share.
};

}  // namespace meshkiln
