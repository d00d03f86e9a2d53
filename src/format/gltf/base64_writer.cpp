#include "format/gltf/base64_writer.hpp"

#include <algorithm>
#include <cstdint>

namespace meshkiln {
namespace {

/// Four characters for each whole group of three bytes.
void encodeGroups(std::string_view bytes, std::string& text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  text.resize(bytes.size() / 3 * 4);
  char* out = text.data();
  for (; bytes.size() >= 3; bytes.remove_prefix(3)) {
    const std::uint32_t group = (bytes[0] & 0xFF) << 16 | (bytes[1] & 0xFF) << 8 | (bytes[2] & 0xFF);
    for (const int shift : {18, 12, 6, 0}) *out++ = kAlphabet[group >> shift & 63];
  }
}

}  // namespace

void Base64Writer::write(std::string_view bytes) {
  constexpr std::size_t kPieceBytes = std::size_t{96} << 10;
  while (!bytes.empty()) {
    const std::string_view piece = bytes.substr(0, kPieceBytes);
    bytes.remove_prefix(piece.size());
    waiting_ += piece;
    encodeGroups(waiting_, text_);
    file_.write(text_);
    waiting_.erase(0, waiting_.size() / 3 * 3);
  }
}

void Base64Writer::finish() {
  if (waiting_.empty()) return;
  const std::size_t missing = 3 - waiting_.size();
  encodeGroups(waiting_.append(missing, '\0'), text_);
  std::fill_n(text_.rbegin(), missing, '=');
  file_.write(text_);
  waiting_.clear();
}

}  // namespace meshkiln
