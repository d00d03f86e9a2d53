#include "raster/row_store.hpp"

#include <fcntl.h>

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/temporaries.hpp"
#include "mesh/lattice.hpp"

namespace meshkiln {
namespace {

constexpr std::uint64_t kMaxInMemory = std::uint64_t{8} << 20;
constexpr std::uint64_t kMinInFile = std::uint64_t{16} << 20;
constexpr std::uint64_t kMaxFiles = 8;
constexpr std::uint64_t kMaxAffordable = std::uint64_t{1} << 30;  // The temporary folder may be memory too.

std::uint64_t bytesFor(int columns, int rows) {
  return sizeof(float) * columns * rows;
}

[[noreturn]] void fail(int code) {
  throw RunError("{}: cannot keep the heightmap's rows here: {}; set TMPDIR to another folder",
                 temporaryFolder().string(), systemMessage(code));
}

/// One file will do, so others are made only while three quarters of the descriptors are free.
std::vector<Descriptor> createFiles(std::uint64_t wanted) {
  std::vector<Descriptor> files;
  do {
    if (!files.emplace_back(createNameless(temporaryFolder()))) fail(errno);
  } while (files.size() < wanted && files.back().get() + 1 < sysconf(_SC_OPEN_MAX) / 4);
  return files;
}

/// A code is a whole height plus `kBias`, or 0 for a void.
using Packed = std::vector<std::uint16_t>;
constexpr float kBias = 32768;

std::uint32_t bitsOf(float value) {
  return std::bit_cast<std::uint32_t>(value);
}

/// By a mask, since compilers will not choose between floats several at a time.
float unpacked(std::uint32_t code) {
  const std::uint32_t toVoid = code == 0 ? bitsOf(-kBias) ^ bitsOf(kVoid) : 0;
  return std::bit_cast<float>(bitsOf(static_cast<float>(static_cast<int>(code)) - kBias) ^ toVoid);
}

/// Most elevation files hold whole metres, which half the bytes can keep. False if a bit would change.
bool pack(std::span<const float> values, Packed& codes) {
  std::uint32_t changes = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    // From 2^23 on, a float's last bits count whole numbers. A void's are 0.
    const std::uint32_t code = bitsOf(values[i] + (0x1p23F + kBias)) & 0xffff;
    codes[i] = static_cast<std::uint16_t>(code);
    changes |= bitsOf(unpacked(code)) ^ bitsOf(values[i]);
  }
  return changes == 0;
}

}  // namespace

RowStore RowStore::inMemory(int columns, int rows) {
  RowStore store;
  store.memory_.resize(static_cast<std::size_t>(columns) * rows);
  return store;
}

RowStore RowStore::spooled(int columns, int rows) {
  const std::uint64_t bytes = bytesFor(columns, rows);
  if (bytes <= kMaxInMemory) return inMemory(columns, rows);
  RowStore store;
  store.files_ = createFiles(std::min(bytes / kMinInFile, kMaxFiles));
  store.rowsInFile_ = (rows - 1) / static_cast<int>(store.files_.size()) + 1;
  const auto room = static_cast<off_t>(bytesFor(columns, store.rowsInFile_));
  for (const Descriptor& file : store.files_) {
    if (fallocate(file.get(), 0, 0, room) != 0 && errno != EOPNOTSUPP) fail(errno);
  }
  store.packedBytes_ = sizeof(Packed::value_type) * columns;
  store.isPacked_.resize(rows);
  return store;
}

bool RowStore::isAffordable(int columns, int rows) {
  const std::uint64_t bytes = bytesFor(columns, rows);
  return bytes <= kMaxInMemory ||
         (bytes <= kMaxAffordable && bytes <= freeDiskSpace(temporaryFolder()).value_or(0) / 4);
}

/// Each half of a file holds half of each of its rows, and a packed row needs only the first. Gaps between
/// rows would cut the file into thousands of pieces, which a disk can take seconds to free.
template <typename Call, typename Byte>
void RowStore::transfer(Call call, int shortfall, int row, std::span<Byte> bytes) const {
  for (std::size_t half = 0; half * packedBytes_ < bytes.size(); ++half) {
    const auto start = static_cast<off_t>((half * rowsInFile_ + row % rowsInFile_) * packedBytes_);
    const ssize_t count =
        call(files_[row / rowsInFile_].get(), &bytes[half * packedBytes_], packedBytes_, start);
    if (count != static_cast<ssize_t>(packedBytes_)) fail(count < 0 ? errno : shortfall);
  }
}

void RowStore::put(int row, std::span<const float> values) {
  if (files_.empty()) {
    std::ranges::copy(values, &memory_[row * values.size()]);
    return;
  }
  Packed codes(values.size());
  const bool isPacked = pack(values, codes);
  isPacked_[row] = isPacked ? 1 : 0;
  transfer(pwrite, ENOSPC, row, isPacked ? std::as_bytes(std::span(codes)) : std::as_bytes(values));
}

void RowStore::get(int row, std::span<float> values) const {
  if (files_.empty()) {
    std::copy_n(&memory_[row * values.size()], values.size(), values.begin());
    return;
  }
  if (isPacked_[row] == 0) return transfer(pread, EIO, row, std::as_writable_bytes(values));
  Packed codes(values.size());
  transfer(pread, EIO, row, std::as_writable_bytes(std::span(codes)));
  std::ranges::transform(codes, values.begin(), unpacked);
}

/// By closing files. Older kernels would first write out the very rows that a punched hole is to drop.
void RowStore::dropBefore(int row) {
  for (int file = 0; file < std::ssize(files_) && (file + 1) * rowsInFile_ <= row; ++file) files_[file] = {};
}

}  // namespace meshkiln
