// The points of a baked texture. A texel on a chunk's border is computed from the border's samples alone,
// by the same operations in both chunks, so the two agree to the bit.

#include <algorithm>
#include <cmath>
#include <queue>

#include "mesh/normals.hpp"
#include "paint/surface.hpp"

namespace meshkiln {
namespace {

/// Where a column or row of texels lies along its axis.
struct TexelPlace {
  std::size_t sample = 0;  // The one at or before it, counted from the region's corner.
  float beyond = 0;        // In cells, from 0 and below 1.
  double position = 0;     // In the world.
};

std::vector<TexelPlace> texelsAlong(const Axis& axis, int firstSample, int samples, int texels) {
  std::vector<TexelPlace> places(texels);
  for (std::int64_t texel = 0; texel < texels; ++texel) {
    const auto [sample, rest] = std::div(texel * (samples - 1), std::int64_t{texels - 1});
    const double beyond = static_cast<double>(rest) / (texels - 1);
    places[texel] = {static_cast<std::size_t>(sample), static_cast<float>(beyond),
                     axis.position(static_cast<double>(firstSample + sample) + beyond)};
  }
  return places;
}

/// Each sample's normal and, in the last lane, a height that is never void. There is a spare column and
/// row, which texels on the far borders read with a weight of 0.
class SampleGrid {
 public:
  SampleGrid(const Surface& surface, const Region& region)
      : region_(region), stride_(region.columns + 1), samples_(stride_ * (region.rows + 1)) {
    std::vector<glm::vec3> normals(region.columns);
    bool anyVoid = false;
    for (int row = 0; row < region.rows; ++row) {
      smoothNormals(surface.heights, surface.lattice, {region.column, region.row + row, region.columns, 1},
                    normals);
      for (int column = 0; column < region.columns; ++column) {
        const float height = surface.heightNear(region.column + column, region.row + row);
        at({column, row}) = Lanes{normals[column].x, normals[column].y, normals[column].z, height};
        anyVoid = anyVoid || std::isnan(height);
      }
    }
    if (anyVoid) fillVoids(surface.stack.middleHeight());
  }

  /// On the mesh's own triangles, which split a cell from north-west to south-east.
  Lanes interpolate(const TexelPlace& x, const TexelPlace& z) const {
    const Lanes* const corner = &samples_[z.sample * stride_ + x.sample];
    const Lanes between = corner[x.beyond > z.beyond ? 1 : stride_];
    return corner[0] + (between - corner[0]) * std::max(x.beyond, z.beyond) +
           (corner[stride_ + 1] - between) * std::min(x.beyond, z.beyond);
  }

 private:
  Lanes& at(glm::ivec2 place) { return samples_[place.y * stride_ + place.x]; }
  bool isVoid(glm::ivec2 place) { return std::isnan(at(place)[3]); }
  bool isInner(glm::ivec2 place) const {
    return place.x > 0 && place.y > 0 && place.x < region_.columns - 1 && place.y < region_.rows - 1;
  }

  /// Spreads each rim's heights into its hole, so that a viewer's mipmaps keep the rim's colours.
  /// Voids on the chunk's border get `fallback`: the neighbour must reach the same height without our
  /// samples.
  void fillVoids(float fallback) {
    std::queue<glm::ivec2> filled;
    for (int row = 0; row < region_.rows; ++row) {
      for (int column = 0; column < region_.columns; ++column) {
        if (!isVoid({column, row})) filled.emplace(column, row);
      }
    }
    for (; !filled.empty(); filled.pop()) {
      for (const glm::ivec2 step : {glm::ivec2{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
        const glm::ivec2 next = filled.front() + step;
        if (!isInner(next) || !isVoid(next)) continue;
        at(next)[3] = at(filled.front())[3];
        filled.push(next);
      }
    }
    for (Lanes& sample : samples_) {
      if (std::isnan(sample[3])) sample[3] = fallback;
    }
  }

  Region region_;
  std::size_t stride_;
  std::vector<Lanes> samples_;
};

void normalize(Batch3& vectors, std::size_t count) {
  auto& [x, y, z] = vectors;
  for (std::size_t i = 0; i < count; ++i) {
    const float perLength = 1 / std::sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
    x[i] *= perLength;
    y[i] *= perLength;
    z[i] *= perLength;
  }
}

}  // namespace

void visitTexels(const Surface& surface, const Region& region, const BakeSettings& settings,
                 const TakePoints& take) {
  const Lattice& lattice = surface.lattice;
  const SampleGrid grid(surface, region);
  const auto columns = texelsAlong(lattice.x, region.column, region.columns, settings.size);
  const auto texelWidth = [&](const Axis& axis) {
    return std::min(axis.cells, settings.chunkCells) * axis.spacing / (settings.size - 1);
  };
  const glm::dvec2 apart(texelWidth(lattice.x), texelWidth(lattice.z));
  Points points;
  std::size_t visited = 0;
  for (const TexelPlace& z : texelsAlong(lattice.z, region.row, region.rows, settings.size)) {
    points.z.fill(z.position);
    for (std::size_t first = 0; first < columns.size(); first += kBatchSize) {
      points.count = std::min(kBatchSize, columns.size() - first);
      for (std::size_t i = 0; i < points.count; ++i) {
        const Lanes sample = grid.interpolate(columns[first + i], z);
        points.setNormal(i, {sample[0], sample[1], sample[2]});
        points.y[i] = sample[3];
        points.x[i] = columns[first + i].position;
      }
      if (surface.needsNormals()) normalize(points.normal, points.count);
      if (surface.stack.hasTextures()) setGridFootprints(points, apart);
      take(visited, points);
      visited += points.count;
    }
  }
}

}  // namespace meshkiln
