#include "heightmap/row_store.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/temporaries.hpp"

namespace meshkiln {
namespace {

constexpr std::uint64_t kMostInMemory = std::uint64_t{8} << 20;
constexpr std::uint64_t kMostAffordable = std::uint64_t{1} << 30;  // The temporary folder may be memory too.

std::uint64_t bytesFor(int columns, int rows) {
  return sizeof(float) * columns * rows;
}

[[noreturn]] void fail(int code) {
  throw RunError("{}: cannot keep the heightmap's rows here: {}; set TMPDIR to another folder",
                 temporaryFolder().string(), systemMessage(code));
}

}  // namespace

RowStore RowStore::inMemory(int columns, int rows) {
  RowStore store;
  store.memory_.resize(static_cast<std::size_t>(columns) * rows);
  return store;
}

RowStore RowStore::spooled(int columns, int rows) {
  const std::uint64_t bytes = bytesFor(columns, rows);
  if (bytes <= kMostInMemory) return inMemory(columns, rows);
  RowStore store;
  store.file_ = createNameless(temporaryFolder());
  if (!store.file_) fail(errno);
  if (fallocate(store.file_.get(), 0, 0, static_cast<off_t>(bytes)) != 0 && errno != EOPNOTSUPP) fail(errno);
  return store;
}

bool RowStore::isAffordable(int columns, int rows) {
  const std::uint64_t bytes = bytesFor(columns, rows);
  return bytes <= kMostInMemory ||
         (bytes <= kMostAffordable && bytes <= freeDiskSpace(temporaryFolder()).value_or(0) / 4);
}

void RowStore::put(int row, std::span<const float> values) {
  if (!file_) {
    std::ranges::copy(values, &memory_[row * values.size()]);
    return;
  }
  const auto start = static_cast<off_t>(row * values.size_bytes());
  const ssize_t count = pwrite(file_.get(), values.data(), values.size_bytes(), start);
  if (count != static_cast<ssize_t>(values.size_bytes())) fail(count < 0 ? errno : ENOSPC);
}

void RowStore::get(int row, std::span<float> values) const {
  if (!file_) {
    std::copy_n(&memory_[row * values.size()], values.size(), values.begin());
    return;
  }
  const auto start = static_cast<off_t>(row * values.size_bytes());
  const ssize_t count = pread(file_.get(), values.data(), values.size_bytes(), start);
  if (count != static_cast<ssize_t>(values.size_bytes())) fail(count < 0 ? errno : EIO);
}

}  // namespace meshkiln
