#pragma once

#include <cpl_vsi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

class GDALDataset;

namespace meshkiln::gdal {

struct CloseRaster {
  void operator()(GDALDataset* raster) const;
};
using Raster = std::unique_ptr<GDALDataset, CloseRaster>;

/// Opens a raster, or the only one in a .zip, .tar or .gz. Throws an InputError that says why not.
Raster openRaster(const std::string& path);

/// Calls `visit` for the raster and, once each, for every raster that a mosaic refers to at any depth.
void forEachMember(GDALDataset& raster, const std::function<void(GDALDataset&)>& visit);

/// The files of one raster, side files included, as GDAL names them.
std::vector<std::string> filesOf(GDALDataset& raster);

bool isInArchive(std::string_view name);

/// The file on disk that holds what GDAL calls `name`: itself, or its archive.
std::string fileOnDisk(const std::string& name);

std::uint64_t lengthOf(const std::string& name);

using OpenFile = std::unique_ptr<VSILFILE, int (*)(VSILFILE*)>;

/// Reading it gives the bytes unpacked, if it is in an archive.
OpenFile openUnpacked(const std::string& name);

std::string_view driverOf(GDALDataset& raster);

}  // namespace meshkiln::gdal
