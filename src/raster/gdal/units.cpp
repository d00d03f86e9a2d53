#include "raster/gdal/units.hpp"

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "base/error.hpp"
#include "raster/gdal/dataset.hpp"
#include "raster/length_units.hpp"

namespace meshkiln::gdal {
namespace {

/// Some programs write a word where they mean no unit.
std::string unitOrNothing(const char* unit) {
  return unit == nullptr || EQUAL(unit, "unknown") || EQUAL(unit, "unspecified") ? "" : unit;
}

std::string bandUnit(GDALDataset& raster) {
  return unitOrNothing(raster.GetRasterBand(1)->GetUnitType());
}

/// By the attribute "positive" of the CF conventions, before which the HDF5 driver puts the variable's name.
bool saysDepth(GDALDataset& raster) {
  const auto isDown = [](const std::string& item) {
    return EQUAL(item.c_str(), "positive=down") || hasEnding(item, {"_positive=down"});
  };
  return std::ranges::any_of(takeList(CSLDuplicate(raster.GetRasterBand(1)->GetMetadata())), isDown) ||
         countsDepth(raster.GetSpatialRef());
}

/// GDAL reads the rest of an Arc/Info projection file, but not its line "Zunits FEET".
std::string arcInfoUnit(GDALDataset& raster) {
  for (const std::string& name : filesOf(raster)) {
    if (!hasEnding(name, {".prj", "prj.adf"})) continue;
    std::istringstream lines(startOf(name, 4096));
    for (std::string line; std::getline(lines, line);) {
      std::string key, unit;
      if (!(std::istringstream(line) >> key >> unit) || !EQUAL(key.c_str(), "Zunits")) continue;
      if (!EQUAL(unit.c_str(), "NO")) return CPLAtof(unit.c_str()) == 1 ? "m" : unit;
    }
  }
  return {};
}

std::string ownHeightUnit(GDALDataset& raster) {
  std::string unit = bandUnit(raster);
  if (unit.empty()) unit = heightUnitOf(raster.GetSpatialRef());
  return unit.empty() ? arcInfoUnit(raster) : unit;
}

bool isXAxis(GDALDataset& raster, const std::string& variable, const std::string& unit) {
  const auto says = [&](const char* attribute, const char* value) {
    return EQUAL(CSLFetchNameValueDef(raster.GetMetadata(), (variable + attribute).c_str(), ""), value);
  };
  const auto isNamed = [&](const char* name) { return EQUAL(variable.c_str(), name); };
  return std::ranges::any_of(std::array{"x", "lon", "longitude"}, isNamed) || says("#axis", "X") ||
         says("#standard_name", "longitude") || says("#standard_name", "projection_x_coordinate") ||
         hasEnding(unit, {"degrees_east", "degree_east", "degrees_e", "degree_e"});
}

/// GDAL keeps a variable's attributes as items such as "lon#units=degrees_east".
std::string ownGroundUnit(GDALDataset& raster) {
  // GDAL itself writes degrees for want of a coordinate system, whatever the numbers.
  if (raster.GetMetadataItem("NC_GLOBAL#GDAL") != nullptr) return {};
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
      std::array{"<ScaleRatio", "<Exponent", "<LUT", "<PixelFunctionType", "VERTICAL_SHIFT"},
      [text = std::string_view(xml)](const char* tag) { return text.find(tag) != std::string_view::npos; });
}

/// The two kinds of foot count as one, and a unit that is not known differs from none.
bool differ(const std::string& one, const std::string& other) {
  const auto first = metresIn(one), second = metresIn(other);
  return first && second && std::abs(*first / *second - 1) > 1e-4;
}

}  // namespace

std::string heightUnitOf(const OGRSpatialReference* system) {
  const char* name = nullptr;
  if (system != nullptr && system->IsVertical() != 0) system->GetTargetLinearUnits("VERT_CS", &name);
  return unitOrNothing(name);
}

bool countsDepth(const OGRSpatialReference* system) {
  OGRAxisOrientation direction = OAO_Other;
  if (system != nullptr && system->IsVertical() != 0) system->GetAxis("VERT_CS", 0, &direction);
  return direction == OAO_Down;
}

void Units::include(GDALDataset& member) {
  if (member.GetRasterCount() == 0 || hasEnding(member.GetDescription(), {".msk", ".ovr"})) return;
  if (ground_.empty()) ground_ = ownGroundUnit(member);
  if (!bandNamesUnit_) includeHeights(member);
  includeDirection(member);
}

void Units::includeDirection(GDALDataset& member) {
  const bool isDepth = saysDepth(member);
  if (&member == &raster_) rasterSaysDepth_ = isDepth;
  if (driverOf(member) != "VRT") (isDepth ? hasDepthMember_ : hasHeightMember_) = true;
  isComputed_ = isComputed_ || computes(member);
}

bool Units::areDepths() const {
  // A mosaic that computes may have negated its members already.
  if (rasterSaysDepth_ || isComputed_) return rasterSaysDepth_;
  if (hasDepthMember_ && hasHeightMember_)
    throw InputError(
        "some of its members hold depths and others heights; negate the depths with gdal_calc.py");
  return hasDepthMember_;
}

void Units::includeHeights(GDALDataset& member) {
  GDALRasterBand& band = *member.GetRasterBand(1);
  const std::string unit = ownHeightUnit(member);
  if (&member == &raster_) {
    rasterNamesUnit_ = !unit.empty();
    // gdalwarp may convert the heights and keep the band's old unit.
    const std::string ofSystem = heightUnitOf(member.GetSpatialRef());
    isAmbiguous_ = differ(unit, ofSystem);
    if (isAmbiguous_) heights_ = ofSystem;
    bandNamesUnit_ = !bandUnit(member).empty() && !isAmbiguous_;
  }
  isAmbiguous_ = isAmbiguous_ || computes(member) ||
                 band.GetScale() != raster_.GetRasterBand(1)->GetScale() || differ(unit, heights_);
  hasUnnamedMember_ = hasUnnamedMember_ || (unit.empty() && driverOf(member) != "VRT");
  // Of several, one that is not the metre.
  if (heights_.empty() || (!unit.empty() && metresIn(heights_) == 1)) heights_ = unit;
}

UnitSource Units::heightUnitSource() const {
  if (bandNamesUnit_) return UnitSource::Band;
  return isAmbiguous_ || (hasUnnamedMember_ && !rasterNamesUnit_) ? UnitSource::Ambiguous
                                                                  : UnitSource::Metadata;
}

}  // namespace meshkiln::gdal
