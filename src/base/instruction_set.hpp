#pragma once

#include <array>
#include <string_view>

namespace meshkiln {

enum class InstructionSet { Scalar, Sse4, Avx2, Avx512, Neon };

/// In the order of the enumeration, as `--simd` spells them.
inline constexpr std::array<std::string_view, 5> kInstructionSetNames{"scalar", "sse4", "avx2", "avx512",
                                                                      "neon"};

inline std::string_view nameOf(InstructionSet set) {
  return kInstructionSetNames[static_cast<std::size_t>(set)];
}

}  // namespace meshkiln
