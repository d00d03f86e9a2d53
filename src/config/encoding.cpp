#include "config/encoding.hpp"

#include <iconv.h>

#include <optional>

#include "base/text.hpp"

namespace meshkiln {
namespace {

using namespace std::string_view_literals;

/// Told by the byte-order mark, or by where the first character has its zeros. Null for single bytes.
const char* wideEncodingOf(std::string_view bytes) {
  if (bytes.size() < 4) return nullptr;
  if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
  if (bytes.substr(2, 2) == "\0\0"sv) return "UTF-32LE";
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return "UTF-16BE";
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return "UTF-16LE";
  return nullptr;
}

std::optional<std::string> convert(std::string bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string text(3 * bytes.size(), '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  text.resize(text.size() - room);
  return text;
}

}  // namespace

std::string toUtf8(std::string_view bytes, const std::string& source, const Warn& warn) {
  const char* const wide = wideEncodingOf(bytes);
  const bool legacy = wide == nullptr && validUtf8(bytes, '?') != bytes;
  std::optional<std::string> text(bytes);
  if (wide != nullptr || legacy) text = convert(*text, legacy ? "WINDOWS-1252" : wide);
  if (!text || text->find('\0') != std::string::npos) {
    throw InputError("{}: not a text file; save the preset as JSON in UTF-8", source);
  }
  if (legacy) warn(fmt::format("{}: not UTF-8, so read as Windows-1252; save it as UTF-8", source));
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text->starts_with(kMark) ? text->substr(kMark.size()) : *text;
}

}  // namespace meshkiln
