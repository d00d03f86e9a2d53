// libtiff takes a block as sound when libdeflate says that it outgrows its room, since some writers pad the
// last strip. But damage often has that effect too, and the checksum is then never reached: about one changed
// bit in six gives wrong heights with no error. libtiff's zlib decoder stops as early, no option changes
// either, and GDAL does not tell which blocks it decodes, so they cannot be checked from outside. The program
// therefore has its own entry to libdeflate, which the loader prefers.

#include <libdeflate.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>

namespace {

/// Fills the room, and drops the rest on the way to the checksum. Whether that is right.
bool inflateStart(const void* packed, std::size_t bytes, void* out, std::size_t room) {
  z_stream stream{};
  if (std::max(bytes, room) > std::numeric_limits<uInt>::max() || inflateInit(&stream) != Z_OK) return false;
  stream.next_in = static_cast<const Bytef*>(packed);
  stream.avail_in = static_cast<uInt>(bytes);
  stream.next_out = static_cast<Bytef*>(out);
  stream.avail_out = static_cast<uInt>(room);
  std::array<Bytef, 1 << 15> dropped{};
  int status = Z_OK;
  while ((status = inflate(&stream, Z_NO_FLUSH)) == Z_OK) {
    stream.next_out = dropped.data();
    stream.avail_out = dropped.size();
  }
  inflateEnd(&stream);
  return status == Z_STREAM_END;
}

}  // namespace

// Weak, so that a static libdeflate still links.
// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name): not ours
[[gnu::weak]] libdeflate_result libdeflate_zlib_decompress(libdeflate_decompressor* decompressor,
                                                           const void* packed, std::size_t bytes, void* out,
                                                           std::size_t room, std::size_t* used) {
  const libdeflate_result result =
      libdeflate_zlib_decompress_ex(decompressor, packed, bytes, out, room, nullptr, used);
  if (result != LIBDEFLATE_INSUFFICIENT_SPACE) return result;
  return inflateStart(packed, bytes, out, room) ? result : LIBDEFLATE_BAD_DATA;
}
