#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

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
  constexpr std::array<char32_t, 5> kMinOfLength{0, 0, 0x80, 0x800, 0x10000};
  if (code < kMinOfLength[length] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return invalid;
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

std::string indented(std::string_view text) {
  std::string result;
  for (const char letter : text) result += letter == '\n' ? "\n  " : std::string(1, letter);
  return result;
}

std::string listChoices(std::span<const std::string_view> choices) {
  std::string list;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) list += i + 1 == choices.size() ? " or " : ", ";
    list += choices[i];
  }
  return list;
}

std::size_t editsBetween(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t edits =
          std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == other[i - 1] ? 0 : 1)});
      diagonal = std::exchange(row[i], edits);
    }
  }
  return row.back();
}

std::string_view nearestWord(std::string_view word, std::span<const std::string> choices) {
  const auto edits = [&](const std::string& choice) { return editsBetween(word, choice); };
  const auto nearest = std::min_element(choices.begin(), choices.end(),
                                        [&](auto& one, auto& other) { return edits(one) < edits(other); });
  return nearest != choices.end() && 3 * edits(*nearest) <= word.size() + 1 ? std::string_view(*nearest) : "";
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
