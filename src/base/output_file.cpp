#include "base/output_file.hpp"

#include <fcntl.h>
#include <poll.h>

#include "base/error.hpp"
#include "base/temporaries.hpp"

namespace meshkiln {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16;

std::string_view remedyFor(int code) {
  switch (code) {
    case ENOSPC:
    case EDQUOT:
      return "free some space or write to another disk";
    case EFBIG:
      return "raise the limit on file size, or write a folder of chunks";
    case EACCES:
    case EPERM:
    case EROFS:
      return "choose a folder that you may write to";
    case EPIPE:
      return "check the program that reads the pipe";
    case EMFILE:
      return "raise the limit on open files, or use fewer threads (-j)";
    case ENAMETOOLONG:
      return "choose a shorter name";
    default:
      return "check the path and the disk";
  }
}

/// False, with errno set, on failure.
bool writeAll(const Descriptor& file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {  // Some parents hand down a non-blocking pipe.
      pollfd writable{file.get(), POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace

void failToWrite(const std::string& name, int code, std::string_view notes) {
  throw RunError("{}: cannot write: {}; {}{}", name, systemMessage(code), remedyFor(code), notes);
}

void failToSpool(int code) {
  const bool isLimit = code == EFBIG || code == EMFILE;
  throw RunError("{}: cannot hold the stream here until it is whole: {}; {}", temporaryFolder().string(),
                 systemMessage(code), isLimit ? remedyFor(code) : "set TMPDIR to another folder");
}

OutputFile::OutputFile(std::string name, Descriptor descriptor, Kind kind, bool hashed)
    : name_(std::move(name)), descriptor_(std::move(descriptor)), kind_(kind) {
  if (hashed) hasher_.emplace();
}

void OutputFile::write(std::string_view bytes) {
  size_ += bytes.size();
  if (buffer_.size() + bytes.size() > kBufferBytes) flush();
  if (bytes.size() > kBufferBytes) {
    send(bytes);
  } else {
    buffer_ += bytes;
  }
}

void OutputFile::leaveGap(std::uint64_t count) {
  if (kind_ == Kind::Stream) {
    Descriptor spool = createNameless(temporaryFolder());
    if (!spool) failToSpool();
    waitingStream_ = std::exchange(descriptor_, std::move(spool));
    kind_ = Kind::Spool;
  }
  if (lseek(descriptor_.get(), static_cast<off_t>(count), SEEK_SET) < 0) fail();
  size_ = count;
  hasGap_ = true;
}

void OutputFile::fillGap(std::string_view bytes) {
  flush();
  if (lseek(descriptor_.get(), 0, SEEK_SET) < 0 || !writeAll(descriptor_, bytes)) fail();
}

void OutputFile::expect(std::uint64_t bytes) {
  if (kind_ != Kind::Staged || bytes <= kBufferBytes) return;
  // Only a hint: a real lack of space shows in a write.
  fallocate(descriptor_.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes));
}

void OutputFile::close() {
  if (!descriptor_) return;
  flush();
  if (hasGap_ && (hasher_ || waitingStream_)) {
    readBack([&](std::string_view piece) {
      if (hasher_) hasher_->add(piece);
      if (waitingStream_ && !writeAll(waitingStream_, piece)) failToWrite(name_);
    });
  }
  if (!descriptor_.close()) fail();
  if (!waitingStream_.close()) failToWrite(name_);
  if (hasher_) hash_ = hasher_->hex();
  hasher_.reset();
  std::string().swap(buffer_);
}

void OutputFile::fail(int code) const {
  if (kind_ == Kind::Spool) failToSpool(code);
  failToWrite(name_, code);
}

void OutputFile::flush() {
  send(buffer_);
  buffer_.clear();
}

void OutputFile::send(std::string_view bytes) {
  if (hasher_ && !hasGap_) hasher_->add(bytes);
  if (!writeAll(descriptor_, bytes)) fail();
}

void OutputFile::readBack(const std::function<void(std::string_view)>& take) const {
  std::string piece(4 * kBufferBytes, '\0');
  for (std::uint64_t done = 0; done < size_;) {
    const ssize_t count = pread(descriptor_.get(), piece.data(), piece.size(), static_cast<off_t>(done));
    if (count <= 0) fail(count == 0 ? EIO : errno);
    take({piece.data(), static_cast<std::size_t>(count)});
    done += count;
  }
}

}  // namespace meshkiln
