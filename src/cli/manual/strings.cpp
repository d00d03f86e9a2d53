#include "cli/manual/strings.hpp"

#include <algorithm>

namespace meshkiln {

std::vector<std::string> splitAt(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + separator.size();
  }
  return parts;
}

std::string joinedBy(std::span<const std::string> parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string backslashed(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string shellQuoted(std::string_view text) {
  return "'" + joinedBy(splitAt(text, "'"), R"('\'')") + "'";
}

std::string firstSentence(std::string_view help) {
  std::string sentence = splitAt(joinedBy(splitAt(help, "\n"), " "), ". ").front();
  if (sentence.ends_with('.')) sentence.pop_back();
  return sentence;
}

}  // namespace meshkiln
