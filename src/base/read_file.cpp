#include "base/read_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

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

RandomAccessFile::RandomAccessFile(const std::filesystem::path& path)
    : name_(path.string()), file_(openToRead(path)) {
  if (struct stat status{}; fstat(file_.get(), &status) == 0 && S_ISREG(status.st_mode)) {
    size_ = status.st_size;
    return;
  }
  held_.emplace();
  readFrom(file_.get(), name_, kWholeFile, [&](std::string_view piece) { *held_ += piece; });
  size_ = held_->size();
}

std::string RandomAccessFile::read(std::uint64_t offset, std::uint64_t most) const {
  if (offset >= size_) return {};
  if (held_) return held_->substr(offset, most);
  const std::uint64_t length = std::min(most, size_ - offset);
  constexpr std::uint64_t kSurelyFits = std::uint64_t{16}
                                        << 20;  // Asking for the ceiling reads several files.
  if (length > kSurelyFits && length > memoryCeiling()) {
    throw InputError("{}: its {} cannot fit in memory; use a smaller file", printable(name_),
                     byteSize(static_cast<double>(length)));
  }
  std::string bytes(length, '\0');
  for (std::uint64_t done = 0; done < length;) {
    const ssize_t count = pread(file_.get(), &bytes[done], length - done, static_cast<off_t>(offset + done));
    if (count == 0) throw InputError("{}: changed while it was read; run again once it is written", name_);
    if (count < 0 && errno != EINTR) failToRead(name_, "name a readable file");
    if (count > 0) done += count;
  }
  return bytes;
}

FileStamp stampOf(const std::filesystem::path& path) {
  std::error_code failed;
  const std::uintmax_t bytes = std::filesystem::file_size(path, failed);
  return failed ? FileStamp() : FileStamp{bytes, std::filesystem::last_write_time(path, failed)};
}

}  // namespace meshkiln
