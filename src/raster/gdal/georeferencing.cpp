#include "raster/gdal/georeferencing.hpp"

#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "raster/gdal/dataset.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/length_units.hpp"

namespace meshkiln::gdal {
namespace {

using Kind = CoordinateUnit::Kind;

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
  const auto fits = [](double start, double step, int count, double limit) {
    return std::max(std::abs(start + step / 2), std::abs(start + step * (count - 0.5))) <= limit + 1e-3;
  };
  return fits(grid.x0, grid.xPerColumn, raster.GetRasterXSize(), 360) &&
         fits(grid.y0, grid.yPerRow, raster.GetRasterYSize(), 90);
}

/// For a grid with no coordinate system. A copy that was given other coordinates may still carry the unit.
CoordinateUnit unitOfAxis(GDALDataset& raster, const GeoTransform& grid, const std::string& unit) {
  if (STARTS_WITH_CI(unit.c_str(), "degree") && fitsTheGlobe(grid, raster))
    return {Kind::Angle, std::numbers::pi / 180};
  const auto metres = metresIn(unit);
  if (!metres) return {};
  if (*metres != 1 && driverOf(raster) != "netCDF") {
    CPLError(
        CE_Warning, CPLE_AppDefined,
        "its coordinates are taken in \"%s\", like those of its netCDF source; if they are not, set spacing",
        unit.c_str());
  }
  return {Kind::Length, *metres};
}

}  // namespace

std::optional<GeoTransform> transformOf(GDALDataset& raster) {
  std::array<double, 6> terms{};
  if (GDALGetGeoTransform(&raster, terms.data()) != CE_None) return std::nullopt;
  const GeoTransform grid{terms[0], terms[1], terms[2], terms[3], terms[4], terms[5]};
  // Points have coordinates even where they happen to be those of a bare image.
  if (grid == GeoTransform() && driverOf(raster) != "XYZ") return std::nullopt;
  return grid;
}

std::string crsOf(GDALDataset& raster) {
  OGRSpatialReferenceH system = GDALGetSpatialRef(&raster);
  if (system == nullptr) return {};
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2_2019", nullptr};
  char* text = nullptr;
  OSRExportToWktEx(system, &text, kOptions.data());
  std::string wkt = text == nullptr ? "" : text;
  VSIFree(text);
  return wkt;
}

CoordinateUnit coordinateUnitOf(GDALDataset& raster, const GeoTransform& grid, const std::string& axisUnit) {
  OGRSpatialReferenceH system = GDALGetSpatialRef(&raster);
  if (system == nullptr) return unitOfAxis(raster, grid, axisUnit);
  if (OSRIsGeographic(system) != 0) {
    const double inverseFlattening = OSRGetInvFlattening(system, nullptr);
    return {Kind::Angle, OSRGetAngularUnits(system, nullptr), OSRGetSemiMajor(system, nullptr),
            inverseFlattening == 0 ? 0 : 1 / inverseFlattening};
  }
  const double metres = OSRGetLinearUnits(system, nullptr);
  if (OSRIsProjected(system) == 0 && metres == 1) return {};
  return {isWebMercator(system) ? Kind::WebMercator : Kind::Length, metres};
}

}  // namespace meshkiln::gdal
