#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"
#include "base/hash.hpp"

namespace meshkiln {

/// Throws the RunError for the system call that just failed on the file `name`, with a remedy.
[[noreturn]] void failToWrite(const std::string& name, int code = errno, std::string_view notes = {});

/// The same for a file of the kind Spool.
[[noreturn]] void failToSpool(int code = errno);

/// Bytes on their way to a descriptor. Every failure throws a RunError that names the file.
class OutputFile {
 public:
  enum class Kind {
    Staged,  // A file of our own, which can be read back.
    Stream,  // A pipe or device.
    Spool,   // A nameless file in the temporary folder, whose bytes are meant for a stream.
  };

  OutputFile(std::string name, Descriptor descriptor, Kind kind, bool hashed);

  void write(std::string_view bytes);

  /// Leaves the first `count` bytes to be given later by `fillGap`. A stream's bytes then wait in a
  /// nameless file in the temporary folder until `close`.
  void leaveGap(std::uint64_t count);
  void fillGap(std::string_view bytes);

  /// Says that at least `bytes` will be written in all; the file system can then allocate them at once.
  void expect(std::uint64_t bytes);

  /// Writes what is buffered and checks that all of it arrived. Does nothing the second time.
  void close();

  std::uint64_t size() const { return size_; }
  /// After `close`: the content's XXH128, if it was asked for.
  const std::string& hash() const { return hash_; }

 private:
  [[noreturn]] void fail(int code = errno) const;
  void flush();
  void send(std::string_view bytes);
  void readBack(const std::function<void(std::string_view)>& take) const;

  std::string name_;
  Descriptor descriptor_;
  Descriptor waitingStream_;  // The real destination, while `descriptor_` is a spool.
  Kind kind_;
  std::optional<Hasher> hasher_;
  std::string hash_;
  std::string buffer_;
  std::uint64_t size_ = 0;
  bool hasGap_ = false;
};

}  // namespace meshkiln
