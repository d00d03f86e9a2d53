#include "paint/triplanar.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace meshkiln {
namespace {

/// Exact at powers of two and straight between them, which is near enough to choose a level by.
float roughLog2(float value) {
  return static_cast<float>(std::bit_cast<std::int32_t>(value)) * 0x1p-23F - 127;
}

/// Where each coordinate falls within a repeat, 0..1. In double, as worlds can be wide.
template <typename Coordinates>
Batch phasesOf(const Coordinates& coordinates, std::size_t count, double scale) {
  constexpr double kRounder = 0x1.8p52;  // Adding it rounds to a whole number; unlike floor, that vectorises.
  const double perUnit = 1 / scale;
  Batch phases;
  for (std::size_t i = 0; i < count; ++i) {
    const double repeats = coordinates[i] * perUnit;
    phases[i] = static_cast<float>(repeats - ((repeats - 0.5 + kRounder) - kRounder));
  }
  for (std::size_t i = 0; i < count; i += kLanes) storeLanes(clamp01(loadLanes(&phases[i])), &phases[i]);
  return phases;
}

/// For each footprint, finds the mipmap level, with a fraction, whose texels are as wide. Returns the finest
/// level that will be read.
int chooseLevels(const Batch3& blur, std::size_t count, double scale, int finest, Batch3& levels) {
  const float wholeRepeat = roughLog2(static_cast<float>(scale));
  Lanes highest{};
  for (std::size_t i = 0; i < count; i += kLanes) {
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes level = clampTo(wholeRepeat - loadLanes(&blur[axis][i]), static_cast<float>(finest));
      storeLanes(level, &levels[axis][i]);
      highest = highest > level ? highest : level;
    }
  }
  return static_cast<int>(std::ceil(std::max({highest[0], highest[1], highest[2], highest[3]})));
}

/// `v` runs up the image.
inline Lanes trilinear(std::span<const MipLevel> levels, float level, float u, float v) {
  const int coarser = static_cast<int>(level);
  const float finerShare = level - static_cast<float>(coarser);
  const Lanes place{u, 1 - v};
  const Lanes color = levels[coarser].read(place);
  return finerShare > 0 ? color + (levels[coarser + 1].read(place) - color) * finerShare : color;
}

}  // namespace

Triplanar::Triplanar(const Points& points) : points_(points) {
  const auto& [nx, ny, nz] = points.normal;
  const auto& [dx, dy, dz] = points.footprint;
  for (std::size_t i = 0; i < points.padded(); ++i) {
    const float perSum = 1 / (std::abs(nx[i]) + std::abs(ny[i]) + std::abs(nz[i]));
    weight_[0][i] = std::abs(nx[i]) * perSum;
    weight_[1][i] = std::abs(ny[i]) * perSum;
    weight_[2][i] = std::abs(nz[i]) * perSum;
    // From above a footprint is a rectangle. From the side it is sheared, and its diagonal counts.
    blur_[0][i] = roughLog2(dy[i] * dy[i] + dz[i] * dz[i]) / 2;
    blur_[1][i] = roughLog2(std::max(dx[i] * dx[i], dz[i] * dz[i])) / 2;
    blur_[2][i] = roughLog2(dx[i] * dx[i] + dy[i] * dy[i]) / 2;
  }
}

void Triplanar::add(const Mipmap& texture, double scale, float strength, const Batch& share,
                    Batch3& colors) const {
  const std::size_t count = points_.padded();
  const Batch x = phasesOf(points_.x, count, scale);
  const Batch y = phasesOf(points_.y, count, scale);
  const Batch z = phasesOf(points_.z, count, scale);
  Batch3 level;
  const auto levels = texture.levelsUpTo(chooseLevels(blur_, count, scale, texture.finest(), level));
  for (std::size_t i = 0; i < points_.count; ++i) {
    if (share[i] == 0) continue;
    const Lanes color = (trilinear(levels, level[0][i], y[i], z[i]) * weight_[0][i] +
                         trilinear(levels, level[1][i], x[i], z[i]) * weight_[1][i] +
                         trilinear(levels, level[2][i], x[i], y[i]) * weight_[2][i]) *
                        (share[i] * (strength / MipLevel::kWhite));
    for (int channel = 0; channel < 3; ++channel) colors[channel][i] += color[channel];
  }
}

}  // namespace meshkiln
