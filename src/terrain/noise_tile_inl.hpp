// Sums the octaves over a tile of samples. Compiled once for each instruction set.

// Highway's include guard, which opens again for each target.
#if defined(MESHKILN_NOISE_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MESHKILN_NOISE_TILE_INL
#undef MESHKILN_NOISE_TILE_INL
#else
#define MESHKILN_NOISE_TILE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <memory>

#include "terrain/lattice_noise_inl.hpp"
#include "terrain/octaves.hpp"

HWY_BEFORE_NAMESPACE();
namespace meshkiln::HWY_NAMESPACE {

inline constexpr int kLanes = static_cast<int>(hn::MaxLanes(kFloats));

// Tall, because each walk down the rows starts with fresh edges; narrow, to stay in the cache.
inline constexpr int kTileColumns = 64;
inline constexpr int kTileRows = 256;
static_assert(kTileColumns % kLanes == 0 && kTileRows % kLanes == 0);

/// A float for each sample of a tile, in the order of the walk: strips one vector wide.
struct alignas(64) Plane {
  std::array<float, std::size_t{kTileColumns} * kTileRows> values;

  /// `column` is a multiple of the lane count.
  HWY_INLINE float* at(int column, int row) { return &values[column * kTileRows + row * kLanes]; }
};

/// Where a tile's columns, or its rows, lie on one octave's lattice.
struct alignas(64) Places {
  std::array<std::uint32_t, kTileRows> cells;
  std::array<float, kTileRows> fractions;

