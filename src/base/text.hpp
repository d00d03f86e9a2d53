#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace meshkiln {

/// Lowers ASCII letters only, so the result does not depend on the locale.
std::string lowerCase(std::string_view text);

/// True for valid UTF-8 that holds no control character or line separator.
bool isPlainText(std::string_view text);

/// Writes every byte that `isPlainText` would refuse as \xNN, to keep a message on one line.
std::string printable(std::string_view text);

/// Replaces each byte that is not part of valid UTF-8.
std::string validUtf8(std::string_view text, char replacement);

/// Puts two spaces after every newline.
std::string indented(std::string_view text);

/// "a, b or c".
std::string listChoices(std::span<const std::string_view> choices);

/// The number that the whole of `text` spells, in any locale.
template <typename Number, typename... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// Levenshtein's distance.
std::size_t editsBetween(std::string_view one, std::string_view other);

/// The choice that `word` may be a slip for; empty if none is close.
std::string_view nearestWord(std::string_view word, std::span<const std::string> choices);

/// "1,234,567".
std::string withCommas(std::uint64_t number);

/// "1 chunk", "1,200 chunks". `plural` defaults to `singular` with an s.
std::string counted(std::uint64_t number, std::string_view singular, std::string_view plural = {});

/// "512 B", "29.9 MB".
std::string byteSize(double bytes);

}  // namespace meshkiln
