#pragma once

#include <string>

class GDALDataset;

namespace meshkiln::gdal {

/// The units that a raster names, as it spells them, or else its members do: gdalbuildvrt copies none.
class Units {
 public:
  /// The raster first, then each of its members.
  void include(GDALDataset& raster);
  void warnOfClash() const;

  /// From the band, the vertical coordinate system or an Arc/Info projection file. May be empty.
  const std::string& ofHeights() const { return heights_; }
  /// From the x axis of a netCDF file, or of a copy of one. May be empty.
  const std::string& ofGround() const { return ground_; }

 private:
  void includeHeightUnit(GDALDataset& raster);

  std::string heights_;
  std::string ground_;
  std::string clash_;  // Two height units of members that disagree.
  bool isFirst_ = true;
  bool heightsAreSettled_ = false;
};

}  // namespace meshkiln::gdal
