#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

namespace meshkiln {

inline constexpr std::size_t kWholeFile = std::numeric_limits<std::size_t>::max();

/// Throws for the system call that just failed on the file `name`: an InputError with `remedy`, unless the
/// fault is the machine's.
[[noreturn]] void failToRead(const std::string& name, std::string_view remedy);

/// The first `most` bytes of a file. Throws an InputError that names it.
std::string readFile(const std::filesystem::path& path, std::size_t most = kWholeFile);

std::string readStandardInput(std::size_t most);

/// Hands a file to `take` in pieces, so that its size does not matter.
void readInPieces(const std::filesystem::path& path, const std::function<void(std::string_view)>& take);

/// Reads any part of a file, and holds none of it. Only a pipe, which cannot be read so, is held whole.
class RandomAccessFile {
 public:
  explicit RandomAccessFile(const std::filesystem::path& path);

  std::uint64_t size() const { return size_; }
  /// Up to `most` bytes; fewer only where they would pass `size`.
  std::string read(std::uint64_t offset, std::uint64_t most) const;

 private:
  std::string name_;
  Descriptor file_;
  std::uint64_t size_ = 0;
  std::optional<std::string> held_;
};

/// What shows, without reading it, that a file has been written to.
struct FileStamp {
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type written{};

  bool operator==(const FileStamp&) const = default;
};

/// The same for all that is no regular file.
FileStamp stampOf(const std::filesystem::path& path);

}  // namespace meshkiln
