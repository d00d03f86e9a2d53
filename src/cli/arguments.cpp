#include "cli/arguments.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "terrain/noise.hpp"

namespace meshkiln {

std::optional<int> wholeNumber(std::string_view text, int least, int most) {
  const std::optional<int> number = parseWhole<int>(text);
  return number && *number >= least && *number <= most ? number : std::nullopt;
}

int threadsOf(const std::string& text) {
  constexpr int kMaxThreads = 1024;
  if (text.empty()) return 0;
  if (const auto threads = wholeNumber(text, 1, kMaxThreads)) return *threads;
  throw InputError("-j {}: write a number of threads from 1 to {}", text, kMaxThreads);
}

InstructionSet instructionSetFor(const std::string& simd, const Warn& warn) {
  if (simd.empty()) return usableInstructionSet();
  const auto& names = kInstructionSetNames;
  const auto* const found = std::find(names.begin(), names.end(), lowerCase(simd));
  if (found == names.end()) throw InputError("--simd {}: choose {}", simd, listChoices(names));
  const auto highest = static_cast<InstructionSet>(found - names.begin());
  if (isOfThisArchitecture(highest)) return usableInstructionSet(highest);
  warn(fmt::format("--simd {}: has no effect on this kind of processor", simd));
  return usableInstructionSet();
}

}  // namespace meshkiln
