#include "raster/ground.hpp"

#include <cmath>
#include <numbers>

#include "base/portable_math.hpp"

namespace meshkiln {
namespace {

using gdal::Coordinates;
using gdal::GeoTransform;

constexpr double kWgs84Radius = 6378137;
constexpr double kWgs84Flattening = 1 / 298.257223563;

/// Taylor's series, for angles up to a right angle. The C library's last bit differs between platforms.
double cosine(double radians) {
  double series = 1;
  for (int term = 24; term >= 2; term -= 2) series = 1 - series * (radians * radians) / (term * (term - 1));
  return series;
}

/// Metres in a radian of longitude and of latitude, on an ellipsoid.
GroundSpacing metresPerRadian(double cosLatitude, double radius, double flattening) {
  const double eccentricity2 = flattening * (2 - flattening);
  const double squeeze = 1 - eccentricity2 * (1 - cosLatitude * cosLatitude);
  const double acrossMeridian = radius / std::sqrt(squeeze);
  return {acrossMeridian * cosLatitude, acrossMeridian * (1 - eccentricity2) / squeeze};
}

/// Ground metres in one unit of x and of y, at that `y`.
GroundSpacing metresPerUnit(const GeoTransform& placement, double y, const std::string& name) {
  const double unit = placement.unit;
  if (placement.coordinates == Coordinates::Angles) {
    if (std::abs(y * unit) >= std::numbers::pi / 2) {
      throw InputError("{}: its centre is at latitude {:g}, beyond the pole; correct its coordinate system",
                       name, y);
    }
    const GroundSpacing radian =
        metresPerRadian(cosine(y * unit), placement.equatorRadius, placement.flattening);
    return {radian.x * unit, radian.z * unit};
  }
  if (placement.coordinates != Coordinates::WebMercator) return {unit, unit};
  // On Mercator's map, the cosine of the latitude is 1 / cosh(y / R).
  const double growth = y == 0 ? 1 : portablePow(std::numbers::e, std::abs(y * unit) / kWgs84Radius);
  const double cosLatitude = 2 / (growth + 1 / growth);
  const GroundSpacing radian = metresPerRadian(cosLatitude, kWgs84Radius, kWgs84Flattening);
  return {radian.x * unit / kWgs84Radius, radian.z * cosLatitude * unit / kWgs84Radius};
}

bool looksLikeDegrees(const GeoTransform& placement, const Region& whole) {
  constexpr double kLargestCell = 0.01;
  if (std::abs(placement.xPerColumn) >= kLargestCell || std::abs(placement.yPerRow) >= kLargestCell)
    return false;
  // A grid of points on whole degrees reaches half a cell further. Some count longitude from 0 to 360.
  const auto within = [](double value, double low, double high) {
    return value >= low - kLargestCell && value <= high + kLargestCell;
  };
  return within(placement.x0, -180, 360) &&
         within(placement.x0 + whole.columns * placement.xPerColumn, -180, 360) &&
         within(placement.y0, -90, 90) && within(placement.y0 + whole.rows * placement.yPerRow, -90, 90);
}

}  // namespace

GeoTransform settleGeoTransform(GeoTransform placement, const Region& whole, const std::string& name,
                                const Warn& warn) {
  constexpr double kRoundingSlope = 1e-6;
  if (std::abs(placement.yPerColumn) > kRoundingSlope * std::abs(placement.xPerColumn) ||
      std::abs(placement.xPerRow) > kRoundingSlope * std::abs(placement.yPerRow)) {
    warn(fmt::format(
        "{}: its grid is rotated, so the mesh's top row is not north; gdalwarp makes it north-up", name));
  }
  if (placement.coordinates == Coordinates::Unknown && looksLikeDegrees(placement, whole)) {
    warn(
        fmt::format("{}: it has no coordinate system, and its cells of {:g} are taken as degrees; if they "
                    "are not, set spacing",
                    name, std::abs(placement.xPerColumn)));
    placement.coordinates = Coordinates::Angles;
    placement.unit = std::numbers::pi / 180;
    placement.equatorRadius = kWgs84Radius;
    placement.flattening = kWgs84Flattening;
  }
  return placement;
}

GroundSpacing groundSpacing(const GeoTransform& placement, const Region& window, const std::string& name) {
  const double y = placement.y0 + (window.column + window.columns / 2.0) * placement.yPerColumn +
                   (window.row + window.rows / 2.0) * placement.yPerRow;
  GroundSpacing spacing{0, 0};
  if (std::isfinite(y * placement.unit)) {
    const GroundSpacing metres = metresPerUnit(placement, y, name);
    const auto length = [&](double east, double north) {
      return std::sqrt((east * metres.x) * (east * metres.x) + (north * metres.z) * (north * metres.z));
    };
    spacing = {length(placement.xPerColumn, placement.yPerColumn),
               length(placement.xPerRow, placement.yPerRow)};
  }
  if (!std::isnormal(spacing.x) || !std::isnormal(spacing.z)) {
    throw InputError("{}: its cells have no usable size; correct its georeferencing", name);
  }
  return spacing;
}

}  // namespace meshkiln
