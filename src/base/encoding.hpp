#pragma once

// All in the header, since the GDAL module uses it too and links no other part of meshkiln.

#include <iconv.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

namespace meshkiln {

struct Encoding {
  const char* name = "UTF-8";  // As iconv knows it.
  std::size_t unitBytes = 1;
  std::size_t markBytes = 0;  // The length of the byte-order mark; 0 if there is none.
};

/// The encoding of a text that starts with an ASCII character, from its first four bytes: by the byte-order
/// mark, or by where that character has its zeros. PowerShell's `>` and Excel's "Unicode text" write UTF-16.
inline Encoding encodingOf(std::string_view start) {
  using namespace std::string_view_literals;
  const auto with = [&](const char* name, std::size_t unitBytes, std::string_view mark) {
    return Encoding{name, unitBytes, start.starts_with(mark) ? mark.size() : 0};
  };
  if (start.size() >= 4) {
    if (start.starts_with("\0\0"sv)) return with("UTF-32BE", 4, "\0\0\xFE\xFF"sv);
    if (start.substr(2, 2) == "\0\0"sv) return with("UTF-32LE", 4, "\xFF\xFE\0\0"sv);
    if (start.starts_with("\xFE\xFF") || start[0] == '\0') return with("UTF-16BE", 2, "\xFE\xFF");
    if (start.starts_with("\xFF\xFE") || start[1] == '\0') return with("UTF-16LE", 2, "\xFF\xFE");
  }
  return with("UTF-8", 1, "\xEF\xBB\xBF");
}

/// Converts `bytes`, which come after any byte-order mark, to "UTF-8" or "ASCII". Each unit that cannot be
/// converted becomes one `replacement`, so ASCII has exactly one byte for each unit and a reader can seek.
inline std::string transcode(std::string_view bytes, const Encoding& from, const char* to, char replacement) {
  std::string text(3 * bytes.size() / from.unitBytes + bytes.size(), '\0');
  char* source = const_cast<char*>(bytes.data());  // iconv only reads it.
  char* target = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open(to, from.name);
  while (unread > 0 && iconv(converter, &source, &unread, &target, &room) == static_cast<std::size_t>(-1)) {
    const std::size_t skipped = std::min(unread, from.unitBytes);
    source += skipped;
    unread -= skipped;
    *target++ = replacement;
    --room;
  }
  iconv_close(converter);
  text.resize(text.size() - room);
  return text;
}

/// Numbers and keywords of a text grid, one byte for each whole unit. Single bytes are passed on as they are.
inline std::string narrowed(std::string_view bytes, const Encoding& from) {
  if (from.unitBytes == 1) return std::string(bytes);
  return transcode(bytes.substr(0, bytes.size() - bytes.size() % from.unitBytes), from, "ASCII", '?');
}

}  // namespace meshkiln
