// The three lattice noises, each with a standard deviation of about 1. noise.cpp includes this once for each
// instruction set, with `kWidth` lanes in a vector. Only lane-wise operations that IEEE 754 defines exactly
// belong here, so that the width cannot change a bit.
//
// All three have one shape, which does the costly part along X first:
//
//   Column    what follows from a sample's X alone
//   Edge      one lattice row's share at that X; it serves every sample until the next lattice row
//   Weights   what follows from a sample's fraction along Z alone
//   blend     the value, from the edges of kEdges lattice rows and the weights

using Floats = LanesOf<float, kWidth>;
using Words = LanesOf<std::uint32_t, kWidth>;
using Ints = LanesOf<std::int32_t, kWidth>;
using Weights = std::array<Floats, 4>;

/// The value in every lane. Subtracting zero compiles to nothing, whereas adding it would have to change -0.
inline Floats splat(float value) {
  return value - Floats{};
}

/// Rounds a float towards zero, and an integer to the nearest float.
template <class To, class From>
To convert(From values) {
  if constexpr (kWidth == 1) {
    return static_cast<To>(values);
  } else {
    return __builtin_convertvector(values, To);
  }
}

inline Floats signedValue(Words bits) {
  return convert<Floats>(convert<Ints>(bits));
}

// Floats that are not negative sort as their bits do, and the negative ones sort below those. g++ gives an
// integer's minimum or maximum one instruction, and a float's two or three.

inline Floats positivePart(Floats values) {
  const Ints bits = __builtin_bit_cast(Ints, values), zero{};
  return __builtin_bit_cast(Floats, bits > zero ? bits : zero);
}

/// `most` is above 0.
inline Floats atMost(Floats values, float most) {
  const Ints bits = __builtin_bit_cast(Ints, values), limit = __builtin_bit_cast(Ints, splat(most));
  return __builtin_bit_cast(Floats, bits < limit ? bits : limit);
}

inline Words xorShift(Words bits) {
  return bits ^ bits >> 16;
}

// Each axis is mixed by itself before the two meet. A linear combination of the cells would repeat
// along some diagonal, and equal multipliers would mirror the field.
inline Words hashColumn(Words cell) {
  return xorShift(xorShift(cell * 0x9e3779b1U) * 0x85ebca6bU);
}

inline Words hashRow(Words cell) {
  return xorShift(xorShift(cell * 0xc2b2ae35U) * 0x27d4eb2fU);
}

inline Words hashPoint(Words columnHash, Words rowHash) {
  return xorShift((columnHash + rowHash) * 0x7feb352dU) * 0x846ca68bU;
}

/// Uniform in -most..most.
inline Floats uniform(Words bits, float most = 1) {
  return signedValue(bits) * (most * 0x1p-31F);
}

/// The tilted plane at a lattice point.
struct Ramp {
  Floats height, slopeX, slopeZ;
};

/// The gradient is evenly spread over all directions, and within 1% of unit length: polynomials give
/// the sine and cosine of half a circle, and the top bit chooses the half. With no height, every
/// lattice point would be a zero, and ridges would run from one to the next in straight lines.
inline Ramp rampOf(Words hash) {
  const Floats angle = uniform(hash << 1);
  const Floats square = angle * angle;
  const Floats cosine = (1 - square) * (1 - 0.225F * square);
  return {uniform(hash << 16, 0.3F), angle * (1.55F - 0.55F * square),
          __builtin_bit_cast(Floats, __builtin_bit_cast(Words, cosine) ^ (hash & 0x80000000U))};
}

inline Floats dot(const Weights& weights, Floats a, Floats b, Floats c, Floats d) {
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

  static Floats fade(Floats distance) {
    constexpr float kGain = 2.17F;  // Applied once along each axis.
    const Floats nearness = 1 - distance * distance;
    return (nearness * nearness) * (nearness * kGain);
  }

  /// For the height and the slope at the near end of a cell, then at the far end.
  static Weights weights(Floats fraction) {
    const Floats back = fraction - 1;
    return {fade(fraction), fade(fraction) * fraction, fade(back), fade(back) * back};
  }

  static Column column(Words cell, Floats fraction) {
    return {hashColumn(cell), hashColumn(cell + 1), weights(fraction)};
  }

  [[gnu::always_inline]] static Edge edge(const Column& column, Words row) {
    const Words rowHash = hashRow(row);
    const Ramp west = rampOf(hashPoint(column.west, rowHash));
    const Ramp east = rampOf(hashPoint(column.east, rowHash));
    const Weights& along = column.weights;
    return {dot(along, west.height, west.slopeX, east.height, east.slopeX),
            along[0] * west.slopeZ + along[2] * east.slopeZ};
  }

  static Floats blend(const std::array<Edge, kEdges>& edges, const Weights& across) {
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
  static Weights weights(Floats fraction) {
    const Floats north = fraction * static_cast<float>(kSimplexRowHeight);
    const Floats south = north - static_cast<float>(kSimplexRowHeight);
    return {north, north * north, south, south * south};
  }

  static Column column(Words cell, Floats fraction) {
    return {hashColumn(cell - 1), hashColumn(cell), hashColumn(cell + 1), fraction};
  }

  static Point point(Words hash, Floats dx) {
    const Ramp ramp = rampOf(hash);
    return {0.75F - dx * dx, ramp.height + ramp.slopeX * dx, ramp.slopeZ};
  }

  [[gnu::always_inline]] static Edge edge(const Column& column, Words row) {
    const Floats shifted = column.fraction - signedValue(row & 1) * 0.5F;
    const auto early = shifted < 0;
    const Floats dx = shifted + (early ? splat(1) : splat(0));
    const Words rowHash = hashRow(row);
    return {point(hashPoint(early ? column.before : column.west, rowHash), dx),
            point(hashPoint(early ? column.west : column.east, rowHash), dx - 1)};
  }

  static Floats share(const Point& point, Floats dz, Floats dzSquared) {
    const Floats nearness = positivePart(point.reach - dzSquared);
    const Floats square = nearness * nearness;
    return square * square * (point.height + point.slope * dz);
  }

  static Floats blend(const std::array<Edge, kEdges>& edges, const Weights& dz) {
    const Floats north = share(edges[0].west, dz[0], dz[1]) + share(edges[0].east, dz[0], dz[1]);
    const Floats south = share(edges[1].west, dz[2], dz[3]) + share(edges[1].east, dz[2], dz[3]);
    return (north + south) * 22.3F;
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

  static Weights weights(Floats f) {
    constexpr float kGain = 0.317F;  // Applied once along each axis; includes the spline's 1/6.
    const Floats g = 1 - f;
    return {g * g * g * kGain, (f * f * (f * 3 - 6) + 4) * kGain, (g * g * (g * 3 - 6) + 4) * kGain,
            f * f * f * kGain};
  }

  static Column column(Words cell, Floats fraction) {
    return {{hashColumn(cell), hashColumn(cell + 1), hashColumn(cell + 2), hashColumn(cell + 3)},
            weights(fraction)};
  }

  [[gnu::always_inline]] static Edge edge(const Column& column, Words row) {
    const Words rowHash = hashRow(row);
    return dot(column.weights, uniform(hashPoint(column.hashes[0], rowHash)),
               uniform(hashPoint(column.hashes[1], rowHash)), uniform(hashPoint(column.hashes[2], rowHash)),
               uniform(hashPoint(column.hashes[3], rowHash)));
  }

  static Floats blend(const std::array<Edge, kEdges>& edges, const Weights& across) {
    return dot(across, edges[0], edges[1], edges[2], edges[3]);
  }
};
