// Sums the octaves of a noise, a block of samples at a time. noise.cpp includes this once for each
// instruction set. A block is cut into strips one vector wide, and each strip is walked from top to bottom.

#include "terrain/noise_basis.inl"

// Tall, because each walk down a strip starts with fresh edges; narrow, to stay in the cache.
inline constexpr int kBlockColumns = 64;
inline constexpr int kBlockRows = 256;

/// A float for each sample of a block, by strip and then by row.
using Plane = std::array<std::array<Floats, kBlockRows>, kBlockColumns / kWidth>;

/// Where a block's columns, or its rows, lie on one octave's lattice.
struct Places {
  std::array<std::uint32_t, kBlockRows> cells;
  std::array<float, kBlockRows> fractions;

  /// Rounds `count` up to whole vectors.
  void fill(const OctaveAxis& axis, double offset, double spacing, int first, int count) {
    for (int i = 0; i < count || i % kWidth != 0; ++i) {
      const LatticePlace place = axis.placeOf(offset + (first + i) * spacing);
      cells[i] = place.cell;
      fractions[i] = place.fraction;
    }
  }
};

struct alignas(64) Block {
  Plane height;
  Plane ridge;  // How much of the next ridged octave shows.
  Plane warpX;
  Plane warpZ;
  Places columns;
  Places rows;
  Region region;

  int strips() const { return (region.columns + kWidth - 1) / kWidth; }
};

/// The `number`th run of `kWidth` values.
template <class Result, class Values>
Result vectorAt(const Values& values, std::size_t number) {
  Result vector;
  std::memcpy(&vector, &values[number * kWidth], sizeof vector);
  return vector;
}

/// What one octave's noise adds to the sum, before its amplitude.
inline Floats signalOf(Fractal fractal, Floats noise, Floats& ridge) {
  if (fractal == Fractal::Fbm) return noise;
  const Floats magnitude = __builtin_bit_cast(Floats, __builtin_bit_cast(Words, noise) & 0x7fffffffU);
  if (fractal == Fractal::Billow) return magnitude;
  // Musgrave's ridged multifractal: detail gathers on the crests. Unlike his, the weight has a
  // floor, or it would die out and leave the later octaves level.
  const Floats crest = 1 - magnitude * 0.33F;
  const Floats signal = crest * crest * ridge;
  ridge = atMost(signal * 1.5F + 0.1F, 1);
  return signal;
}

template <class Basis>
[[gnu::always_inline]] inline std::array<typename Basis::Edge, Basis::kEdges> edgesFrom(
    const typename Basis::Column& column, Words row) {
  if constexpr (Basis::kEdges == 2) {
    return {Basis::edge(column, row), Basis::edge(column, row + 1)};
  } else {
    return {Basis::edge(column, row), Basis::edge(column, row + 1), Basis::edge(column, row + 2),
            Basis::edge(column, row + 3)};
  }
}

/// Keeps a strip's edges for as long as the lattice row stays the same.
template <class Basis>
[[gnu::flatten]] void addOctave(const Octave& octave, Fractal fractal, Block& block, Plane& sum) {
  const int rows = block.region.rows;
  std::array<std::array<float, kBlockRows>, 4> across;
  for (int row = 0; row < rows; row += kWidth) {
    const Weights weights = Basis::weights(vectorAt<Floats>(block.rows.fractions, row / kWidth));
    for (int i = 0; i < 4; ++i) std::memcpy(&across[i][row], &weights[i], sizeof(Floats));
  }
  const float amplitude = octave.amplitude;
  for (int strip = 0; strip < block.strips(); ++strip) {
    const auto column = Basis::column(vectorAt<Words>(block.columns.cells, strip),
                                      vectorAt<Floats>(block.columns.fractions, strip));
    std::uint32_t cell = block.rows.cells[0];
    auto edges = edgesFrom<Basis>(column, Words{} + cell);
    for (int row = 0; row < rows; ++row) {
      const std::uint32_t step = block.rows.cells[row] - cell;
      cell += step;
      if (step == 1) {
        for (int i = 1; i < Basis::kEdges; ++i) edges[i - 1] = edges[i];
        edges.back() = Basis::edge(column, Words{} + (cell + Basis::kEdges - 1));
      } else if (step != 0) {
        edges = edgesFrom<Basis>(column, Words{} + cell);
      }
      const Weights weights{splat(across[0][row]), splat(across[1][row]), splat(across[2][row]),
                            splat(across[3][row])};
      sum[strip][row] += signalOf(fractal, Basis::blend(edges, weights), block.ridge[strip][row]) * amplitude;
    }
  }
}

struct Displaced {
  Words cell;
  Floats fraction;
};

inline Displaced displace(Words cell, Floats fraction, Floats cells) {
  const Floats moved = fraction + cells;
  const Ints cut = convert<Ints>(moved);
  const Ints floor = convert<Floats>(cut) > moved ? cut - 1 : cut;
  return {cell + convert<Words>(floor), moved - convert<Floats>(floor)};
}

