#include "raster/ground_spacing.hpp"

#include <cmath>
#include <numbers>

#include "base/portable_math.hpp"

namespace meshkiln {
namespace {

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
GroundSpacing metresPerUnit(const CoordinateUnit& coordinates, double y, const std::string& name) {
  const double unit = coordinates.size;
  if (coordinates.kind == CoordinateUnit::Kind::Angle) {
    if (std::abs(y * unit) >= std::numbers::pi / 2) {
      throw InputError("{}: its centre is at latitude {:g}, beyond the pole; correct its coordinate system",
                       name, y);
    }
    const GroundSpacing radian =
        metresPerRadian(cosine(y * unit), coordinates.equatorRadius, coordinates.flattening);
    return {radian.x * unit, radian.z * unit};
  }
  if (coordinates.kind != CoordinateUnit::Kind::WebMercator) return {unit, unit};
  constexpr CoordinateUnit kWgs84;
  // On Mercator's map, the cosine of the latitude is 1 / cosh(y / R).
  const double growth = y == 0 ? 1 : portablePow(std::numbers::e, std::abs(y * unit) / kWgs84.equatorRadius);
  const double cosLatitude = 2 / (growth + 1 / growth);
  const GroundSpacing radian = metresPerRadian(cosLatitude, kWgs84.equatorRadius, kWgs84.flattening);
  return {radian.x * unit / kWgs84.equatorRadius, radian.z * cosLatitude * unit / kWgs84.equatorRadius};
}

}  // namespace

bool looksLikeDegrees(const GeoTransform& grid, int columns, int rows) {
  constexpr double kLargestCell = 0.01;
  if (std::abs(grid.xPerColumn) >= kLargestCell || std::abs(grid.yPerRow) >= kLargestCell) return false;
  // A grid of points on whole degrees reaches half a cell further. Some count longitude from 0 to 360.
  const auto within = [](double value, double low, double high) {
    return value >= low - kLargestCell && value <= high + kLargestCell;
  };
  return within(grid.x0, -180, 360) && within(grid.x0 + columns * grid.xPerColumn, -180, 360) &&
         within(grid.y0, -90, 90) && within(grid.y0 + rows * grid.yPerRow, -90, 90);
}

GroundSpacing groundSpacing(const GeoTransform& grid, const CoordinateUnit& unit, const Region& window,
                            const std::string& name) {
  const double y = grid.y0 + (window.column + window.columns / 2.0) * grid.yPerColumn +
                   (window.row + window.rows / 2.0) * grid.yPerRow;
  GroundSpacing spacing{0, 0};
  if (std::isfinite(y * unit.size)) {
    const GroundSpacing metres = metresPerUnit(unit, y, name);
    const auto length = [&](double east, double north) {
      return std::sqrt((east * metres.x) * (east * metres.x) + (north * metres.z) * (north * metres.z));
    };
    spacing = {length(grid.xPerColumn, grid.yPerColumn), length(grid.xPerRow, grid.yPerRow)};
  }
  if (!std::isnormal(spacing.x) || !std::isnormal(spacing.z)) {
    throw InputError("{}: its cells have no usable size; correct its georeferencing", name);
  }
  return spacing;
}

}  // namespace meshkiln
