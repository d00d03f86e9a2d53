#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln::fuzz {

using Random = std::minstd_rand;

/// An input is a few bytes of choices, a document, and after this mark the file that goes with the document.
inline constexpr std::string_view kCompanionMark = "\n#companion\n";

struct Sample {
  std::string choices;
  std::string document;
  std::string companion{};
};

struct FuzzTarget {
  std::string_view name;
  std::size_t choiceBytes = 0;
  /// Runs in an empty sandbox. It may throw an InputError; any other way to fail is a finding.
  void (*test)(const Sample&) = nullptr;
  std::vector<Sample> (*seeds)() = nullptr;
  /// Changes a document so that it still parses, which changes of bytes seldom do. Optional.
  void (*mutate)(std::string& document, Random&) = nullptr;
};

extern const FuzzTarget kPresetTarget, kSetTarget, kManifestTarget, kPgmTarget, kRawTarget, kStlTarget,
    kPlyTarget, kInspectTarget;

/// Ends the program with a finding unless the promise holds.
void require(bool holds, std::string_view promise, std::string_view detail = {});

/// Takes several small choices from a sample's bytes.
class Chooser {
 public:
  explicit Chooser(const Sample& sample) : bytes_(sample.choices) {}

  /// Uses up one byte.
  int below(std::size_t count) {
    return static_cast<int>(static_cast<std::uint8_t>(bytes_.at(used_++)) % count);
  }

  template <typename List>
  const auto& among(const List& list) {
    return list[below(list.size())];
  }

 private:
  std::string_view bytes_;
  std::size_t used_ = 0;
};

}  // namespace meshkiln::fuzz
