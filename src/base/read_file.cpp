#include "base/read_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "base/descriptor.hpp"
#include "base/error.hpp"

namespace meshkiln {
namespace {

void readFrom(int descriptor, const std::string& name, std::size_t most,
              const std::function<void(std::string_view)>& take) {
  std::array<char, std::size_t{1} << 16> piece;
  while (most > 0) {
    const ssize_t count = ::read(descriptor, piece.data(), std::min(piece.size(), most));
    if (count == 0) return;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) failToRead(name, "name a readable file");
    take({piece.data(), static_cast<std::size_t>(count)});
    most -= count;
  }
}

Descriptor openToRead(const std::filesystem::path& path) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) failToRead(path.string(), "check the path");
  return file;
}

}  // namespace

void failToRead(const std::string& name, std::string_view remedy) {
  if (errno == EMFILE || errno == ENFILE)
    throw RunError("{}: cannot read: {}; raise the limit on open files", name, systemMessage());
  throw InputError("{}: cannot read: {}; {}", name, systemMessage(), remedy);
}

std::string readFile(const std::filesystem::path& path, std::size_t most) {
  std::string bytes;
  readFrom(openToRead(path).get(), path.string(), most, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string readStandardInput(std::size_t most) {
  std::string bytes;
  readFrom(STDIN_FILENO, "standard input", most, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void readInPieces(const std::filesystem::path& path, const std::function<void(std::string_view)>& take) {
  readFrom(openToRead(path).get(), path.string(), kWholeFile, take);
}

FileStamp stampOf(const std::filesystem::path& path) {
  std::error_code failed;
  const std::uintmax_t bytes = std::filesystem::file_size(path, failed);
  return failed ? FileStamp() : FileStamp{bytes, std::filesystem::last_write_time(path, failed)};
}

}  // namespace meshkiln
