#include "raster/gdal/damage.hpp"

#include <cpl_minixml.h>
#include <gdal_priv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "base/error.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/gdal/table_driver.hpp"
#include "raster/gdal/text_grid.hpp"
#include "raster/gdal_interface.hpp"

namespace meshkiln::gdal {
namespace {

/// A file ends with its last row or with its first, and a crop may hold neither.
void readBothEnds(GDALDataset& raster) {
  const Messages messages;
  float sample = 0;
  for (const int row : {0, raster.GetRasterYSize() - 1}) {
    const CPLErr outcome = raster.GetRasterBand(1)->RasterIO(GF_Read, raster.GetRasterXSize() - 1, row, 1, 1,
                                                             &sample, 1, 1, GDT_Float32, 0, 0, nullptr);
    if (outcome != CE_None || !messages.failure().empty()) failAsDamaged(messages);
  }
}

/// A checksum is compared only at the end of the file.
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

/// Inside a mosaic it is GDAL that reads a text grid, so it must find what a strict reading does.
void checkGdalAgrees(GDALDataset& raster, TextGrid& text) {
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

/// The netCDF library opens files by itself, reads zeros past the end of one in its classic formats, and does
/// not tell where a variable lies. So this walks the header, as Unidata's "NetCDF File Format Specifications"
/// lay it out for CDF-1, CDF-2 and CDF-5, to where the samples end. 0 for any other file.
double classicNetcdfLength(const std::string& name) {
  const OpenFile file = openUnpacked(name);
  const auto number = [&](std::size_t bytes, std::uint64_t limit = UINT64_MAX) {
    std::array<std::uint8_t, 8> digits{};
    const bool isWhole = VSIFReadL(digits.data(), 1, bytes, file.get()) == bytes;
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes; ++index) value = value << 8 | digits[index];
    if (!isWhole || value > limit)
      throw InputError("its netCDF header is truncated or corrupt; get a whole copy");
    return value;
  };
  if (number(3) != ('C' << 16 | 'D' << 8 | 'F')) return 0;
  const std::uint64_t version = number(1);
  const std::size_t countBytes = version == 5 ? 8 : 4;
  const auto count = [&] { return number(countBytes, std::uint64_t{1} << 40); };
  const auto skipPadded = [&](std::uint64_t bytes) {
    VSIFSeekL(file.get(), VSIFTellL(file.get()) + (bytes + 3) / 4 * 4, SEEK_SET);
  };
  const auto typeBytes = [&] { return std::array{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8}[number(4, 11)]; };
  // A list is a tag, a count, and items that each start with a name.
  const auto forEachItem = [&](const auto& readRest) {
    number(4);
    for (std::uint64_t left = count(); left > 0; --left) {
      skipPadded(count());
      readRest();
    }
  };
  const auto skipAttribute = [&] {
    const int bytes = typeBytes();
    skipPadded(count() * bytes);
  };

  std::uint64_t records = number(countBytes);
  if (records >> (8 * countBytes - 1) != 0) records = 0;  // A writer that streams leaves the count open.
  std::vector<double> dimensions;                         // That of the records has length 0.
  forEachItem([&] { dimensions.push_back(static_cast<double>(count())); });
  forEachItem(skipAttribute);
  double fixedEnd = 0, firstRecordEnd = 0, recordBytes = 0;
  forEachItem([&] {
    double bytes = 1;
    bool hasRecords = false;
    for (std::uint64_t left = count(); left > 0; --left) {
      const double length = dimensions.at(count());
      hasRecords = hasRecords || length == 0;
      bytes *= std::max(length, 1.0);
    }
    forEachItem(skipAttribute);
    bytes *= typeBytes();
    number(countBytes);  // The size again, but padded, and capped at 4 GiB.
    double& end = hasRecords ? firstRecordEnd : fixedEnd;
    end = std::max(end, static_cast<double>(number(version == 1 ? 4 : 8)) + bytes);
    if (hasRecords) recordBytes += bytes;
  });
  return records == 0 ? fixedEnd
                      : std::max(fixedEnd, firstRecordEnd + static_cast<double>(records - 1) * recordBytes);
}

void requireLength(const std::string& name, double bytes) {
  const std::uint64_t length = lengthOf(name);
  if (static_cast<double>(length) >= bytes) return;
  throw InputError("truncated: {} has {} bytes where at least {:.0f} are needed; get a whole copy",
                   CPLGetFilename(name.c_str()), length, bytes);
}

/// Two sound kinds of image come out of GDAL as 16-bit numbers that are not their heights.
void refuseMisreadImage(GDALDataset& raster) {
  const std::string_view driver = driverOf(raster);
  if ((driver != "PNG" && driver != "TGA") || raster.GetRasterBand(1)->GetRasterDataType() != GDT_UInt16)
    return;
  constexpr std::size_t kPngInterlace = 28, kTgaAlphaBits = 17;
  std::string header = startOf(raster.GetDescription(), kPngInterlace + 1);
  header.resize(kPngInterlace + 1);
  const char* const name = CPLGetFilename(raster.GetDescription());
  if (driver == "PNG" && header[kPngInterlace] != 0) {
    throw InputError(
        "some versions of GDAL swap the bytes of an interlaced 16-bit PNG such as {}; name that file itself, "
        "or save it without interlacing",
        name);
  }
  if (driver == "TGA" && (header[kTgaAlphaBits] & 15) == 8)
    throw InputError("GDAL would read the alpha of {} as part of its grey; save it as a PNG", name);
}

bool isXml(const std::string& name) {
  const Messages ignored;
  return CPLXMLTreeCloser(CPLParseXMLFile(name.c_str())) != nullptr;
}

}  // namespace

void failAsDamaged(const Messages& messages) {
  if (messages.isUnknownFormat()) throw InputError("{}", messages.failure());
  throw InputError("truncated, corrupt or incomplete ({}); get a whole, local copy",
                   messages.failure().empty() ? "GDAL gives no reason" : messages.failure());
}

void checkMetadataWasRead(const Messages& messages) {
  for (const std::string& text : messages.all()) {
    for (const char* sign :
         {"IO error during reading of \"Geo", "IO error during reading of \"GDAL", "VSIFReadL("}) {
      if (text.find(sign) != std::string::npos) throw InputError("truncated ({}); get a whole copy", text);
    }
  }
}

void checkSideFiles(GDALDataset& raster) {
  if (raster.GetRasterCount() == 0) return;
  const std::string name = raster.GetDescription();
  if (const std::string mask = name + ".msk"; isPresent(mask) && !hasOwnMask(raster)) {
    throw InputError("its mask {} is truncated or corrupt; get a whole copy, or remove it",
                     CPLGetFilename(mask.c_str()));
  }
  if (const std::string notes = name + ".aux.xml"; isPresent(notes) && !isXml(notes)) {
    throw InputError(
        "{} is damaged, and may hold its voids, units or coordinates; get a whole copy, or remove it",
        CPLGetFilename(notes.c_str()));
  }
}

void checkContent(GDALDataset& raster, bool isInMosaic, bool isCropped) {
  const std::string name = raster.GetDescription();
  const std::string_view driver = driverOf(raster);
  // A mosaic's members have their own turn.
  for (const std::string& file : driver == "VRT" ? std::vector{name} : filesOf(raster)) {
    if (isInArchive(file)) checkUnpacking(file);
  }
  if (driver == "VRT" || raster.GetRasterCount() == 0) return;
  if (TextGrid::reads(raster)) {
    TextGrid text(raster);
    if (isInMosaic) checkGdalAgrees(raster, text);
    text.finish();
    return;
  }
  if (driver == kTableDriver) {  // Opening it has read it all.
    if (isInMosaic) checkTableInMosaic(raster);
    return;
  }
  refuseMisreadImage(raster);
  if (driver == "netCDF") requireLength(name, classicNetcdfLength(name));
  // SRTM has no header, and GDAL takes half a tile for a whole one of bytes.
  if (driver == "SRTMHGT" && raster.GetRasterBand(1)->GetRasterDataType() == GDT_Byte) {
    requireLength(name, 2.0 * raster.GetRasterXSize() * raster.GetRasterYSize());
  }
  if (isCropped) readBothEnds(raster);
}

}  // namespace meshkiln::gdal
