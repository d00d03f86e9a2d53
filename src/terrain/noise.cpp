// Compiles the kernels for each instruction set, and chooses among them. Highway's own dispatch
// would need its library.

#include "terrain/noise.hpp"

#include <cassert>

// The kernels use none of these extensions, so a processor need not have them.
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLE_BMI2_FMA
#define HWY_DISABLE_F16C
// The kernels keep vectors in structs, which those of unknown size do not allow.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#define HWY_COMPILE_ALL_ATTAINABLE  // The scalar kernel too, where every processor has vectors.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise_tile_inl.hpp"

#if HWY_ONCE

namespace meshkiln {
namespace {

using Kernel = void (*)(const NoisePlan&, const Region&, HeightWindow&);

/// Null where this build has none.
Kernel kernelFor(InstructionSet set) {
  const std::array<Kernel, kInstructionSetNames.size()> kernels{
      HWY_CHOOSE_FALLBACK(sampleRegion), HWY_CHOOSE_SSE4(sampleRegion), HWY_CHOOSE_AVX2(sampleRegion),
      HWY_CHOOSE_AVX3(sampleRegion), HWY_CHOOSE_NEON(sampleRegion)};
  return kernels[static_cast<std::size_t>(set)];
}

bool processorHas([[maybe_unused]] InstructionSet set) {
#if HWY_ARCH_X86
  if (set == InstructionSet::Sse4) return __builtin_cpu_supports("sse4.2");
  if (set == InstructionSet::Avx2) return __builtin_cpu_supports("avx2");
  if (set == InstructionSet::Avx512) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  }
#endif
  return true;  // NEON is part of AArch64.
}

}  // namespace

bool isOfThisArchitecture(InstructionSet set) {
  if (set == InstructionSet::Scalar) return true;
  if (set == InstructionSet::Neon) return HWY_ARCH_ARM_A64 != 0;
  return HWY_ARCH_X86 != 0;
}

InstructionSet usableInstructionSet(std::optional<InstructionSet> highest) {
  if (highest && !isOfThisArchitecture(*highest)) return InstructionSet::Scalar;
  for (int rank = static_cast<int>(highest.value_or(InstructionSet::Neon)); rank > 0; --rank) {
    const auto set = static_cast<InstructionSet>(rank);
    if (isOfThisArchitecture(set) && kernelFor(set) != nullptr && processorHas(set)) return set;
  }
  return InstructionSet::Scalar;
}

void sampleNoise(const Noise& noise, const Lattice& lattice, const Region& region, InstructionSet set,
                 HeightWindow& window) {
  if (region.size() == 0) return;
  assert(overlap(region, window.region) == region);
  kernelFor(usableInstructionSet(set))(planNoise(noise, lattice), region, window);
}

}  // namespace meshkiln

#endif
