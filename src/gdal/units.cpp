#include "gdal/units.hpp"

#include <fmt/core.h>
#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <utility>

#include "gdal/files.hpp"
#include "heightmap/length_units.hpp"

namespace meshkiln::gdal {
namespace {

std::string verticalSystemUnit(GDALDataset& raster) {
  const OGRSpatialReference* const system = raster.GetSpatialRef();
  const char* name = nullptr;
  if (system != nullptr && system->IsVertical() != 0) system->GetTargetLinearUnits("VERT_CS", &name);
  return name == nullptr ? "" : name;
}

/// GDAL reads the rest of an Arc/Info projection file, but not its line "Zunits FEET".
std::string arcInfoUnit(GDALDataset& raster) {
  for (const std::string& name : filesOf(raster)) {
    if (!hasEnding(name, {".prj", "prj.adf"})) continue;
    std::istringstream words(startOf(name, 4096));
    for (std::string word; words >> word;) {
      if (EQUAL(word.c_str(), "Zunits") && words >> word && !EQUAL(word.c_str(), "NO")) return word;
    }
  }
  return {};
}

std::string ownHeightUnit(GDALDataset& raster) {
  std::string unit = raster.GetRasterBand(1)->GetUnitType();
  if (unit.empty()) unit = verticalSystemUnit(raster);
  return unit.empty() ? arcInfoUnit(raster) : unit;
}

bool isXAxis(GDALDataset& raster, const std::string& variable, const std::string& unit) {
  const auto says = [&](const char* attribute, const char* value) {
    return EQUAL(CSLFetchNameValueDef(raster.GetMetadata(), (variable + attribute).c_str(), ""), value);
  };
  return EQUAL(variable.c_str(), "x") || says("#axis", "X") || says("#standard_name", "longitude") ||
         says("#standard_name", "projection_x_coordinate") ||
         hasEnding(unit, {"degrees_east", "degree_east", "degrees_e", "degree_e"});
}

/// GDAL keeps a variable's attributes as items such as "lon#units=degrees_east".
std::string ownGroundUnit(GDALDataset& raster) {
  constexpr std::string_view kKey = "#units=";
  for (const std::string& item : takeList(CSLDuplicate(raster.GetMetadata()))) {
    const std::size_t key = item.find(kKey);
    if (key == std::string::npos) continue;
    std::string unit = item.substr(key + kKey.size());
    if (isXAxis(raster, item.substr(0, key), unit)) return unit;
  }
  return {};
}

/// Whether it is a VRT that does more to its members' numbers than to pass them on.
bool computes(GDALDataset& raster) {
  if (driverOf(raster) != "VRT") return false;
  const char* const xml = CSLGetField(raster.GetMetadata("xml:VRT"), 0);
  return std::ranges::any_of(
      std::array{"<ScaleRatio", "<Exponent", "<LUT", "<PixelFunctionType"},
      [text = std::string_view(xml)](const char* tag) { return text.find(tag) != std::string_view::npos; });
}

}  // namespace

void Units::include(GDALDataset& raster) {
  if (raster.GetRasterCount() == 0) return;
  if (ground_.empty()) ground_ = ownGroundUnit(raster);
  if (!heightsAreSettled_) includeHeightUnit(raster);
  isFirst_ = false;
}

void Units::includeHeightUnit(GDALDataset& raster) {
  const std::string unit = ownHeightUnit(raster);
  if (unit.empty()) {
    // What lies below it no longer tells the unit.
    heightsAreSettled_ = computes(raster);
  } else if (heights_.empty()) {
    heights_ = unit;
    heightsAreSettled_ = isFirst_;
  } else if (metresIn(unit) != metresIn(heights_)) {
    clash_ = fmt::format(R"("{}" and "{}")", std::exchange(heights_, ""), unit);
    heightsAreSettled_ = true;
  }
}

void Units::warnOfClash() const {
  if (clash_.empty()) return;
  CPLError(CE_Warning, CPLE_AppDefined,
           "its members give heights in both %s, and neither is applied; convert them to one unit",
           clash_.c_str());
}

}  // namespace meshkiln::gdal
