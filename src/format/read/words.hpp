#pragma once

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <string_view>
#include <utility>

// Lines, words and numbers of a text format. Inline, because they see every byte of a large file.

namespace meshkiln {

constexpr bool isBlank(char letter) {
  return letter == ' ' || letter == '\t';
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string_view withoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

/// A `#` inside a word belongs to it.
inline std::string_view withoutComment(std::string_view line) {
  std::size_t mark = line.find('#');
  while (mark != std::string_view::npos && mark > 0 && !isBlank(line[mark - 1]))
    mark = line.find('#', mark + 1);
  return line.substr(0, mark);
}

/// Removes the first line from `text`, with its LF, CRLF or CR, and returns it without.
inline std::string_view takeLine(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

/// Removes the first word from `text` and returns it; empty if there is none.
inline std::string_view takeWord(std::string_view& text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  const std::string_view word(text.begin(),
                              std::ranges::find_if(text, [](char letter) { return isBlank(letter); }));
  text.remove_prefix(word.size());
  return word;
}

/// Nothing unless the whole word is a number. One that is too large is infinite.
template <typename Number = float>
std::optional<Number> numberOf(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  double number = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error == std::errc::invalid_argument || stop != word.data() + word.size()) return std::nullopt;
  const bool huge = error == std::errc::result_out_of_range && word.find('-', 1) == std::string_view::npos;
  if (huge) return std::numeric_limits<Number>::infinity();
  return static_cast<Number>(number);
}

/// The words of a text in which the end of a line is only another blank.
class Words {
 public:
  explicit Words(std::string_view text, std::size_t linesBefore = 0)
      : text_(text), lineNumber_(linesBefore) {}

  /// Empty at the end.
  std::string_view next() {
    std::string_view word = takeWord(line_);
    for (; word.empty() && !text_.empty(); word = takeWord(line_)) {
      line_ = takeLine(text_);
      ++lineNumber_;
    }
    return word;
  }

  std::string_view takeRestOfLine() { return trimmed(std::exchange(line_, {})); }
  /// That of the last word, from 1.
  std::size_t lineNumber() const { return lineNumber_; }

 private:
  std::string_view text_;
  std::string_view line_;
  std::size_t lineNumber_;
};

}  // namespace meshkiln
