#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace meshkiln {

/// Four numbers in one register.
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

inline IntLanes bitsOf(Lanes lanes) {
  return reinterpret_cast<IntLanes>(lanes);
}

inline bool anyOf(IntLanes lanes) {
  return (lanes[0] | lanes[1] | lanes[2] | lanes[3]) != 0;
}

inline IntLanes truncated(Lanes lanes) {
  return __builtin_convertvector(lanes, IntLanes);
}

inline Lanes floatsOf(IntLanes lanes) {
  return __builtin_convertvector(lanes, Lanes);
}

/// To 0..`most`. NaN becomes 0, so the result is always safe to make an index of.
inline float clampTo(float value, float most) {
  const float positive = value > 0 ? value : 0;
  return positive < most ? positive : most;
}

inline Lanes clampTo(Lanes values, float most) {
#ifdef __SSE__  // The same result as below, which g++ compiles to four times the instructions.
  return _mm_min_ps(_mm_max_ps(values, Lanes{}), Lanes{} + most);
#else
  const Lanes positive = values > 0 ? values : Lanes{};
  return positive < most ? positive : Lanes{} + most;
#endif
}

template <typename Value>
Value clamp01(Value value) {
  return clampTo(value, 1);
}

}  // namespace meshkiln
