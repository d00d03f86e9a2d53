#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace meshkiln {

/// XXH3's 128-bit hash of a stream of bytes.
class Hasher {
 public:
  Hasher();
  void add(std::string_view bytes);
  /// 32 hexadecimal digits, as xxh128sum prints them.
  std::string hex() const;

 private:
  struct Free {
    void operator()(XXH3_state_s* state) const;
  };
  std::unique_ptr<XXH3_state_s, Free> state_;
};

std::string hashOf(std::string_view bytes);

/// Throws an InputError if the file cannot be read.
std::string hashOfFile(const std::filesystem::path& path);

/// Whether `path` is a readable file of this size and hash.
bool holds(const std::filesystem::path& path, std::uint64_t bytes, std::string_view hash);

}  // namespace meshkiln
