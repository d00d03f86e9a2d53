#pragma once

#include <cstdint>

namespace meshkiln {

/// Where pixels lie, in GDAL's order: x = x0 + column * xPerColumn + row * xPerRow, and likewise y, which
/// runs north. (x0, y0) is the first pixel's outer corner, so its sample lies at column 0.5 and row 0.5.
struct GeoTransform {
  double x0 = 0, xPerColumn = 1, xPerRow = 0;
  double y0 = 0, yPerColumn = 0, yPerRow = 1;

  bool operator==(const GeoTransform&) const = default;
};

/// What the x and y of a GeoTransform measure: as much of a coordinate system as a spacing in metres needs.
struct CoordinateUnit {
  enum class Kind : std::uint8_t { Unknown, Length, Angle, WebMercator };

  Kind kind = Kind::Unknown;
  double size = 1;                 // In metres, or for an angle in radians.
  double equatorRadius = 6378137;  // Of the ellipsoid, which is WGS 84 unless the file names another.
  double flattening = 1 / 298.257223563;
};

/// A length on the map over the same length on the ground, along x and along y.
struct MapScale {
  double x = 1, y = 1;

  bool operator==(const MapScale&) const = default;
};

}  // namespace meshkiln
