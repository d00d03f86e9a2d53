#include "gdal/damage.hpp"

#include <gdal_priv.h>

#include <cstdlib>

#include "base/error.hpp"
#include "gdal/esri_check.hpp"
#include "gdal/files.hpp"
#include "gdal/messages.hpp"

namespace meshkiln::gdal {
namespace {

std::uint64_t tiffNumber(GDALRasterBand& band, std::string_view item, int x, int y) {
  const char* const text = band.GetMetadataItem(fmt::format("BLOCK_{}_{}_{}", item, x, y).c_str(), "TIFF");
  return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

/// Where the last of a band's tiles or strips ends. A huge table is followed from its end only.
std::uint64_t endOfTiffBlocks(GDALRasterBand& band) {
  constexpr int kMostBlocks = 1 << 16;
  int blockColumns = 1;
  int blockRows = 1;
  band.GetBlockSize(&blockColumns, &blockRows);
  const Messages ignored;
  std::uint64_t end = 0;
  int blocks = 0;
  for (int y = (band.GetYSize() - 1) / blockRows; y >= 0; --y) {
    for (int x = (band.GetXSize() - 1) / blockColumns; x >= 0; --x) {
      end = std::max(end, tiffNumber(band, "OFFSET", x, y) + tiffNumber(band, "SIZE", x, y));
      if (++blocks == kMostBlocks) return end;
    }
  }
  return end;
}

void requireLength(const std::string& name, double least) {
  const std::uint64_t length = lengthOf(name);
  if (static_cast<double>(length) >= least) return;
  throw InputError("truncated: {} has {} bytes where at least {:.0f} are needed; get a whole copy",
                   CPLGetFilename(name.c_str()), length, least);
}

void checkBareSamples(GDALDataset& raster) {
  GDALDataset::RawBinaryLayout layout;
  if (!raster.GetRawBinaryLayout(layout) || layout.osRawFilename.empty()) return;
  const auto reach = [](GIntBig step, int count) {
    return std::max(0.0, static_cast<double>(step) * (count - 1));
  };
  requireLength(layout.osRawFilename, static_cast<double>(layout.nImageOffset) +
                                          reach(layout.nLineOffset, raster.GetRasterYSize()) +
                                          reach(layout.nPixelOffset, raster.GetRasterXSize()) +
                                          GDALGetDataTypeSizeBytes(layout.eDataType));
}

void checkUnpacking(const std::string& name) {
  const Messages messages;
  std::uint64_t length = 0;
  readUnpacked(name, [&](std::string_view piece) { length += piece.size(); });
  if (!messages.failure().empty() || length != lengthOf(name)) {
    throw InputError("{} is truncated or corrupt in its archive; get a whole copy",
                     CPLGetFilename(name.c_str()));
  }
}

}  // namespace

void checkLength(GDALDataset& raster) {
  if (raster.GetRasterCount() == 0) return;
  const std::string name = raster.GetDescription();
  const std::string_view driver = driverOf(raster);
  const double samples = static_cast<double>(raster.GetRasterXSize()) * raster.GetRasterYSize();
  if (driver == "GTiff") {
    GDALRasterBand& lastBand = *raster.GetRasterBand(raster.GetRasterCount());
    requireLength(name, static_cast<double>(endOfTiffBlocks(lastBand)));
  } else if (driver == "AAIGrid") {
    requireLength(name, 2 * samples);
  } else if (driver == "SRTMHGT") {
    // GDAL takes half a tile for a tile of bytes. It unpacks a .hgt.zip without changing the name.
    if (!EQUAL(CPLGetExtension(name.c_str()), "zip")) requireLength(name, 2 * samples);
  } else {
    checkBareSamples(raster);
  }
}

void checkContent(GDALDataset& raster) {
  const std::string name = raster.GetDescription();
  if (isInArchive(name)) checkUnpacking(name);
  if (driverOf(raster) == "AAIGrid") checkEsriGrid(name, raster.GetRasterXSize(), raster.GetRasterYSize());
}

}  // namespace meshkiln::gdal
