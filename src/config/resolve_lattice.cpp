#include <cmath>
#include <optional>

#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/resolve.hpp"

namespace meshkiln {
namespace {

/// What was given for one axis, or follows from what was given for the other.
struct Wishes {
  std::optional<double> samples;
  std::optional<double> spacing;
  std::optional<double> size;
};

std::optional<double> givenFor(const Settings& settings, const std::string& key, std::size_t axis) {
  const Value value = settings.peek(key);
  if (const auto* const pair = std::get_if<Numbers>(&value)) return (*pair)[axis];
  if (const auto* const both = std::get_if<double>(&value)) return *both;
  return std::nullopt;
}

/// Allows for a spacing such as 100 / 238 that was written with six digits.
bool nearlyEqual(double one, double other) {
  return std::abs(one - other) <= 2e-6 * other;
}

double cellsToSpan(const Settings& settings, double size, double spacing) {
  const double cells = std::round(size / spacing);
  if (cells >= kMaxSamples) {
    throw InputError("{}: {:g} at a spacing of {:g} is over {} samples; raise the spacing",
                     settings.place("size"), size, spacing, withCommas(kMaxSamples));
  }
  if (!nearlyEqual(cells * spacing, size)) {
    throw InputError(
        "{}: {} is not a whole number of cells at a spacing of {}; use {:.10g}, or give samples instead of "
        "spacing",
        settings.place("size"), size, spacing, std::max(cells, 1.0) * spacing);
  }
  return cells;
}

Axis resolveAxis(Settings& settings, const Wishes& wishes) {
  double cells = wishes.samples.value_or(kSmoothChunkSide) - 1;
  if (!wishes.samples && wishes.spacing && wishes.size)
    cells = cellsToSpan(settings, *wishes.size, *wishes.spacing);
  const double spacing = wishes.spacing.value_or(wishes.size ? *wishes.size / cells : 1);
  if (wishes.size && !nearlyEqual(cells * spacing, *wishes.size)) {
    throw InputError(
        "{}: {} disagrees with samples {} and spacing {}, which span {:.10g}; give two of the three, and set "
        "the other to auto",
        settings.place("size"), *wishes.size, cells + 1, spacing, cells * spacing);
  }
  if (spacing < kShortestLength || spacing > kLongestLength) {
    throw InputError("{}: gives a spacing of {:g}, outside {:g} to {:g}; change size, spacing or samples",
                     settings.place(wishes.size ? "size" : "heightmap"), spacing, kShortestLength,
                     kLongestLength);
  }
  return {static_cast<int>(cells), spacing, settings.isOn("center")};
}

Wishes wishesFor(const Settings& settings, std::size_t axis) {
  return {givenFor(settings, "samples", axis), givenFor(settings, "spacing", axis),
          givenFor(settings, "size", axis)};
}

/// One number sets the longer side, and the other keeps its proportion. The file gives what is left open.
Wishes wishesFor(const Settings& settings, std::size_t axis, const Heightmap& heightmap) {
  const std::array cells{heightmap.columns() - 1.0, heightmap.rows() - 1.0};
  const std::array spacing{heightmap.spacing().x, heightmap.spacing().z};
  const std::array ground{cells[0] * spacing[0], cells[1] * spacing[1]};
  const auto isShorterSide = [&](const char* key, const std::array<double, 2>& sides) {
    return std::holds_alternative<double>(settings.peek(key)) && sides[axis] < sides[1 - axis];
  };
  const auto samplesFor = [](double cellCount) { return std::max(std::round(cellCount), 1.0) + 1; };
  Wishes wishes = wishesFor(settings, axis);
  if (isShorterSide("samples", cells))
    wishes.samples = samplesFor((*wishes.samples - 1) * cells[axis] / cells[1 - axis]);
  if (isShorterSide("size", ground)) {
    wishes.size = *wishes.size * ground[axis] / ground[1 - axis];
    if (wishes.spacing)
      return {wishes.samples.value_or(samplesFor(*wishes.size / *wishes.spacing)), wishes.spacing, {}};
  }
  if (!wishes.samples && !(wishes.spacing && wishes.size)) wishes.samples = cells[axis] + 1;
  if (!wishes.spacing && !wishes.size) wishes.spacing = spacing[axis] * (cells[axis] / (*wishes.samples - 1));
  return wishes;
}

}  // namespace

Lattice resolveLattice(Settings& settings, const Heightmap* heightmap) {
  const auto along = [&](std::size_t axis) {
    return resolveAxis(
        settings, heightmap == nullptr ? wishesFor(settings, axis) : wishesFor(settings, axis, *heightmap));
  };
  const Lattice lattice{along(0), along(1)};
  settings.resolve("samples", Numbers{lattice.x.cells + 1.0, lattice.z.cells + 1.0});
  // Two of the three, and the size if that was the wish, so that more samples then refine the same ground.
  const bool bySize = givenFor(settings, "size", 0) && !givenFor(settings, "spacing", 0);
  settings.resolve("spacing", bySize ? Value() : Numbers{lattice.x.spacing, lattice.z.spacing});
  settings.resolve("size", bySize ? settings.peek("size") : Value());
  return lattice;
}

}  // namespace meshkiln
