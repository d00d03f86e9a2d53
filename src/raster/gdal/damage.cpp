#include "raster/gdal/damage.hpp"

#include <cpl_minixml.h>
#include <gdal_priv.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "raster/gdal/esri_text.hpp"
#include "raster/gdal/files.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/gdal/xyz_text.hpp"
#include "raster/gdal_interface.hpp"

namespace meshkiln::gdal {
namespace {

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

bool isFolder(const std::string& name) {
  VSIStatBufL status;
  return VSIStatL(name.c_str(), &status) == 0 && VSI_ISDIR(status.st_mode);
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

bool isXml(const std::string& name) {
  const Messages ignored;
  return CPLXMLTreeCloser(CPLParseXMLFile(name.c_str())) != nullptr;
}

}  // namespace

void checkComplaints(const Messages& messages) {
  // Without these tags of a TIFF or nodes of an Erdas file, GDAL goes on with no spacing or no voids.
  for (const std::string& text : messages.all()) {
    for (const char* sign : {"IO error during reading of \"Geo", "IO error during reading of \"GDAL"}) {
      if (text.find(sign) != std::string::npos) throw InputError("truncated ({}); get a whole copy", text);
    }
    if (text.starts_with("VSIFReadL(")) throw InputError("truncated or corrupt; get a whole copy");
  }
}

void checkSideFiles(GDALDataset& raster) {
  if (raster.GetRasterCount() == 0) return;
  const std::string name = raster.GetDescription();
  if (const std::string mask = name + ".msk"; isPresent(mask) && !hasOwnMask(raster)) {
    throw InputError("its mask {} is truncated or corrupt; get a whole copy, or remove it",
                     CPLGetFilename(mask.c_str()));
  }
  // Most hold only statistics, so the raster is still read.
  if (const std::string notes = name + ".aux.xml"; isPresent(notes) && !isXml(notes)) {
    CPLError(CE_Warning, CPLE_AppDefined, "%s is damaged, so any voids, units or coordinates in it are lost",
             CPLGetFilename(notes.c_str()));
  }
}

void checkContent(GDALDataset& raster, bool isInMosaic) {
  const std::string name = raster.GetDescription();
  const std::string_view driver = driverOf(raster);
  // A mosaic's members have their own turn.
  for (const std::string& file : driver == "VRT" ? std::vector{name} : filesOf(raster)) {
    if (isInArchive(file) && !isFolder(file)) checkUnpacking(file);
  }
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
