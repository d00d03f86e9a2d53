#include "raster/gdal/placement.hpp"

#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "raster/gdal/files.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/length_units.hpp"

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

bool fitsTheGlobe(const GeoTransform& grid, GDALDataset& raster) {
  const auto fits = [](double start, double step, int count, double most) {
    return std::max(std::abs(start + step / 2), std::abs(start + step * (count - 0.5))) <= most + 1e-3;
  };
  return fits(grid.x0, grid.xPerColumn, raster.GetRasterXSize(), 360) &&
         fits(grid.y0, grid.yPerRow, raster.GetRasterYSize(), 90);
}

/// For a grid with no coordinate system. A copy that was given other coordinates may still carry the unit.
GeoTransform inUnit(GeoTransform placement, const std::string& unit, GDALDataset& raster) {
  if (STARTS_WITH_CI(unit.c_str(), "degree") && fitsTheGlobe(placement, raster)) {
    placement.coordinates = Coordinates::Angles;
    placement.unit = std::numbers::pi / 180;
    placement.equatorRadius = SRS_WGS84_SEMIMAJOR;
    placement.flattening = 1 / SRS_WGS84_INVFLATTENING;
  } else if (const auto metres = metresIn(unit)) {
    placement.coordinates = Coordinates::Lengths;
    placement.unit = *metres;
    if (*metres != 1 && driverOf(raster) != "netCDF") {
      CPLError(CE_Warning, CPLE_AppDefined,
               "its coordinates are taken in \"%s\", like those of its netCDF source; if they are not, set "
               "spacing",
               unit.c_str());
    }
  }
  return placement;
}

}  // namespace

bool isPlaced(GDALDataset& raster) {
  // Points have coordinates even where they happen to be those of a bare image.
  return transformOf(raster) != kNoTransform || driverOf(raster) == "XYZ";
}

GeoTransform placementOf(GDALDataset& raster, const std::string& groundUnit) {
  const auto [x0, xPerColumn, xPerRow, y0, yPerColumn, yPerRow] = transformOf(raster);
  GeoTransform placement{x0, xPerColumn, xPerRow, y0, yPerColumn, yPerRow, Coordinates::Unknown, 1, 0, 0};
  OGRSpatialReferenceH system = GDALGetSpatialRef(&raster);
  if (system == nullptr) return inUnit(placement, groundUnit, raster);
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
