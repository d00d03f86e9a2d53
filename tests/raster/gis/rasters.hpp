#pragma once

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_priv.h>
#include <gdal_utils.h>

#include <cstdlib>
#include <utility>

#include "raster/reading.hpp"

namespace meshkiln::test {

/// A scratch folder, with GDAL ready to write. It registers its drivers before the module first limits them.
struct Gis : Scratch {
  Gis() {
    setenv("MESHKILN_GDAL_MODULE", MODULE_PATH, 1);
    if (GDALGetDriverCount() == 0) GDALAllRegister();
  }
};

inline std::string esriGrid(int columns, int rows, std::string_view samples) {
  return fmt::format(
      "ncols {}\nnrows {}\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\nNODATA_value -9999\n{}\n",
      columns, rows, samples);
}

/// The tests share GDAL with the module, whose own drivers would hinder a writer that looks at its result.
class ModuleDriversOff {
 public:
  ModuleDriversOff() {
    for (const char* name : {"LocalFilesOnly", "Checked"}) {
      GDALDriver* const driver = GetGDALDriverManager()->GetDriverByName(name);
      if (driver != nullptr) saved_.emplace_back(driver, std::exchange(driver->pfnOpen, nullptr));
    }
  }
  ModuleDriversOff(const ModuleDriversOff&) = delete;
  ModuleDriversOff& operator=(const ModuleDriversOff&) = delete;
  ~ModuleDriversOff() {
    for (const auto& [driver, open] : saved_) driver->pfnOpen = open;
  }

 private:
  std::vector<std::pair<GDALDriver*, GDALDataset* (*)(GDALOpenInfo*)>> saved_;
};

/// What gdal_translate does. Of two flags for the type, format, coordinate system or nodata value, the later
/// counts.
inline std::string translate(const std::string& from, const std::string& to, const std::string& flags = "") {
  const ModuleDriversOff whileWriting;
  CPLStringList words(CSLTokenizeString(flags.c_str()));
  for (const char* flag : {"-ot", "-of", "-a_srs", "-a_nodata"}) {
    const int first = words.FindString(flag);
    if (first < 0 || CSLFindString(words.List() + first + 1, flag) < 0) continue;
    words.Assign(CSLRemoveStrings(words.StealList(), first, 2, nullptr));
  }
  GDALTranslateOptions* options = GDALTranslateOptionsNew(words.List(), nullptr);
  REQUIRE(options != nullptr);
  GDALDatasetH source = GDALOpen(from.c_str(), GA_ReadOnly);
  REQUIRE(source != nullptr);
  GDALDatasetH result = GDALTranslate(to.c_str(), source, options, nullptr);
  INFO(std::string(CPLGetLastErrorMsg()));
  REQUIRE(result != nullptr);
  GDALClose(result);
  GDALClose(source);
  GDALTranslateOptionsFree(options);
  return to;
}

/// Some drivers are plug-ins that a GDAL may lack, and later versions dropped the writers of old formats.
inline bool canWrite(const char* format) {
  GDALDriver* const driver = GetGDALDriverManager()->GetDriverByName(format);
  const bool isThere = driver != nullptr && (driver->GetMetadataItem(GDAL_DCAP_CREATE) != nullptr ||
                                             driver->GetMetadataItem(GDAL_DCAP_CREATECOPY) != nullptr);
  if (!isThere) MESSAGE("not tested, as this GDAL cannot write it: ", std::string(format));
  return isThere;
}

inline const Values kSix{1, 2, 3, 4, 5, 6};

inline std::string six(const std::string& name, const std::string& flags = "") {
  return translate(save("six.asc", esriGrid(3, 2, "1 2 3\n4 5 6")), name, "-ot Float32 " + flags);
}

template <typename Change>
std::string changed(const std::string& path, Change change) {
  GDALDatasetH raster = GDALOpen(path.c_str(), GA_Update);
  change(raster, GDALGetRasterBand(raster, 1));
  GDALClose(raster);
  return path;
}

inline std::string cut(const std::string& path, std::uintmax_t bytes) {
  std::filesystem::resize_file(path, std::filesystem::file_size(path) - bytes);
  return path;
}

/// A VRT of 10 m cells, with each of `members` one after another from the west.
inline std::string mosaic(int columnsEach, int rows, const std::vector<std::string>& members) {
  std::string sources;
  for (std::size_t index = 0; index < members.size(); ++index) {
    sources += fmt::format(R"(<SimpleSource><SourceFilename>{0}</SourceFilename>
      <SrcRect xOff="0" yOff="0" xSize="{1}" ySize="{2}"/><DstRect xOff="{3}" yOff="0" xSize="{1}" ySize="{2}"/>
      </SimpleSource>)",
                           members[index], columnsEach, rows, index * columnsEach);
  }
  return fmt::format(
      R"(<VRTDataset rasterXSize="{}" rasterYSize="{}"><GeoTransform>0,10,0,0,0,-10</GeoTransform>
    <VRTRasterBand dataType="Float32" band="1">{}</VRTRasterBand></VRTDataset>)",
      columnsEach * members.size(), rows, sources);
}

/// Writes through GDAL, so `name` may be inside an archive.
inline void savePacked(const std::string& name, std::string_view bytes) {
  VSILFILE* file = VSIFOpenL(name.c_str(), "wb");
  REQUIRE(file != nullptr);
  CHECK(VSIFWriteL(bytes.data(), 1, bytes.size(), file) == bytes.size());
  CHECK(VSIFCloseL(file) == 0);
}

}  // namespace meshkiln::test
