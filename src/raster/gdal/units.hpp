#pragma once

#include <string>

#include "raster/gdal_interface.hpp"

class GDALDataset;
class OGRSpatialReference;

namespace meshkiln::gdal {

/// The unit of a system's vertical part; empty if it has none, or is null.
std::string heightUnitOf(const OGRSpatialReference* system);

/// Whether a system has a vertical axis that points down.
bool countsDepth(const OGRSpatialReference* system);

/// The units that a raster names, as it spells them, or else its members do: gdalbuildvrt copies none.
class Units {
 public:
  explicit Units(GDALDataset& raster) : raster_(raster) {}

  /// The raster itself first, then each of its members.
  void include(GDALDataset& member);

  /// From the band, the vertical coordinate system or an Arc/Info projection file. May be empty.
  const std::string& ofHeights() const { return heights_; }
  UnitSource heightUnitSource() const;
  /// Whether the values count downwards. Throws an InputError if only some of the members do.
  bool areDepths() const;
  /// From the x axis of a netCDF file, or of a copy of one. May be empty.
  const std::string& ofGround() const { return ground_; }

 private:
  void includeHeights(GDALDataset& member);
  void includeDirection(GDALDataset& member);

  GDALDataset& raster_;
  std::string heights_;
  std::string ground_;
  bool bandNamesUnit_ = false;
  bool rasterNamesUnit_ = false;
  bool hasUnnamedMember_ = false;
  bool isAmbiguous_ = false;
  bool rasterSaysDepth_ = false;
  bool hasDepthMember_ = false;
  bool hasHeightMember_ = false;
  bool isComputed_ = false;
};

}  // namespace meshkiln::gdal
