#include "gdal/placement.hpp"

#include <gdal.h>
#include <ogr_srs_api.h>

#include <array>
#include <string>

#include "gdal/files.hpp"
#include "gdal/messages.hpp"

namespace meshkiln::gdal {
namespace {

using Transform = std::array<double, 6>;
constexpr Transform kNoTransform{0, 1, 0, 0, 0, 1};

Transform transformOf(GDALDataset& raster) {
  Transform transform{};
  return GDALGetGeoTransform(&raster, transform.data()) == CE_None ? transform : kNoTransform;
}

/// It goes by half a dozen codes and names, which all come down to one formula.
bool isWebMercator(OGRSpatialReferenceH system) {
  const Messages ignored;
  char* text = nullptr;
  OSRExportToProj4(system, &text);
  const std::string formula = text == nullptr ? "" : text;
  VSIFree(text);
  const auto has = [&](const char* part) { return formula.find(part) != std::string::npos; };
  return has("+proj=webmerc ") || (has("+proj=merc ") && (has("+b=6378137 ") || has("+R=6378137 ")));
}

}  // namespace

bool isPlaced(GDALDataset& raster) {
  // Points have coordinates even where they happen to be those of a bare image.
  return transformOf(raster) != kNoTransform || driverOf(raster) == "XYZ";
}

Placement placementOf(GDALDataset& raster) {
  const auto [x0, xPerColumn, xPerRow, y0, yPerColumn, yPerRow] = transformOf(raster);
  Placement placement{x0, xPerColumn, xPerRow, y0, yPerColumn, yPerRow, Coordinates::Unknown, 1, 0, 0};
  OGRSpatialReferenceH system = GDALGetSpatialRef(&raster);
  if (system == nullptr) return placement;
  if (OSRIsGeographic(system) != 0) {
    const double inverseFlattening = OSRGetInvFlattening(system, nullptr);
    placement.coordinates = Coordinates::Angles;
    placement.unit = OSRGetAngularUnits(system, nullptr);
    placement.equatorRadius = OSRGetSemiMajor(system, nullptr);
    placement.flattening = inverseFlattening == 0 ? 0 : 1 / inverseFlattening;
    return placement;
  }
  placement.unit = OSRGetLinearUnits(system, nullptr);
  if (OSRIsProjected(system) != 0 || placement.unit != 1) {
    placement.coordinates = isWebMercator(system) ? Coordinates::WebMercator : Coordinates::Lengths;
  }
  return placement;
}

}  // namespace meshkiln::gdal
