#include "raster/gdal/coverage.hpp"

#include <cpl_minixml.h>
#include <gdal_priv.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "raster/gdal/dataset.hpp"
#include "raster/gdal/messages.hpp"

namespace meshkiln::gdal {
namespace {

using Patch = Coverage::Patch;
using Patches = std::vector<Patch>;
using Ancestors = std::vector<std::filesystem::path>;

Patches patchesOf(GDALDataset& raster, Ancestors ancestors);

double numberIn(const CPLXMLNode* node, const char* path) {
  return CPLAtof(CPLGetXMLValue(node, path, "0"));
}

Patch rectangleIn(const CPLXMLNode* source, const char* name, const Patch& otherwise) {
  const CPLXMLNode* const node = CPLGetXMLNode(source, name);
  if (node == nullptr) return otherwise;
  const double left = numberIn(node, "xOff"), top = numberIn(node, "yOff");
  return {left, top, left + numberIn(node, "xSize"), top + numberIn(node, "ySize")};
}

/// The patches of one member, in its own pixels. The first is the whole of it.
Patches patchesOfMember(const CPLXMLNode* source, const std::filesystem::path& folder,
                        const Ancestors& ancestors) {
  std::string name = CPLGetXMLValue(source, "SourceFilename", "");
  if (numberIn(source, "SourceFilename.relativeToVRT") != 0 && !name.starts_with('/')) name = folder / name;
  Patch whole{0, 0, numberIn(source, "SourceProperties.RasterXSize"),
              numberIn(source, "SourceProperties.RasterYSize")};
  if (whole.right > 0 && !hasEnding(name, {".vrt"})) return {whole};
  const DatasetPtr member(GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY));
  if (!member) return {rectangleIn(source, "SrcRect", whole)};  // Reading it will fail, and say why.
  whole.right = member->GetRasterXSize();
  whole.bottom = member->GetRasterYSize();
  const Patches inner = patchesOf(*member, ancestors);
  return inner.empty() ? Patches{whole} : inner;
}

/// Adds a member's patches where its source element puts them.
void place(const CPLXMLNode* source, const Patches& member, Patches& patches) {
  const Patch from = rectangleIn(source, "SrcRect", member.front());
  const Patch to = rectangleIn(source, "DstRect", from);
  if (!(from.right > from.left && from.bottom > from.top)) return;
  const auto x = [&](double column) {
    return to.left + (std::clamp(column, from.left, from.right) - from.left) * (to.right - to.left) /
                         (from.right - from.left);
  };
  const auto y = [&](double row) {
    return to.top + (std::clamp(row, from.top, from.bottom) - from.top) * (to.bottom - to.top) /
                        (from.bottom - from.top);
  };
  for (const Patch& patch : member)
    patches.push_back({x(patch.left), y(patch.top), x(patch.right), y(patch.bottom), patch.isGap});
}

/// One gap as large as the raster, and then its members. Empty unless it is a VRT that needs them.
Patches patchesOf(GDALDataset& raster, Ancestors ancestors) {
  if (driverOf(raster) != "VRT" || raster.GetRasterCount() == 0) return {};
  int hasNodata = 0;
  raster.GetRasterBand(1)->GetNoDataValue(&hasNodata);
  if (hasNodata != 0 && !ancestors.empty()) return {};  // Its gaps may let other members show through.
  const std::filesystem::path path = raster.GetDescription();
  std::error_code ignored;
  const std::filesystem::path canonical = weakly_canonical(path, ignored);
  if (std::ranges::count(ancestors, canonical) > 0) return {};
  ancestors.push_back(canonical);

  const CPLXMLTreeCloser tree(CPLParseXMLFile(path.c_str()));
  const CPLXMLNode* const band = tree ? CPLGetXMLNode(tree.get(), "=VRTDataset.VRTRasterBand") : nullptr;
  if (band == nullptr) return {};
  // GDAL looks for members beside the file that a link points to.
  const std::filesystem::path folder = (is_symlink(path, ignored) ? canonical : path).parent_path();
  Patches patches{{0, 0, 1.0 * raster.GetRasterXSize(), 1.0 * raster.GetRasterYSize(), true}};
  for (const CPLXMLNode* source = band->psChild; source != nullptr; source = source->psNext) {
    if (source->eType != CXT_Element || !std::string_view(source->pszValue).ends_with("Source")) continue;
    if (CPLGetXMLNode(source, "SourceFilename") == nullptr) return {};  // Its extent is not known.
    place(source, patchesOfMember(source, folder, ancestors), patches);
  }
  return patches.size() > 1 ? patches : Patches();
}

/// The first pixel of `count` from `first` whose centre lies beyond `edge`, counted from `first`. The nudge
/// makes members that meet on a centre agree, however their numbers were rounded.
int pixelAfter(double edge, int first, int count) {
  const double pixel = std::floor(edge + 0.501) - first;
  return pixel > 0 ? static_cast<int>(std::min<double>(pixel, count)) : 0;
}

}  // namespace

Coverage::Coverage(GDALDataset& raster) {
  const Messages ignored;
  patches_ = patchesOf(raster, {});
}

void Coverage::markGaps(const Window& window, int channels, std::span<float> values) const {
  std::vector<std::uint8_t> isGap(values.size() / channels);
  for (const Patch& patch : patches_) {
    const int left = pixelAfter(patch.left, window.column, window.columns);
    const int right = pixelAfter(patch.right, window.column, window.columns);
    const int bottom = pixelAfter(patch.bottom, window.row, window.rows);
    for (std::ptrdiff_t row = pixelAfter(patch.top, window.row, window.rows); row < bottom; ++row)
      std::fill_n(isGap.begin() + row * window.columns + left, right - left, patch.isGap ? 1 : 0);
  }
  for (auto gap = isGap.begin(); (gap = std::find(gap, isGap.end(), 1)) != isGap.end(); ++gap)
    values[(gap - isGap.begin()) * channels] = std::numeric_limits<float>::quiet_NaN();
}

}  // namespace meshkiln::gdal
