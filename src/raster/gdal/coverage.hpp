#pragma once

#include <span>
#include <vector>

#include "raster/gdal_interface.hpp"

class GDALDataset;

namespace meshkiln::gdal {

/// Where the members of a VRT lie. Unless it has a nodata value, GDAL fills the rest with zeros.
class Coverage {
 public:
  /// In the VRT's pixels. A later patch hides the earlier ones.
  struct Patch {
    double left, top, right, bottom;
    bool isGap = false;
  };

  explicit Coverage(GDALDataset& raster);

  /// False for any raster that is not made of members.
  bool mayHaveGaps() const { return !patches_.empty(); }

  /// Puts NaN in the first channel of each pixel that no member covers.
  void markGaps(const Window& window, int channels, std::span<float> values) const;

 private:
  std::vector<Patch> patches_;
};

}  // namespace meshkiln::gdal