/// Under warp every sample has edges of its own.
template <class Basis>
[[gnu::flatten]] void addWarpedOctave(const Octave& octave, Fractal fractal, Block& block, Plane& sum) {
  for (int strip = 0; strip < block.strips(); ++strip) {
    const auto cells = vectorAt<Words>(block.columns.cells, strip);
    const auto fractions = vectorAt<Floats>(block.columns.fractions, strip);
    for (int row = 0; row < block.region.rows; ++row) {
      const Displaced x = displace(cells, fractions, block.warpX[strip][row] * octave.x.warp);
      const Displaced z = displace(Words{} + block.rows.cells[row], splat(block.rows.fractions[row]),
                                   block.warpZ[strip][row] * octave.z.warp);
      const auto edges = edgesFrom<Basis>(Basis::column(x.cell, x.fraction), z.cell);
      const Floats noise = Basis::blend(edges, Basis::weights(z.fraction));
      sum[strip][row] += signalOf(fractal, noise, block.ridge[strip][row]) * octave.amplitude;
    }
  }
}

inline void sumOctaves(const NoisePlan& plan, const OctaveSum& sum, bool warped, Block& block, Plane& plane) {
  const Region region = block.region;
  for (int strip = 0; strip < block.strips(); ++strip) {
    for (int row = 0; row < region.rows; ++row) {
      plane[strip][row] = splat(sum.bias);
      if (sum.fractal == Fractal::Ridged) block.ridge[strip][row] = splat(1);
    }
  }
  auto add = warped ? addWarpedOctave<PerlinNoise> : addOctave<PerlinNoise>;
  if (sum.type == NoiseType::Simplex) add = warped ? addWarpedOctave<SimplexNoise> : addOctave<SimplexNoise>;
  if (sum.type == NoiseType::Value) add = warped ? addWarpedOctave<ValueNoise> : addOctave<ValueNoise>;
  for (const Octave& octave : sum.octaves) {
    block.columns.fill(octave.x, plan.offset.x, plan.spacing.x, region.column, region.columns);
    block.rows.fill(octave.z, plan.offset.y, plan.spacing.y, region.row, region.rows);
    add(octave, sum.fractal, block, plane);
  }
}

/// Stores the first `count` lanes, or all of them if there are fewer.
inline void storeUpTo(int count, Floats values, float* out) {
  if (count >= kWidth) {  // A copy of known size is one instruction.
    std::memcpy(out, &values, sizeof values);
  } else {
    std::memcpy(out, &values, count * sizeof(float));
  }
}

inline void sampleBlock(const NoisePlan& plan, Block& block, HeightWindow& window) {
  const bool warped = !plan.warp[0].octaves.empty();
  if (warped) {
    sumOctaves(plan, plan.warp[0], false, block, block.warpX);
    sumOctaves(plan, plan.warp[1], false, block, block.warpZ);
  }
  sumOctaves(plan, plan.height, warped, block, block.height);
  const Region region = block.region;
  for (int row = 0; row < region.rows; ++row) {
    float* const out = &window.at(region.column, region.row + row);
    for (int column = 0; column < region.columns; column += kWidth) {
      // Bends -1/8..1/8 into 0..1/8, and likewise at the top: a plain clamp would cut peaks off flat.
      const Floats sum = block.height[column / kWidth][row];
      const Floats held = atMost(sum > -0.125F ? sum : splat(-0.125F), 1.125F);
      const Floats under = positivePart(0.125F - held);
      const Floats over = positivePart(held - 0.875F);
      const Floats eased = held + (under * under - over * over) * 2;
      storeUpTo(region.columns - column, atMost(positivePart(eased), 1), out + column);
    }
  }
}

inline void sampleRandom(const NoisePlan& plan, const Region& region, HeightWindow& window) {
  std::array<std::uint32_t, kWidth> firstCells;
  std::iota(firstCells.begin(), firstCells.end(), plan.firstRandomCell.x + region.column);
  for (int row = region.row; row < region.row + region.rows; ++row) {
    const Words rowHash = hashRow(Words{} + (plan.firstRandomCell.y + row));
    float* const out = &window.at(region.column, row);
    auto cells = vectorAt<Words>(firstCells, 0);
    for (int column = 0; column < region.columns; column += kWidth, cells += kWidth) {
      const Floats values = signedValue(hashPoint(hashColumn(cells), rowHash) >> 8) * 0x1p-24F;
      storeUpTo(region.columns - column, values, out + column);
    }
  }
}

inline void sampleRegion(const NoisePlan& plan, const Region& region, HeightWindow& window) {
  if (plan.height.type == NoiseType::Random) return sampleRandom(plan, region, window);
  const auto block = std::make_unique_for_overwrite<Block>();
  for (int row = 0; row < region.rows; row += kBlockRows) {
    for (int column = 0; column < region.columns; column += kBlockColumns) {
      block->region = overlap(region, {region.column + column, region.row + row, kBlockColumns, kBlockRows});
      sampleBlock(plan, *block, window);
    }
  }
}
