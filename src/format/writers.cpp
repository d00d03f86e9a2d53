#include "format/writers.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace meshkiln {

std::string nameInMessages(const FileSet& files) {
  return files.path() == "-" ? "standard output" : files.path().string();
}

void refuseEmptyFile(const FileSet& files) {
  throw InputError(
      "{}: the shape has no face, line or point to write; check that holes do not cover all of it",
      nameInMessages(files));
}

void RecordWriter::write(OutputFile& file, std::size_t count, std::size_t recordBytes, const Fill& fill) {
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
