#include "raster/gdal/local_only.hpp"

#include <cpl_http.h>
#include <cpl_vsi_virtual.h>
#include <gdal_priv.h>
#include <ogr_srs_api.h>

#include <cerrno>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "raster/gdal/files.hpp"
#include "raster/gdal/trimmed_text.hpp"

namespace meshkiln::gdal {
namespace {

// Lists of what is allowed, so that whatever a later GDAL adds stays off until someone has looked at it.
constexpr std::string_view kLocalDrivers =
    " AAIGrid ACE2 AIG ARG BAG BIGGIF BLX BMP BT BYN DTED EHdr EIR ELAS ENVI ERS EXR FITS GenBin GIF GPKG"
    " GRASSASCIIGrid GRIB GS7BG GSAG GSBG GSC GTiff GTX GXF HDF4 HDF4Image HDF5 HDF5Image HF2 HFA ILWIS ISCE"
    " ISG ISIS2 ISIS3 JDEM JP2OpenJPEG JPEG JPEGXL KEA KRO LAN LCP Leveller MEM MFF MFF2 netCDF NITF NWT_GRD"
    " PAux PCIDSK PCRaster PDS PDS4 PNG PNM RMF ROI_PAC RRASTER RST S102 SAGA SDTS SGI SIGDEM SRTMHGT"
    " Terragen TGA USGSDEM VICAR VRT WEBP XYZ Zarr ZMap ";
constexpr std::string_view kLocalFileSystems = " /vsigzip/ /vsimem/ /vsisubfile/ /vsitar/ /vsizip/ ";

bool isListed(std::string_view list, const std::string& word) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

void setOptions() {
  CPLSetConfigOption("GDAL_VRT_ENABLE_PYTHON", "NO");
  CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");
  CPLSetConfigOption("GDAL_NUM_THREADS", "1");
  // Damage is an error, never a patch of zeros.
  CPLSetConfigOption("GTIFF_IGNORE_READ_ERRORS", "NO");
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "YES");
  // Spares a pass over the text that only looks for a decimal point.
  CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
  OSRSetPROJEnableNetwork(FALSE);
}

/// Puts an empty file system in the place of /vsicurl/, /vsis3/ and the like.
void emptyRemoteFileSystems() {
  struct Replaced {
    std::string prefix;             // GDAL keeps a pointer to it.
    VSIFilesystemHandler* handler;  // Others may still point to it.
  };
  static auto& replaced = *new std::deque<Replaced>;
  CPLStringList prefixes(VSIGetFileSystemsPrefixes());
  for (const char* unlisted : {"/vsicurl?", "/vsistdin?"}) prefixes.AddString(unlisted);

  VSIFilesystemPluginCallbacksStruct* empty = VSIAllocFilesystemPluginCallbacksStruct();
  empty->stat = [](void*, const char*, VSIStatBufL*, int) { return -1; };
  empty->open = [](void*, const char*, const char*) -> void* {
    errno = EACCES;
    return nullptr;
  };
  for (int index = 0; index < prefixes.size(); ++index) {
    if (isListed(kLocalFileSystems, prefixes[index])) continue;
    replaced.push_back({prefixes[index], VSIFileManager::GetHandler(prefixes[index])});
    VSIInstallPluginHandler(replaced.back().prefix.c_str(), empty);
  }
  VSIFreeFilesystemPluginCallbacksStruct(empty);
}

CPLHTTPResult* refuseFetch(const char* /*url*/, CSLConstList /*options*/, GDALProgressFunc /*progress*/,
                           void* /*progressData*/, CPLHTTPFetchWriteFunc /*write*/, void* /*writeData*/,
                           void* /*data*/) {
  auto* result = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
  result->nStatus = 1;
  result->pszErrBuf = CPLStrdup("only local files are read");
  return result;
}

/// The HDF drivers open a file of one raster again, by a name such as HDF5:"/a.h5"://z.
bool namesRasterIn(std::string_view name, const std::string& file) {
  return (name.starts_with("HDF5:\"") || name.starts_with("HDF4_SDS:")) &&
         name.substr(name.find('"') + 1).starts_with(file + '"');
}

/// Asked before every real driver; its failure ends the search. It stops connection strings, which
/// libraries such as netCDF would follow by their own means.
GDALDataset* refuseAllButFiles(GDALOpenInfo* request) {
  const char* const name = request->pszFilename;
  thread_local std::string latestFile;
  if (std::string_view(name).find("://") == std::string_view::npos && isPresent(name)) {
    latestFile = name;
  } else if (!namesRasterIn(name, latestFile)) {
    CPLError(CE_Failure, CPLE_OpenFailed, "%s is missing or not a local file", name);
  }
  return nullptr;
}

void registerDriver(const char* name, GDALDataset* (*open)(GDALOpenInfo*)) {
  auto* driver = new GDALDriver;
  driver->SetDescription(name);
  for (const char* kind : {GDAL_DCAP_RASTER, GDAL_DCAP_MULTIDIM_RASTER, GDAL_DCAP_VECTOR}) {
    driver->SetMetadataItem(kind, "YES");
  }
  driver->pfnOpen = open;
  GetGDALDriverManager()->RegisterDriver(driver);
}

void registerLocalDrivers() {
  GDALAllRegister();
  GDALDriverManager& manager = *GetGDALDriverManager();
  // Those left out are not destroyed, as some share state with those that stay.
  static auto& drivers = *new std::vector<GDALDriver*>;
  for (int index = 0; index < manager.GetDriverCount(); ++index) drivers.push_back(manager.GetDriver(index));
  for (GDALDriver* driver : drivers) manager.DeregisterDriver(driver);

  registerDriver("LocalFilesOnly", refuseAllButFiles);
  for (GDALDriver* driver : drivers) {
    const std::string name = driver->GetDescription();
    // Before XYZ, which would take the files whose column names it misreads.
    if (name == "XYZ") registerDriver("TrimmedText", openTrimmedGrid);
    if (isListed(kLocalDrivers, name)) manager.RegisterDriver(driver);
  }
}

}  // namespace

void startLocalOnly() {
  static std::once_flag started;
  std::call_once(started, [] {
    CPLSetErrorHandler(CPLQuietErrorHandler);
    registerLocalDrivers();
    setOptions();
    emptyRemoteFileSystems();
    installTrimmedFileSystem();
    CPLHTTPSetFetchCallback(refuseFetch, nullptr);
  });
}

}  // namespace meshkiln::gdal
