#include "format/records.hpp"

#include <algorithm>

namespace meshkiln {

void RecordWriter::write(OutputFile& file, std::size_t count, std::size_t recordBytes, const Fill& fill) {
  // A slice of this size is still in the cache when it is written, and is worth a system call.
  constexpr std::size_t kSliceBytes = std::size_t{192} << 10;
  if (count == 0) return;
  const std::size_t perSlice = kSliceBytes / recordBytes;
  const auto produce = [&](std::size_t index, std::size_t slot) {
    const std::size_t first = index * perSlice;
    const std::size_t end = std::min(first + perSlice, count);
    slices_[slot].resize((end - first) * recordBytes);
    fill(slices_[slot].data(), first, end);
  };
  const auto consume = [&](std::size_t /*index*/, std::size_t slot) { file.write(slices_[slot]); };
  workers_.inOrder((count + perSlice - 1) / perSlice, {.produce = produce, .consume = consume});
}

}  // namespace meshkiln
