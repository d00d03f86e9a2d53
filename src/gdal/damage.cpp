#include "gdal/damage.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"
#include "gdal/esri_text.hpp"
#include "gdal/files.hpp"
#include "gdal/messages.hpp"
#include "gdal/xyz_text.hpp"
#include "heightmap/gdal_interface.hpp"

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

/// The first netCDF formats are uncompressed, and their library reads zeros past the end.
void checkClassicNetcdf(GDALDataset& raster, double samples) {
  std::string start(3, '\0');
  VSIFReadL(start.data(), 1, start.size(), openUnpacked(raster.GetDescription()).get());
  const int sampleBytes = GDALGetDataTypeSizeBytes(raster.GetRasterBand(1)->GetRasterDataType());
  if (start == "CDF") requireLength(raster.GetDescription(), samples * sampleBytes * raster.GetRasterCount());
}

/// A file ends with its last row or with its first, and a crop may hold neither.
void checkBothEnds(GDALDataset& raster) {
  const Messages messages;
  float sample = 0;
  for (const int row : {0, raster.GetRasterYSize() - 1}) {
    if (raster.RasterIO(GF_Read, raster.GetRasterXSize() - 1, row, 1, 1, &sample, 1, 1, GDT_Float32, 1,
                        nullptr, 0, 0, 0, nullptr) != CE_None) {
      throw InputError("{} is truncated or corrupt ({}); get a whole copy",
                       CPLGetFilename(raster.GetDescription()), messages.failure());
    }
  }
}

void checkUnpacking(const std::string& name) {
  const Messages messages;
  std::uint64_t length = 0;
  const OpenFile file = openUnpacked(name);
  std::string piece(std::size_t{1} << 16, '\0');
  while (const std::size_t count = VSIFReadL(piece.data(), 1, piece.size(), file.get())) length += count;
  if (!messages.failure().empty() || length != lengthOf(name)) {
    throw InputError("{} is truncated or corrupt in its archive; get a whole copy",
                     CPLGetFilename(name.c_str()));
  }
}

/// Inside a mosaic it is GDAL that reads an Esri grid, so it must find what a strict reading does.
void checkGdalAgrees(GDALDataset& raster, EsriText& text) {
  const int columns = raster.GetRasterXSize();
  std::vector<float> ours(columns);
  std::vector<float> theirs(columns);
  const auto agree = [](float one, float other) {
    return one == other || !(std::abs(one) < kBeyondAnyHeight || std::abs(other) < kBeyondAnyHeight);
  };
  GDALRasterBand& band = *raster.GetRasterBand(1);
  for (int row = 0; row < raster.GetRasterYSize(); ++row) {
    text.read(0, row, ours);
    const CPLErr outcome =
        band.RasterIO(GF_Read, 0, row, columns, 1, theirs.data(), columns, 1, GDT_Float32, 0, 0, nullptr);
    if (outcome != CE_None || !std::ranges::equal(ours, theirs, agree)) {
      throw InputError(
          "GDAL would misread row {} of {}; remove spaces from the start of header lines, and write voids as "
          "numbers",
          row, CPLGetFilename(raster.GetDescription()));
    }
    band.FlushBlock(0, row);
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
  } else if (driver == "netCDF") {
    checkClassicNetcdf(raster, samples);
  } else {
    checkBareSamples(raster);
  }
}

void checkContent(GDALDataset& raster, bool isInMosaic) {
  const std::string name = raster.GetDescription();
  if (isInArchive(name)) checkUnpacking(name);
  const std::string_view driver = driverOf(raster);
  if (driver == "AAIGrid") {
    EsriText text(name, raster.GetRasterXSize(), raster.GetRasterYSize());
    if (isInMosaic) checkGdalAgrees(raster, text);
    text.finish();
  } else if (driver == "XYZ") {
    checkXyzText(raster);
    checkBothEnds(raster);
  } else if (driver != "GTiff" && driver != "VRT" && raster.GetRasterCount() > 0) {
    checkBothEnds(raster);
  }
}

}  // namespace meshkiln::gdal
