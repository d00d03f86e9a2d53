#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace meshkiln {

/// A kind of fault, worded to follow a count.
struct Fault {
  std::string_view one;
  std::string_view many;
};

inline constexpr Fault kIndexOutOfRange{"face has an index out of range", "faces have an index out of range"};
inline constexpr Fault kNotFinite{"value is not finite", "values are not finite"};
inline constexpr Fault kTooFewCorners{"face has too few corners", "faces have too few corners"};

/// Stops the reading of a file, or of one part of it. It ends as a problem, not as an error.
class Unreadable : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Unreadable(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Gathers a file's faults into one line for each kind, with a count and the first place.
class Faults {
 public:
  /// `place` returns text, and is called only for the first of a kind.
  template <typename Place>
  void add(const Fault& kind, const Place& place, std::uint64_t count = 1) {
    if (count == 0) return;
    Entry& entry = entryOf(kind);
    if (entry.count == 0) entry.text = place();
    entry.count += count;
  }

  /// A fault of the whole file.
  void add(std::string text);

  /// In order of first appearance.
  std::vector<std::string> lines() const;

 private:
  struct Entry {
    const Fault* kind = nullptr;
    std::uint64_t count = 0;
    std::string text{};
  };
  Entry& entryOf(const Fault& kind);
  std::vector<Entry> entries_;
};

/// The start of some text from a file, in quotes.
std::string excerpt(std::string_view text);

}  // namespace meshkiln
