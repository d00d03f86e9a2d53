#include "base/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // Chooses wider vectors at run time.
#endif

#include <new>

#include "base/error.hpp"
#include "base/read_file.hpp"

namespace meshkiln {

Hasher::Hasher() : state_(XXH3_createState()) {
  if (!state_) throw std::bad_alloc();
  XXH3_128bits_reset(state_.get());
}

void Hasher::Free::operator()(XXH3_state_s* state) const {
  XXH3_freeState(state);
}

void Hasher::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
}

std::string Hasher::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string hashOf(std::string_view bytes) {
  Hasher hasher;
  hasher.add(bytes);
  return hasher.hex();
}

std::string hashOfFile(const std::filesystem::path& path) {
  Hasher hasher;
  readInPieces(path, [&](std::string_view piece) { hasher.add(piece); });
  return hasher.hex();
}

bool holds(const std::filesystem::path& path, std::uint64_t bytes, std::string_view hash) {
  std::error_code absent;
  try {
    return std::filesystem::file_size(path, absent) == bytes && !absent && hashOfFile(path) == hash;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace meshkiln
