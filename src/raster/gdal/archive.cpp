#include "raster/gdal/archive.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "raster/gdal/files.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/gdal/placement.hpp"

namespace meshkiln::gdal {
namespace {

/// Pictures that come with a download as previews, and the side files that GDAL could open by themselves.
bool isCompanion(const std::string& name) {
  return name.starts_with("__MACOSX/") ||
         hasEnding(name, {"/", ".aux", ".gif", ".jpeg", ".jpg", ".msk", ".num", ".ovr", ".rrd", ".swb"});
}

/// A file that GDAL opens as a raster.
struct Candidate {
  std::string path;
  std::set<std::string> files;
  bool isPlaced = false;
  double misfit = 0;  // How far its length is from that of its bare samples.
};

std::optional<Candidate> candidateAt(const std::string& path) {
  const Messages ignored;
  const DatasetPtr raster = tryToOpen(path);
  if (!raster) return std::nullopt;
  double pixelBytes = 0;
  for (GDALRasterBand* band : raster->GetBands())
    pixelBytes += GDALGetDataTypeSizeBytes(band->GetRasterDataType());
  const double bytes = pixelBytes * raster->GetRasterXSize() * raster->GetRasterYSize();
  const std::vector<std::string> files = filesOf(*raster);
  return Candidate{path,
                   {files.begin(), files.end()},

                   isPlaced(*raster),
                   std::abs(static_cast<double>(lengthOf(path)) - bytes)};
}

bool isPartOf(const Candidate& part, const Candidate& whole) {
  const bool isListed = whole.files.contains(part.path), lists = part.files.contains(whole.path);
  if (isListed && lists) return whole.path < part.path;  // Either opens the same raster.
  if (isListed || lists) return isListed;
  if (whole.isPlaced && !part.isPlaced && hasEnding(part.path, {".png"})) return true;  // A preview.
  // Beside `a.hdr`, GDAL takes any `a.*` for the samples. The one of the right length is.
  const auto isSharedHeader = [&](const std::string& file) {
    return hasEnding(file, {".hdr"}) && whole.files.contains(file);
  };
  return whole.misfit < part.misfit && std::ranges::any_of(part.files, isSharedHeader);
}

}  // namespace

std::vector<std::string> firstRastersIn(const std::string& folder) {
  std::vector<Candidate> candidates;
  for (const std::string& name : takeList(VSIReadDirRecursive(folder.c_str()))) {
    if (isCompanion(name)) continue;
    if (auto candidate = candidateAt((folder + '/').append(name)))
      candidates.push_back(std::move(*candidate));
  }
  std::vector<std::string> names;
  for (const Candidate& one : candidates) {
    if (std::ranges::any_of(candidates, [&](const Candidate& other) { return isPartOf(one, other); }))
      continue;
    names.push_back(one.path.substr(folder.size() + 1));
    if (names.size() == 2) break;
  }
  return names;
}

}  // namespace meshkiln::gdal
