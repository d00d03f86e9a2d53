#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <vector>

#include "terrain/height_field.hpp"

namespace meshkiln {

/// Sinks the terrain towards its rim, leaving one island.
struct Falloff {
  enum class Shape { Square, Round };
  Shape shape = Shape::Square;
  double steepness = 3;  // 0.01..100.
  double shift = 2.2;    // 0.01..100; more moves the shore outwards.
};

/// y = exaggeration * mix(low, high, curve(clamp01(source - falloff))).
struct Shaping {
  double low = 0;  // World units.
  double high = 30;
  double exaggeration = 1;
  std::optional<Falloff> falloff;
  std::vector<glm::dvec2> curve;  // Empty, or two or more points with rising x.
  double sourceLow = 0;           // The values that stand for source 0 and 1. If equal, source is 0.
  double sourceHigh = 1;
};

/// Turns the values of `region`, which must lie inside the window, into heights. Voids stay void, and
/// no height is -0. Values within a source range that equals low..high, with nothing else set, come
/// back exactly. Thread-safe.
void shapeHeights(const Shaping& shaping, const Lattice& lattice, const Region& region, HeightWindow& window);

/// The same as a stage.
inline HeightField shaped(const HeightField& source, const Shaping& shaping, const Lattice& lattice) {
  return {source.whole(), [=](const Region& region, HeightWindow& window) {
            source.fill(region, window);
            shapeHeights(shaping, lattice, region, window);
          }};
}

}  // namespace meshkiln
