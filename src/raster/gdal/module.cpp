#include <gdal_priv.h>

#include "base/error.hpp"
#include "raster/gdal/damage.hpp"
#include "raster/gdal/files.hpp"
#include "raster/gdal/lengths.hpp"
#include "raster/gdal/local_only.hpp"
#include "raster/gdal/messages.hpp"
#include "raster/gdal/placement.hpp"
#include "raster/gdal/samples.hpp"
#include "raster/gdal/units.hpp"
#include "raster/gdal_interface.hpp"

namespace meshkiln::gdal {

struct Dataset {
  Dataset(const char* path, const Listener& hearer)
      : listener(hearer), raster(openRaster(path)), samples(*raster), units(*raster) {}

  const Listener& listener;
  DatasetPtr raster;
  Samples samples;
  Units units;
};

namespace {

/// Runs one call of the interface. If it succeeds, whatever GDAL said was only a complaint.
template <typename Action>
bool attempt(const Listener& listener, Action action) {
  try {
    const Messages messages;
    action(messages);
    for (const std::string& text : messages.all())
      listener.hear(listener.context, News::Warning, text.c_str());
    return true;
  } catch (const std::exception& error) {
    listener.hear(listener.context, News::Failure, error.what());
    return false;
  }
}

Dataset* openDataset(const char* path, const Listener* listener) {
  std::unique_ptr<Dataset> dataset;
  const bool opened = attempt(*listener, [&](const Messages& messages) {
    startLocalOnly();
    dataset = std::make_unique<Dataset>(path, *listener);
    checkComplaints(messages);
  });
  return opened ? dataset.release() : nullptr;
}

void describeRaster(GDALDataset& raster, const Units& units, Description& description) {
  description.columns = raster.GetRasterXSize();
  description.rows = raster.GetRasterYSize();
  description.hasCoordinateSystem = raster.GetSpatialRef() != nullptr;
  description.isPlaced = isPlaced(raster);
  if (description.isPlaced) description.placement = placementOf(raster, units.ofGround());
  description.heightUnit = units.ofHeights().c_str();
  description.heightUnitNaming = units.namingOfHeights();
  description.hasIndependentBlocks = driverOf(raster) == "GTiff" && !isInArchive(raster.GetDescription());
  description.isUncompressed =
      description.hasIndependentBlocks && raster.GetMetadataItem("COMPRESSION", "IMAGE_STRUCTURE") == nullptr;
}

bool describe(Dataset* dataset, Description* description) {
  const Listener& listener = dataset->listener;
  return attempt(listener, [&](const Messages& messages) {
    forEachMember(*dataset->raster, [&](GDALDataset& member) {
      checkLength(member);
      checkSideFiles(member);
      dataset->units.include(member);
      for (const std::string& name : filesOf(member)) {
        const std::string file = fileOnDisk(name);
        if (!file.empty()) listener.hear(listener.context, News::File, file.c_str());
      }
    });
    describeRaster(*dataset->raster, dataset->units, *description);
    dataset->samples.describe(*description);
    checkComplaints(messages);
  });
}

bool verify(Dataset* dataset) {
  GDALDataset& raster = *dataset->raster;
  return attempt(dataset->listener, [&](const Messages&) {
    forEachMember(raster, [&](GDALDataset& member) { checkContent(member, &member != &raster); });
  });
}

bool readWindow(Dataset* dataset, Window window, float* values) {
  return attempt(dataset->listener, [&](const Messages& messages) {
    // Some drivers report a failure and then carry on with zeros.
    if (dataset->samples.read(window, values) && messages.failure().empty()) return;
    throw InputError("truncated, corrupt or incomplete ({}); get a whole, local copy",
                     messages.failure().empty() ? "GDAL gives no reason" : messages.failure());
  });
}

void closeDataset(Dataset* dataset) {
  const Messages ignored;
  delete dataset;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Interface meshkilnGdalInterface{
    kInterfaceVersion, openDataset, describe, verify, readWindow, closeDataset};

}  // namespace meshkiln::gdal
