// The three lattice noises, each with a standard deviation of about 1. Compiled once for each
// instruction set, so only lane-wise operations that IEEE 754 defines exactly belong here.
//
// All have one shape, which does the costly part along X first:
//
//   Column    what follows from a sample's X alone
//   Edge      one lattice row's share at that X; it serves every sample until the next lattice row
//   Weights   what follows from a sample's fraction along Z alone
//   blend     the value, from the edges of kEdges lattice rows and the weights

// Highway's include guard, which opens again for each target.
#if defined(MESHKILN_LATTICE_NOISE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_LATTICE_NOISE_INL
#undef MESHKILN_LATTICE_NOISE_INL
#else
#define MESHKILN_LATTICE_NOISE_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "terrain/octaves.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<std::uint32_t> kWords;
inline constexpr hn::ScalableTag<std::int32_t> kIntegers;
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Words = hn::Vec<hn::ScalableTag<std::uint32_t>>;
using Weights = std::array<Floats, 4>;

HWY_INLINE Floats all(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE Words word(std::uint32_t value) {
  return hn::Set(kWords, value);
}

HWY_INLINE Words fold(Words bits) {
  return hn::Xor(bits, hn::ShiftRight<16>(bits));
}

// Each axis is mixed by itself before the two meet. A linear combination of the cells would repeat
// along some diagonal, and equal multipliers would mirror the field.
HWY_INLINE Words hashColumn(Words cell) {
  return fold(fold(cell * word(0x9e3779b1)) * word(0x85ebca6b));
}

HWY_INLINE Words hashRow(Words cell) {
  return fold(fold(cell * word(0xc2b2ae35)) * word(0x27d4eb2f));
}

HWY_INLINE Words hashPoint(Words columnHash, Words rowHash) {
  return fold((columnHash + rowHash) * word(0x7feb352d)) * word(0x846ca68b);
}

/// Uniform in -most..most.
HWY_INLINE Floats centered(Words bits, float most = 1) {
  return hn::ConvertTo(kFloats, hn::BitCast(kIntegers, bits)) * all(most * 0x1p-31F);
}

/// The tilted plane at a lattice point.
struct Ramp {
  Floats height, slopeX, slopeZ;
};

/// The gradient is evenly spread over all directions, and within 1% of unit length: polynomials give
/// the sine and cosine of half a circle, and the top bit chooses the half. With no height, every
/// lattice point would be a zero, and ridges would run from one to the next in straight lines.
HWY_INLINE Ramp rampOf(Words hash) {
  const Floats angle = centered(hn::ShiftLeft<1>(hash));
  const Floats square = angle * angle;
  const Floats cosine = (all(1) - square) * (all(1) - all(0.225F) * square);
  return {centered(hn::ShiftLeft<16>(hash), 0.3F), angle * (all(1.55F) - all(0.55F) * square),
          hn::Xor(cosine, hn::BitCast(kFloats, hn::And(hash, word(0x80000000))))};
}

HWY_INLINE Floats dot(const Weights& weights, Floats a, Floats b, Floats c, Floats d) {
  return (weights[0] * a + weights[1] * b) + (weights[2] * c + weights[3] * d);
}

/// Gradient noise on a square lattice. The fade (1 - d^2)^3 is as smooth as Perlin's quintic, but its
/// product over both axes is nearly round, so the axes show less.
struct PerlinNoise {
  static constexpr int kEdges = 2;
  struct Column {
    Words west, east;
    Weights weights;
  };
  struct Edge {
    Floats height, slope;  // On the lattice row, and across it.
  };

  static HWY_INLINE Floats fade(Floats distance) {
    constexpr float kGain = 2.17F;  // Applied once along each axis.
    const Floats nearness = all(1) - distance * distance;
    return (nearness * nearness) * (nearness * all(kGain));
  }

  /// For the height and the slope at the near end of a cell, then at the far end.
  static HWY_INLINE Weights weights(Floats fraction) {
    const Floats back = fraction - all(1);
    return {fade(fraction), fade(fraction) * fraction, fade(back), fade(back) * back};
  }

  static HWY_INLINE Column column(Words cell, Floats fraction) {
    return {hashColumn(cell), hashColumn(cell + word(1)), weights(fraction)};
  }

  static HWY_INLINE Edge edge(const Column& column, Words row) {
    const Words rowHash = hashRow(row);
    const Ramp west = rampOf(hashPoint(column.west, rowHash));
    const Ramp east = rampOf(hashPoint(column.east, rowHash));
    const Weights& along = column.weights;
    return {dot(along, west.height, west.slopeX, east.height, east.slopeX),
            along[0] * west.slopeZ + along[2] * east.slopeZ};
  }

  static HWY_INLINE Floats blend(const std::array<Edge, kEdges>& edges, const Weights& across) {
    return dot(across, edges[0].height, edges[0].slope, edges[1].height, edges[1].slope);
  }
};

/// Gradient noise on equilateral triangles. A point's reach is the height of a row, so only the two
/// nearest points of the two nearest rows count.
///
///     even row   0-------1-------2
///     odd row        0-------1-------2
struct SimplexNoise {
  static constexpr int kEdges = 2;
  struct Column {
    Words before, west, east;
    Floats fraction;
  };
  struct Point {
    Floats reach, height, slope;  // `reach` is what X leaves of the squared radius.
  };
  struct Edge {
    Point west, east;
  };

  /// The distance from each row, and its square.
  static HWY_INLINE Weights weights(Floats fraction) {
    const Floats north = fraction * all(static_cast<float>(kSimplexRowHeight));
    const Floats south = north - all(static_cast<float>(kSimplexRowHeight));
    return {north, north * north, south, south * south};
  }

  static HWY_INLINE Column column(Words cell, Floats fraction) {
    return {hashColumn(cell - word(1)), hashColumn(cell), hashColumn(cell + word(1)), fraction};
  }

  static HWY_INLINE Point point(Words hash, Floats dx) {
    const Ramp ramp = rampOf(hash);
    return {all(0.75F) - dx * dx, ramp.height + ramp.slopeX * dx, ramp.slopeZ};
  }

  static HWY_INLINE Edge edge(const Column& column, Words row) {
    const auto odd = hn::RebindMask(kFloats, hn::TestBit(row, word(1)));
    const Floats shifted = column.fraction - hn::IfThenElseZero(odd, all(0.5F));
    const auto early = hn::Lt(shifted, all(0));
    const Floats dx = shifted + hn::IfThenElseZero(early, all(1));
    const Words west = hn::IfThenElse(hn::RebindMask(kWords, early), column.before, column.west);
    const Words east = hn::IfThenElse(hn::RebindMask(kWords, early), column.west, column.east);
    const Words rowHash = hashRow(row);
    return {point(hashPoint(west, rowHash), dx), point(hashPoint(east, rowHash), dx - all(1))};
  }

  static HWY_INLINE Floats share(const Point& point, Floats dz, Floats dzSquared) {
    const Floats nearness = hn::Max(point.reach - dzSquared, all(0));
    const Floats square = nearness * nearness;
    return square * square * (point.height + point.slope * dz);
  }

  static HWY_INLINE Floats blend(const std::array<Edge, kEdges>& edges, const Weights& dz) {
    const Floats north = share(edges[0].west, dz[0], dz[1]) + share(edges[0].east, dz[0], dz[1]);
    const Floats south = share(edges[1].west, dz[2], dz[3]) + share(edges[1].east, dz[2], dz[3]);
    return (north + south) * all(22.3F);
  }
};

/// Random values under a cubic B-spline. Plain interpolation would be level at every lattice point.
struct ValueNoise {
  static constexpr int kEdges = 4;
  struct Column {
    std::array<Words, 4> hashes;
    Weights weights;
  };
  using Edge = Floats;

  static HWY_INLINE Weights weights(Floats f) {
    constexpr float kGain = 0.317F;  // Applied once along each axis; includes the spline's 1/6.
    const Floats g = all(1) - f;
    return {g * g * g * all(kGain), (f * f * (f * all(3) - all(6)) + all(4)) * all(kGain),
            (g * g * (g * all(3) - all(6)) + all(4)) * all(kGain), f * f * f * all(kGain)};
  }

  static HWY_INLINE Column column(Words cell, Floats fraction) {
    return {{hashColumn(cell), hashColumn(cell + word(1)), hashColumn(cell + word(2)),
             hashColumn(cell + word(3))},
            weights(fraction)};
  }

  static HWY_INLINE Edge edge(const Column& column, Words row) {
    const Words rowHash = hashRow(row);
    return dot(column.weights, centered(hashPoint(column.hashes[0], rowHash)),
               centered(hashPoint(column.hashes[1], rowHash)), centered(hashPoint(column.hashes[2], rowHash)),
               centered(hashPoint(column.hashes[3], rowHash)));
  }

  static HWY_INLINE Floats blend(const std::array<Edge, kEdges>& edges, const Weights& across) {
    return dot(across, edges[0], edges[1], edges[2], edges[3]);
  }
};

}  // namespace meshkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