  void fill(const OctaveAxis& axis, double offset, double spacing, int first, int count) {
    for (int i = 0; i < count || i % kLanes != 0; ++i) {
      const LatticePlace place = axis.placeOf(offset + (first + i) * spacing);
      cells[i] = place.cell;
      fractions[i] = place.fraction;
    }
  }
};

struct Tile {
  Plane height;
  Plane ridge;  // How much of the next ridged octave shows.
  Plane warpX;
  Plane warpZ;
  Places columns;
  Places rows;
  Region region;
};

/// Adds one octave's noise to a vector of sums.
template <Fractal Kind>
HWY_INLINE void accumulate(Floats noise, Floats amplitude, float* sum, float* ridge) {
  Floats signal = Kind == Fractal::Fbm ? noise : hn::Abs(noise);
  if constexpr (Kind == Fractal::Ridged) {
    // Musgrave's ridged multifractal: detail gathers on the crests. Unlike his, the weight has a
    // floor, or it would die out and leave the later octaves level.
    const Floats crest = all(1) - signal * all(0.33F);
    signal = crest * crest * hn::Load(kFloats, ridge);
    hn::Store(hn::Min(signal * all(1.5F) + all(0.1F), all(1)), kFloats, ridge);
  }
  hn::Store(hn::Load(kFloats, sum) + signal * amplitude, kFloats, sum);
}

/// Not a loop over an empty array: GCC cannot default-construct a struct of NEON vectors here.
template <class Basis>
HWY_INLINE std::array<typename Basis::Edge, Basis::kEdges> edgesFrom(const typename Basis::Column& column,
                                                                     Words row) {
  if constexpr (Basis::kEdges == 2) {
    return {Basis::edge(column, row), Basis::edge(column, row + word(1))};
  } else {
    return {Basis::edge(column, row), Basis::edge(column, row + word(1)), Basis::edge(column, row + word(2)),
            Basis::edge(column, row + word(3))};
  }
}

/// Walks each strip down the rows, keeping its edges for as long as the lattice row stays the same.
template <class Basis, Fractal Kind>
void addOctave(const Octave& octave, Tile& tile, Plane& sum) {
  const int rows = tile.region.rows;
  alignas(64) std::array<std::array<float, kTileRows>, 4> across;
  for (int row = 0; row < rows; row += kLanes) {
    const Weights weights = Basis::weights(hn::Load(kFloats, &tile.rows.fractions[row]));
    for (int i = 0; i < 4; ++i) hn::Store(weights[i], kFloats, &across[i][row]);
  }
  const Floats amplitude = all(octave.amplitude);
  for (int strip = 0; strip < tile.region.columns; strip += kLanes) {
    const auto column = Basis::column(hn::Load(kWords, &tile.columns.cells[strip]),
                                      hn::Load(kFloats, &tile.columns.fractions[strip]));
    std::uint32_t cell = tile.rows.cells[0];
    auto edges = edgesFrom<Basis>(column, word(cell));
    for (int row = 0; row < rows; ++row) {
      const std::uint32_t step = tile.rows.cells[row] - cell;
      cell += step;
      if (step == 1) {
        for (int i = 1; i < Basis::kEdges; ++i) edges[i - 1] = edges[i];
        edges.back() = Basis::edge(column, word(cell + Basis::kEdges - 1));
      } else if (step != 0) {
        edges = edgesFrom<Basis>(column, word(cell));
      }
      const Weights weights{all(across[0][row]), all(across[1][row]), all(across[2][row]),
                            all(across[3][row])};
      accumulate<Kind>(Basis::blend(edges, weights), amplitude, sum.at(strip, row),
                       tile.ridge.at(strip, row));
    }
  }
}

struct Displaced {
  Words cell;
  Floats fraction;
};

HWY_INLINE Displaced displace(Words cell, Floats fraction, const float* field, float cells) {
  const Floats moved = fraction + hn::Load(kFloats, field) * all(cells);
  const Floats whole = hn::Floor(moved);
  return {cell + hn::BitCast(kWords, hn::ConvertTo(kIntegers, whole)), moved - whole};
}

/// Under warp every sample has edges of its own.
template <class Basis, Fractal Kind>
void addWarpedOctave(const Octave& octave, Tile& tile, Plane& sum) {
  for (int strip = 0; strip < tile.region.columns; strip += kLanes) {
    const Words cells = hn::Load(kWords, &tile.columns.cells[strip]);
    const Floats fractions = hn::Load(kFloats, &tile.columns.fractions[strip]);
    for (int row = 0; row < tile.region.rows; ++row) {
      const Displaced x = displace(cells, fractions, tile.warpX.at(strip, row), octave.x.warp);
      const Displaced z = displace(word(tile.rows.cells[row]), all(tile.rows.fractions[row]),
                                   tile.warpZ.at(strip, row), octave.z.warp);
      const auto edges = edgesFrom<Basis>(Basis::column(x.cell, x.fraction), z.cell);
      accumulate<Kind>(Basis::blend(edges, Basis::weights(z.fraction)), all(octave.amplitude),
                       sum.at(strip, row), tile.ridge.at(strip, row));
    }
  }
}

using AddOctave = void (*)(const Octave&, Tile&, Plane&);

template <class Basis, Fractal Kind>
AddOctave octaveAdder(bool warped) {
  return warped ? addWarpedOctave<Basis, Kind> : addOctave<Basis, Kind>;
}

template <class Basis>
AddOctave octaveAdder(Fractal fractal, bool warped) {
  if (fractal == Fractal::Ridged) return octaveAdder<Basis, Fractal::Ridged>(warped);
  if (fractal == Fractal::Billow) return octaveAdder<Basis, Fractal::Billow>(warped);
  return octaveAdder<Basis, Fractal::Fbm>(warped);
}

inline AddOctave octaveAdder(const OctaveSum& sum, bool warped) {
  if (sum.type == NoiseType::Simplex) return octaveAdder<SimplexNoise>(sum.fractal, warped);
  if (sum.type == NoiseType::Value) return octaveAdder<ValueNoise>(sum.fractal, warped);
  return octaveAdder<PerlinNoise>(sum.fractal, warped);
}

inline void fillPlane(const Region& region, float value, Plane& plane) {
  for (int strip = 0; strip < region.columns; strip += kLanes) {
    for (int row = 0; row < region.rows; ++row) hn::Store(all(value), kFloats, plane.at(strip, row));
  }
}

inline void sumOctaves(const NoisePlan& plan, const OctaveSum& sum, bool warped, Tile& tile, Plane& plane) {
  const Region& region = tile.region;
  fillPlane(region, sum.bias, plane);
  if (sum.fractal == Fractal::Ridged) fillPlane(region, 1, tile.ridge);
  const AddOctave add = octaveAdder(sum, warped);
  for (const Octave& octave : sum.octaves) {
    tile.columns.fill(octave.x, plan.offset.x, plan.spacing.x, region.column, region.columns);
    tile.rows.fill(octave.z, plan.offset.y, plan.spacing.y, region.row, region.rows);
    add(octave, tile, plane);
  }
}

/// Bends -1/8..1/8 into 0..1/8, and likewise at the top: a plain clamp would cut peaks off flat.
HWY_INLINE Floats easeIntoUnit(Floats value) {
  const Floats held = hn::Min(hn::Max(value, all(-0.125F)), all(1.125F));
  const Floats under = hn::Max(all(0.125F) - held, all(0));
  const Floats over = hn::Max(held - all(0.875F), all(0));
  const Floats eased = held + (under * under - over * over) * all(2);
  return hn::Min(hn::Max(eased, all(0)), all(1));
}

/// Stores the first `count` lanes, or all of them if there are fewer.
HWY_INLINE void storeUpTo(int count, Floats values, float* out) {
  if (count >= kLanes) return hn::StoreU(values, kFloats, out);
  std::array<float, kLanes> lanes;
  hn::StoreU(values, kFloats, lanes.data());
  std::copy_n(lanes.begin(), count, out);
}

inline void sampleTile(const NoisePlan& plan, Tile& tile, HeightWindow& window) {
  const bool warped = !plan.warp[0].octaves.empty();
  if (warped) {
    sumOctaves(plan, plan.warp[0], false, tile, tile.warpX);
    sumOctaves(plan, plan.warp[1], false, tile, tile.warpZ);
  }
  sumOctaves(plan, plan.height, warped, tile, tile.height);
  const Region region = tile.region;
  for (int row = 0; row < region.rows; ++row) {
    float* out = &window.at(region.column, region.row + row);
    for (int strip = 0; strip < region.columns; strip += kLanes) {
      const Floats sum = hn::Load(kFloats, tile.height.at(strip, row));
      storeUpTo(region.columns - strip, easeIntoUnit(sum), out + strip);
    }
  }
}

inline void sampleRandom(const NoisePlan& plan, const Region& region, HeightWindow& window) {
  const Words firstCells = hn::Iota(kWords, 0) + word(plan.firstRandomCell.x + region.column);
  for (int row = region.row; row < region.row + region.rows; ++row) {
    const Words rowHash = hashRow(word(plan.firstRandomCell.y + row));
    float* out = &window.at(region.column, row);
    for (int strip = 0; strip < region.columns; strip += kLanes) {
      const Words bits = hn::ShiftRight<8>(hashPoint(hashColumn(firstCells + word(strip)), rowHash));
      const Floats values = hn::ConvertTo(kFloats, hn::BitCast(kIntegers, bits)) * all(0x1p-24F);
      storeUpTo(region.columns - strip, values, out + strip);
    }
  }
}

inline void sampleRegion(const NoisePlan& plan, const Region& region, HeightWindow& window) {
  if (plan.height.type == NoiseType::Random) return sampleRandom(plan, region, window);
  const auto tile = std::make_unique_for_overwrite<Tile>();
  for (int row = 0; row < region.rows; row += kTileRows) {
    for (int column = 0; column < region.columns; column += kTileColumns) {
      tile->region = overlap(region, {region.column + column, region.row + row, kTileColumns, kTileRows});
      sampleTile(plan, *tile, window);
    }
  }
}

}  // namespace meshkiln::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
