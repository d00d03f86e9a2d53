#include "build/fidelity.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "build/maps.hpp"

namespace meshkiln {
namespace {

/// The worst rounding along an axis, as a share of its spacing.
double worstRounding(const Axis& axis, const Scene& scene) {
  const Axis stored =
      scene.style.chunkOrigin ? Axis{std::min(axis.cells, scene.chunkSide - 1), axis.spacing, false} : axis;
  double worst = 0;
  for (int index = 0; index <= stored.cells; ++index) {
    const double exact = stored.position(index) * scene.style.scale;
    worst = std::max(worst, std::abs(static_cast<float>(exact) - exact));
  }
  return worst / (axis.spacing * scene.style.scale);
}

}  // namespace

void warnOfVoidsInHeightMap(const Job& job, const MapRequest& map) {
  const Terrain& terrain = *job.scene.terrain;
  if (map.kind != MapRequest::Kind::Height || !terrain.heightmap || !terrain.heightmap->mayHaveVoids())
    return;
  const Shaping& shaping = terrain.shaping;
  const std::optional<float>& holeHeight = job.config.terrain->holeHeight;
  const double height = holeHeight.value_or(0) / shaping.exaggeration;
  if (holeHeight && (height - shaping.low) * (height - shaping.high) > 0) {
    job.options.warn(
        fmt::format("{}: heightmap.holes, {:g}, is outside its range, and is stored as the nearest end",
                    map.path.string(), *holeHeight));
  } else if (!holeHeight && !holdsFloats(map)) {
    job.options.warn(
        fmt::format("{}: stores voids as the lowest height; set heightmap.holes to fill, or write .r32",
                    map.path.string()));
  }
}

void warnOfRounding(const Job& job) {
  constexpr double kTolerated = 0.01;
  const Scene& scene = job.scene;
  const Warn& warn = job.options.warn;
  double worst = 0;
  for (const Sheet& sheet : scene.grid.sheets())
    worst = std::max({worst, worstRounding(sheet.across.axis, scene), worstRounding(sheet.down.axis, scene)});
  if (worst > kTolerated) {
    warn(fmt::format(
        "{}: rounding to floats moves positions by {:.1f}% of the spacing; set output.origin to chunk",
        job.config.placeOfSize(), 100 * worst));
  }
  if (!scene.terrain) return;
  const Lattice& lattice = scene.terrain->lattice;
  const Shaping& shaping = scene.terrain->shaping;
  const double highest = std::max(std::abs(shaping.low), std::abs(shaping.high)) * shaping.exaggeration;
  const double halfStep =
      highest > 0 ? std::ldexp(1.0, std::ilogb(highest) - std::numeric_limits<float>::digits) : 0;
  const glm::dvec2 offset = glm::abs(job.config.terrain->noise.offset);
  if (std::max(offset.x / lattice.x.spacing, offset.y / lattice.z.spacing) * 0x1p-53 > kTolerated) {
    warn("noise.offset: rounding moves samples this far out by over 1% of the spacing; bring it nearer to 0");
  }
  if (halfStep > kTolerated * std::min(lattice.x.spacing, lattice.z.spacing)) {
    warn(
        fmt::format("height: rounding to floats moves heights near {:g} by over 1% of the spacing; bring "
                    "them nearer to 0",
                    highest));
  }
}

}  // namespace meshkiln
