// Compiles the noise for each instruction set, and chooses among them. Its vectors have as many lanes as
// the set's registers hold.

#include "terrain/noise.hpp"

#include <array>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>

#include "base/lanes.hpp"
#include "terrain/octaves.hpp"

// The functions between these two may use a processor's extensions. The headers above stay outside, so that
// the linker cannot pick a copy of one of their functions that an older processor could not run.
#define MESHKILN_PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define MESHKILN_BEGIN_TARGET(extensions) \
  MESHKILN_PRAGMA(clang attribute push(__attribute__((target(extensions))), apply_to = function))
#define MESHKILN_END_TARGET MESHKILN_PRAGMA(clang attribute pop)
#else
#define MESHKILN_BEGIN_TARGET(extensions) \
  MESHKILN_PRAGMA(GCC push_options) MESHKILN_PRAGMA(GCC target extensions)
#define MESHKILN_END_TARGET MESHKILN_PRAGMA(GCC pop_options)
#endif

namespace meshkiln {
namespace {

namespace scalar {
constexpr int kWidth = 1;
#include "terrain/noise_sum.inl"
}  // namespace scalar

#if defined(__x86_64__)

MESHKILN_BEGIN_TARGET("sse4.2")
namespace sse4 {
constexpr int kWidth = 4;
#include "terrain/noise_sum.inl"
}  // namespace sse4
MESHKILN_END_TARGET

MESHKILN_BEGIN_TARGET("avx2")
namespace avx2 {
constexpr int kWidth = 8;
#include "terrain/noise_sum.inl"
}  // namespace avx2
MESHKILN_END_TARGET

MESHKILN_BEGIN_TARGET("avx512f,avx512dq")
namespace avx512 {
constexpr int kWidth = 16;
#include "terrain/noise_sum.inl"
}  // namespace avx512
MESHKILN_END_TARGET

#elif defined(__aarch64__)

namespace neon {
constexpr int kWidth = 4;
#include "terrain/noise_sum.inl"
}  // namespace neon

#endif

struct Kernel {
  void (*sample)(const NoisePlan&, const Region&, HeightWindow&) = nullptr;  // Null for another architecture.
  bool runsHere = false;
};

Kernel kernelFor(InstructionSet set) {
  if (set == InstructionSet::Scalar) return {scalar::sampleRegion, true};
#if defined(__x86_64__)
  if (set == InstructionSet::Sse4) return {sse4::sampleRegion, __builtin_cpu_supports("sse4.2") > 0};
  if (set == InstructionSet::Avx2) return {avx2::sampleRegion, __builtin_cpu_supports("avx2") > 0};
  if (set == InstructionSet::Avx512)
    return {avx512::sampleRegion, __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")};
#elif defined(__aarch64__)
  if (set == InstructionSet::Neon) return {neon::sampleRegion, true};
#endif
  return {};
}

}  // namespace

bool isOfThisArchitecture(InstructionSet set) {
  return kernelFor(set).sample != nullptr;
}

InstructionSet usableInstructionSet(std::optional<InstructionSet> highest) {
  if (highest && !isOfThisArchitecture(*highest)) return InstructionSet::Scalar;
  int rank = static_cast<int>(highest.value_or(InstructionSet::Neon));
  while (!kernelFor(static_cast<InstructionSet>(rank)).runsHere) --rank;
  return static_cast<InstructionSet>(rank);
}

void sampleNoise(const Noise& noise, const Lattice& lattice, const Region& region, InstructionSet set,
                 HeightWindow& window) {
  if (region.size() == 0) return;
  assert(overlap(region, window.region) == region);
  kernelFor(usableInstructionSet(set)).sample(planNoise(noise, lattice), region, window);
}

}  // namespace meshkiln
