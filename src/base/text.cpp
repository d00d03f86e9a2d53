#include "base/text.hpp"

#include <fmt/core.h>

#include <array>

namespace meshkiln {
namespace {

struct Character {
  std::string_view bytes;
  char32_t code = 0;
  bool valid = false;

  bool plain() const {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    return valid && !control && code != 0x2028 && code != 0x2029;
  }
};

/// The first character of `text`, or its first byte if that starts no valid UTF-8 sequence.
Character firstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {text.substr(0, 1), lead, true};
  const Character invalid{text.substr(0, 1)};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || length > text.size()) return invalid;
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return invalid;
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  if (code < kLeastOfLength[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return invalid;
  return {text.substr(0, length), code, true};
}

template <typename Spell>
std::string respell(std::string_view text, Spell spell) {
  std::string result;
  while (!text.empty()) {
    const Character character = firstCharacter(text);
    result += spell(character);
    text.remove_prefix(character.bytes.size());
  }
  return result;
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

bool isPlainText(std::string_view text) {
  return printable(text) == text;
}

std::string printable(std::string_view text) {
  return respell(text, [](const Character& character) {
    if (character.plain()) return std::string(character.bytes);
    std::string escaped;
    for (const char byte : character.bytes) escaped += fmt::format("\\x{:02x}", byte & 0xFF);
    return escaped;
  });
}

std::string validUtf8(std::string_view text, char replacement) {
  return respell(text, [&](const Character& character) {
    return character.valid ? std::string(character.bytes) : std::string(1, replacement);
  });
}

std::string listChoices(std::span<const std::string_view> choices) {
  std::string list;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) list += i + 1 == choices.size() ? " or " : ", ";
    list += choices[i];
  }
  return list;
}

std::string withCommas(std::uint64_t number) {
  if (number < 1000) return std::to_string(number);
  return fmt::format("{},{:03}", withCommas(number / 1000), number % 1000);
}

std::string counted(std::uint64_t number, std::string_view singular, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", singular);
  if (plural.empty()) return fmt::format("{} {}s", withCommas(number), singular);
  return fmt::format("{} {}", withCommas(number), plural);
}

std::string byteSize(double bytes) {
  if (bytes < 1000) return fmt::format("{:.0f} B", bytes);
  for (const std::string_view unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (bytes < 1000) return fmt::format("{:.1f} {}", bytes, unit);
  }
  return fmt::format("{:.1f} TB", bytes / 1000);
}

}  // namespace meshkiln
