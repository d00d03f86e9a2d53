#include "format/safe_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace meshkiln {
namespace {

/// Readers in Python and JavaScript split words at these too.
constexpr std::array<std::string_view, 18> kWideSpaces{
    "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
    "\u2007", "\u2008", "\u2009", "\u200A", "\u202F", "\u205F", "\u3000", "\uFEFF", "\u180E"};

std::string asLine(std::string_view name) {
  std::string line = printable(name);
  std::ranges::replace(line, '#', '_');
  std::ranges::replace(line, '\\', '_');  // It would continue the line, or separate folders.
  return line;
}

std::string asWord(std::string_view name) {
  std::string word = asLine(name);
  std::ranges::replace(word, ' ', '_');
  for (const std::string_view space : kWideSpaces) {
    for (auto at = word.find(space); at != std::string::npos; at = word.find(space, at)) {
      word.replace(at, space.size(), 1, '_');
    }
  }
  if (word.starts_with('-')) word.front() = '_';  // MTL would read an option.
  return word;
}

std::string keptDistinct(std::string respelled, std::string_view original) {
  if (respelled == original && !original.empty()) return respelled;
  return fmt::format("{}_{:.8}", respelled, hashOf(original));
}

}  // namespace

std::string safeLine(std::string_view name) {
  std::string line = asLine(name);
  // Readers trim a line, which would make two names one.
  if (line.starts_with(' ')) line.front() = '_';
  if (line.ends_with(' ')) line.back() = '_';
  return keptDistinct(std::move(line), name);
}

std::string safeWord(std::string_view name) {
  return keptDistinct(asWord(name), name);
}

std::string safeFileName(std::string_view stem, std::string_view extension) {
  constexpr std::size_t kLongestFileName = 255;
  constexpr std::size_t kShortenedStem = 200;
  std::string word = asWord(stem);
  std::ranges::replace(word, '/', '_');
  const auto nameFrom = [&](const std::string& part) {
    return fmt::format("{}.{}", keptDistinct(part, stem), extension);
  };
  const std::string name = nameFrom(word);
  return name.size() <= kLongestFileName ? name : nameFrom(validUtf8(word.substr(0, kShortenedStem), '_'));
}

std::string uriOf(std::string_view fileName) {
  const bool plain = isPlainText(fileName);
  std::string uri;
  for (const char byte : fileName) {
    const bool letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    const bool digit = byte >= '0' && byte <= '9';
    // glTF allows other scripts unescaped, and Assimp undoes no escape.
    const bool otherScript = (byte & 0x80) != 0 && plain;
    if (letter || digit || otherScript || std::string_view("-._~").find(byte) != std::string_view::npos) {
      uri += byte;
    } else {
      uri += fmt::format("%{:02X}", byte & 0xFF);
    }
  }
  return uri;
}

}  // namespace meshkiln
