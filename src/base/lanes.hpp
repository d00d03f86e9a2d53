#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace meshkiln {

/// Four numbers in one register, which every target has. Each rounds as a lone number does.
using Lanes = float __attribute__((vector_size(16)));
using IntLanes = std::int32_t __attribute__((vector_size(16)));
inline constexpr std::size_t kLanes = 4;

inline Lanes loadLanes(const float* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline void storeLanes(Lanes lanes, float* to) {
  std::memcpy(to, &lanes, sizeof lanes);
}

/// Stores twelve numbers: the first of each of the three, then the second, and so on.
inline void storeTriples(Lanes a, Lanes b, Lanes c, float* to) {
  const Lanes ab = __builtin_shufflevector(a, b, 0, 2, 4, 6);
  const Lanes bc = __builtin_shufflevector(b, c, 1, 3, 5, 7);
  const Lanes ca = __builtin_shufflevector(c, a, 0, 2, 5, 7);
  storeLanes(__builtin_shufflevector(ab, ca, 0, 2, 4, 6), to);
  storeLanes(__builtin_shufflevector(bc, ab, 0, 2, 5, 7), to + kLanes);
  storeLanes(__builtin_shufflevector(ca, bc, 1, 3, 5, 7), to + 2 * kLanes);
}

inline float squareRoot(float value) {
  return __builtin_sqrtf(value);
}

inline Lanes squareRoot(Lanes values) {
#ifdef __SSE__
  return _mm_sqrt_ps(values);
#else
  return Lanes{squareRoot(values[0]), squareRoot(values[1]), squareRoot(values[2]), squareRoot(values[3])};
#endif
}

inline IntLanes bitsOf(Lanes lanes) {
  return reinterpret_cast<IntLanes>(lanes);
}

inline IntLanes isNan(Lanes lanes) {
  const Lanes same = lanes;
  return lanes != same;
}

inline bool anyOf(IntLanes lanes) {
  return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) != 0;
}

/// One bit for each lane of a comparison's result.
inline unsigned maskOf(IntLanes truths) {
#ifdef __SSE__
  return _mm_movemask_ps(reinterpret_cast<Lanes>(truths));
#else
  return (truths[0] & 1) | (truths[1] & 2) | (truths[2] & 4) | (truths[3] & 8);
#endif
}

inline IntLanes truncated(Lanes lanes) {
  return __builtin_convertvector(lanes, IntLanes);
}

inline Lanes floatsOf(IntLanes lanes) {
  return __builtin_convertvector(lanes, Lanes);
}

/// `kept` where they are equal, or either is NaN.
inline Lanes lesserOf(Lanes kept, Lanes other) {
#ifdef __SSE__  // The same result as below, which g++ may compile to four times the instructions.
  return _mm_min_ps(other, kept);
#else
  return other < kept ? other : kept;
#endif
}

/// `kept` where they are equal, or either is NaN.
inline Lanes greaterOf(Lanes kept, Lanes other) {
#ifdef __SSE__
  return _mm_max_ps(other, kept);
#else
  return other > kept ? other : kept;
#endif
}

/// To 0..`most`. NaN becomes 0, so the result is always safe to make an index of.
inline float clampTo(float value, float most) {
  const float positive = value > 0 ? value : 0;
  return positive < most ? positive : most;
}

inline Lanes clampTo(Lanes values, float most) {
  return lesserOf(Lanes{} + most, greaterOf(Lanes{}, values));
}

template <typename Value>
Value clamp01(Value value) {
  return clampTo(value, 1);
}

}  // namespace meshkiln
