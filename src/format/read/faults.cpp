#include "format/read/faults.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace meshkiln {

void Faults::add(std::string text) {
  entries_.push_back({.text = std::move(text)});
}

std::vector<std::string> Faults::lines() const {
  std::vector<std::string> lines;
  for (const auto& [kind, count, text] : entries_) {
    const std::string start = kind == nullptr ? ""
                              : count == 1    ? fmt::format("1 {}: ", kind->one)
                                           : fmt::format("{} {}; the first: ", withCommas(count), kind->many);
    lines.push_back(start + printable(text));
  }
  return lines;
}

Faults::Entry& Faults::entryOf(const Fault& kind) {
  const auto found = std::ranges::find(entries_, &kind, &Entry::kind);
  return found != entries_.end() ? *found : entries_.emplace_back(Entry{.kind = &kind});
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return fmt::format("\"{}{}\"", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace meshkiln
