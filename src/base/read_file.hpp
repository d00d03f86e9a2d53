#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <string_view>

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

/// What shows, without reading it, that a file has been written to.
struct FileStamp {
  std::uintmax_t bytes = 0;
  std::filesystem::file_time_type written{};

  bool operator==(const FileStamp&) const = default;
};

/// The same for all that is no regular file.
FileStamp stampOf(const std::filesystem::path& path);

}  // namespace meshkiln
