#pragma once

// SIMD is written with the vector types of g++ and clang. Their operators work lane by lane, take a plain
// number for all lanes, and round as they do for one number, so a result has the same bits on every
// processor.

#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace meshkiln {

template <typename Number, int Count>
struct VectorType {
  using Type [[gnu::vector_size(Count * sizeof(Number))]] = Number;
};

template <typename Number>
struct VectorType<Number, 1> {
  using Type = Number;  // g++ would keep a vector of one float in an integer register.
};

template <typename Number, int Count>
using LanesOf = typename VectorType<Number, Count>::Type;

/// Every processor has registers of four floats. Only the noise gains enough from wider ones to use them.
inline constexpr std::size_t kLanes = 4;
using Lanes = LanesOf<float, kLanes>;
using IntLanes = LanesOf<std::int32_t, kLanes>;

inline Lanes loadLanes(const float* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline void storeLanes(Lanes lanes, float* to) {
  std::memcpy(to, &lanes, sizeof lanes);
}

/// Interleaves three vectors: a0 b0 c0 a1 b1 c1 and so on, twelve numbers in all.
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

/// The minimum; `kept` where the two are equal, or either is NaN.
inline Lanes lesserOf(Lanes kept, Lanes other) {
#ifdef __SSE__  // The same result as below, which g++ may compile to four times the instructions.
  return _mm_min_ps(other, kept);
#else
  return other < kept ? other : kept;
#endif
}

/// The maximum; `kept` where the two are equal, or either is NaN.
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
