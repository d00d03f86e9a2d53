#include "raster/gdal/files.hpp"

#include <gdal_pam.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "raster/gdal/archive.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/gdal/trimmed_text.hpp"

namespace meshkiln::gdal {
namespace {

std::string_view untrimmed(std::string_view name) {
  return name.substr(name.starts_with(kTrimmedPrefix) ? kTrimmedPrefix.size() : 0);
}

std::string_view remedyFor(const std::string& name) {
  if (hasEnding(name, {".hgt", ".hgt.zip", ".hgt.gz"})) {
    return "an SRTM tile must be whole and keep a name like N47E008.hgt";
  }
  if (hasEnding(name, {".asc", ".txt"})) {
    return "an Esri grid is plain text, starts with ncols and nrows, and has spaces between its numbers";
  }
  if (hasEnding(name, {".xyz", ".csv"})) {
    return "an XYZ grid is plain text: at most one line of column names, then x, y and z as plain "
           "numbers, evenly spaced and sorted by y and rising x; gdal_grid makes a grid of scattered points";
  }
  if (hasEnding(name, {".pgm", ".ppm"})) return "a PGM starts with P2 or P5";
  return "if it is whole, convert it to GeoTIFF or PNG, or for bare samples set heightmap.type";
}

DatasetPtr openFile(const std::string& name) {
  CPLErrorReset();
  if (DatasetPtr raster = tryToOpen(name)) return raster;
  const std::string cause = oneLine(CPLGetLastErrorMsg());
  if (cause.empty()) throw InputError("not a kind of heightmap that can be read; {}", remedyFor(name));
  throw InputError("cannot be opened ({}); {}", cause, remedyFor(name));
}

DatasetPtr openArchive(const std::string& folder) {
  const std::vector<std::string> rasters = firstRastersIn(folder);
  if (rasters.empty()) {
    throw InputError("the archive is damaged or holds no raster that can be read without unpacking it; {}",
                     remedyFor(folder));
  }
  if (rasters.size() > 1) {
    throw InputError("the archive holds several rasters, such as {} and {}; unpack it and name one",
                     rasters[0], rasters[1]);
  }
  return openFile(folder + '/' + rasters.front());
}

void visitMembers(GDALDataset& raster, const std::function<void(GDALDataset&)>& visit,
                  std::set<std::string>& seen) {
  visit(raster);
  if (driverOf(raster) != "VRT") return;
  for (const std::string& name : filesOf(raster)) {
    // The path is made canonical, or a mosaic that names itself as ./a.vrt would never end.
    std::error_code failed;
    const std::filesystem::path canonical = std::filesystem::weakly_canonical(name, failed);
    if (!seen.insert(failed ? name : canonical.string()).second) continue;
    // Some are side files or bare samples. One that should open and does not fails when it is read.
    const Messages ignored;
    if (const DatasetPtr member = tryToOpen(name)) visitMembers(*member, visit, seen);
  }
}

}  // namespace

void CloseDataset::operator()(GDALDataset* raster) const {
  // Side files (.aux.xml) are read, and must never be written.
  if (auto* annotated = dynamic_cast<GDALPamDataset*>(raster)) {
    annotated->SetPamFlags((annotated->GetPamFlags() | GPF_NOSAVE) & ~GPF_DIRTY);
  }
  GDALClose(raster);
}

std::vector<std::string> takeList(char** list) {
  std::vector<std::string> texts(list, list + CSLCount(list));
  CSLDestroy(list);
  return texts;
}

bool hasEnding(const std::string& name, std::initializer_list<std::string_view> endings) {
  const std::string lower = CPLString(name).tolower();
  return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); });
}

DatasetPtr tryToOpen(const std::string& name) {
  return DatasetPtr(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY));
}

DatasetPtr openRaster(const std::string& path) {
  if (hasEnding(path, {".zip"})) return openArchive("/vsizip/" + path);
  if (hasEnding(path, {".tar", ".tar.gz", ".tgz"})) return openArchive("/vsitar/" + path);
  return openFile(hasEnding(path, {".gz"}) ? "/vsigzip/" + path : path);
}

void forEachMember(GDALDataset& raster, const std::function<void(GDALDataset&)>& visit) {
  std::set<std::string> seen{raster.GetDescription()};
  visitMembers(raster, visit, seen);
}

std::vector<std::string> filesOf(GDALDataset& raster) {
  return takeList(raster.GetFileList());
}

bool isInArchive(std::string_view name) {
  name = untrimmed(name);
  return name.starts_with("/vsizip/") || name.starts_with("/vsigzip/") || name.starts_with("/vsitar/");
}

std::string fileOnDisk(const std::string& name) {
  std::string inner(untrimmed(name));
  while (isInArchive(inner)) inner.erase(0, inner.find('/', 1) + 1);
  std::error_code ignored;
  std::filesystem::path path = inner;
  while (path.has_relative_path() && !exists(path, ignored)) path = path.parent_path();
  return is_regular_file(path, ignored) ? path.string() : std::string();
}

std::uint64_t lengthOf(const std::string& name) {
  VSIStatBufL status;
  return VSIStatL(name.c_str(), &status) == 0 ? status.st_size : 0;
}

bool isPresent(const std::string& name) {
  VSIStatBufL status;
  return VSIStatL(name.c_str(), &status) == 0;
}

OpenFile openUnpacked(const std::string& name) {
  OpenFile file(VSIFOpenL(name.c_str(), "rb"), VSIFCloseL);
  if (!file) throw InputError("cannot read {}; check its permissions", name);
  return file;
}

std::string startOf(const std::string& name, std::size_t most) {
  std::string start(most, '\0');
  start.resize(VSIFReadL(start.data(), 1, most, openUnpacked(name).get()));
  return start;
}

bool hasOwnMask(GDALDataset& raster) {
  return (raster.GetRasterBand(1)->GetMaskFlags() & (GMF_ALL_VALID | GMF_NODATA | GMF_ALPHA)) == 0;
}

std::string_view driverOf(GDALDataset& raster) {
  return raster.GetDriverName();
}

}  // namespace meshkiln::gdal
