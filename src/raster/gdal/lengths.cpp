#include "raster/gdal/lengths.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/error.hpp"
#include "raster/gdal/files.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/gdal/netcdf_header.hpp"

namespace meshkiln::gdal {
namespace {

std::uint64_t tiffNumber(GDALRasterBand& band, std::string_view item, int x, int y) {
  const char* const text = band.GetMetadataItem(fmt::format("BLOCK_{}_{}_{}", item, x, y).c_str(), "TIFF");
  return text == nullptr ? 0 : std::strtoull(text, nullptr, 10);
}

/// Where the last of a band's tiles or strips ends. A huge table is followed from its end only.
std::uint64_t endOfTiffBlocks(GDALRasterBand& band) {
  constexpr int kMaxBlocks = 1 << 16;
  int blockColumns = 1;
  int blockRows = 1;
  band.GetBlockSize(&blockColumns, &blockRows);
  const Messages ignored;
  std::uint64_t end = 0;
  int blocks = 0;
  for (int y = (band.GetYSize() - 1) / blockRows; y >= 0; --y) {
    for (int x = (band.GetXSize() - 1) / blockColumns; x >= 0; --x) {
      end = std::max(end, tiffNumber(band, "OFFSET", x, y) + tiffNumber(band, "SIZE", x, y));
      if (++blocks == kMaxBlocks) return end;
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

/// The last two bits of the cell type, a 16-bit number of either byte order, give a sample's size.
double pcrasterLength(const std::string& name, double samples) {
  constexpr std::size_t kHeaderBytes = 256, kCellType = 66;
  const std::string header = startOf(name, kHeaderBytes);
  if (header.size() < kHeaderBytes) return kHeaderBytes;
  return kHeaderBytes + std::ldexp(samples, (header[kCellType] | header[kCellType + 1]) & 3);
}

/// Two fields give the first block of the untiled samples, from 1, and the number of blocks. The file's own
/// length is stated too, but sound files with tiles fall short of it.
double pcidskLength(const std::string& name) {
  constexpr std::size_t kBlockBytes = 512, kFirstField = 304, kFieldBytes = 16;
  const std::string header = startOf(name, kBlockBytes);
  if (header.size() < kBlockBytes) return kBlockBytes;
  const auto field = [&](std::size_t index) {
    return CPLAtof(header.substr(kFirstField + index * kFieldBytes, kFieldBytes).c_str());
  };
  return (field(0) - 1 + field(1)) * kBlockBytes;
}

/// GDAL hides the size of a stored sample. It misses only a cut in the last row, so the length tells the
/// size.
void checkIlwis(const std::string& name, double samples) {
  const std::string data = CPLResetExtension(name.c_str(), "mp#");
  requireLength(data, std::round(static_cast<double>(lengthOf(data)) / samples) * samples);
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
    requireLength(name, classicNetcdfLength(name));
  } else if (driver == "PCRaster") {
    requireLength(name, pcrasterLength(name, samples));
  } else if (driver == "PCIDSK") {
    requireLength(name, pcidskLength(name));
  } else if (driver == "ILWIS") {
    checkIlwis(name, samples);
  } else {
    checkBareSamples(raster);
  }
}

}  // namespace meshkiln::gdal
