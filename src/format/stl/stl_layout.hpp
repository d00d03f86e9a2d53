#pragma once

#include <cstdint>

// A binary STL: 80 bytes of text | the count of facets, in 32 bits | the facets
// A facet:      its normal and three corners, as floats | two unused bytes

namespace meshkiln {

inline constexpr std::uint64_t kStlTextBytes = 80;
inline constexpr std::uint64_t kStlHeaderBytes = 84;
inline constexpr std::uint64_t kStlFacetBytes = 50;
inline constexpr std::uint64_t kMaxStlFacets = 0xFFFF'FFFF;

constexpr std::uint64_t stlBytes(std::uint64_t facets) {
  return kStlHeaderBytes + facets * kStlFacetBytes;
}

inline constexpr std::uint64_t kMaxStlBytes = stlBytes(kMaxStlFacets);

}  // namespace meshkiln
