#include "raster/gdal/trimmed_text.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/lettering.hpp"
#include "raster/gdal/files.hpp"
#include "raster/gdal/xyz_heading.hpp"

namespace meshkiln::gdal {
namespace {

constexpr std::size_t kHeadBytes = 1024;  // As many as GDAL knows a format by.

/// What is hidden of a file's start, and what is shown in its place.
struct Trim {
  explicit Trim(std::string_view head) : lettering(head) {
    const std::string letters = lettering.lettersOf(head.substr(lettering.markBytes()));
    std::size_t hidden = std::min(letters.find_first_not_of(" \t\r\n"), letters.size());
    if (auto found = xyzHeadingOf(std::string_view(letters).substr(hidden))) {
      heading = std::move(*found);
      hidden = letters.find_first_of("\r\n", hidden);
    }
    hiddenBytes = lettering.markBytes() + hidden * lettering.letterBytes();
  }

  Lettering lettering;
  XyzHeading heading;
  std::size_t hiddenBytes = 0;
};

/// Its places and lengths count the letters that are shown.
struct TrimmedFile {
  OpenFile whole;
  Trim trim;
  vsi_l_offset place = 0;

  vsi_l_offset lengthOf(vsi_l_offset bytes) const {
    return trim.heading.line.size() + (bytes - trim.hiddenBytes) / trim.lettering.letterBytes();
  }

  int seek(vsi_l_offset offset, int from) {
    if (from == SEEK_END) {
      VSIFSeekL(whole.get(), 0, SEEK_END);
      place = lengthOf(VSIFTellL(whole.get()));
    }
    place = offset + (from == SEEK_SET ? 0 : place);
    const vsi_l_offset beyondHeading = place - std::min<vsi_l_offset>(place, trim.heading.line.size());
    return VSIFSeekL(whole.get(), trim.hiddenBytes + beyondHeading * trim.lettering.letterBytes(), SEEK_SET);
  }

  std::size_t read(char* letters, std::size_t count) {
    std::size_t done = place < trim.heading.line.size() ? trim.heading.line.copy(letters, count, place) : 0;
    std::string bytes((count - done) * trim.lettering.letterBytes(), '\0');
    bytes.resize(VSIFReadL(bytes.data(), 1, bytes.size(), whole.get()));
    done += trim.lettering.lettersOf(bytes).copy(letters + done, count - done);
    place += done;
    return done;
  }
};

TrimmedFile& fileOf(void* handle) {
  return *static_cast<TrimmedFile*>(handle);
}

std::unique_ptr<TrimmedFile> openTrimmed(const char* name) {
  OpenFile whole(VSIFOpenL(name, "rb"), VSIFCloseL);
  if (!whole) return nullptr;
  std::string head(kHeadBytes, '\0');
  head.resize(VSIFReadL(head.data(), 1, head.size(), whole.get()));
  auto file = std::make_unique<TrimmedFile>(TrimmedFile{std::move(whole), Trim(head)});
  file->seek(0, SEEK_SET);
  return file;
}

int statTrimmed(void* /*data*/, const char* name, VSIStatBufL* status, int /*flags*/) {
  if (VSIStatL(name, status) != 0) return -1;
  if (const auto file = openTrimmed(name))
    status->st_size = static_cast<off_t>(file->lengthOf(status->st_size));
  return 0;
}

}  // namespace

void installTrimmedFileSystem() {
  VSIFilesystemPluginCallbacksStruct* calls = VSIAllocFilesystemPluginCallbacksStruct();
  calls->stat = statTrimmed;
  calls->open = [](void*, const char* name, const char* access) -> void* {
    return std::string_view(access).find_first_of("wa+") == std::string_view::npos
               ? openTrimmed(name).release()
               : nullptr;
  };
  calls->tell = [](void* file) { return fileOf(file).place; };
  calls->seek = [](void* file, vsi_l_offset offset, int from) { return fileOf(file).seek(offset, from); };
  calls->read = [](void* file, void* letters, std::size_t size, std::size_t count) {
    return size == 0 ? 0 : fileOf(file).read(static_cast<char*>(letters), size * count) / size;
  };
  calls->eof = [](void* file) { return VSIFEofL(fileOf(file).whole.get()); };
  calls->close = [](void* file) {
    delete &fileOf(file);
    return 0;
  };
  VSIInstallPluginHandler(kTrimmedPrefix.data(), calls);
  VSIFreeFilesystemPluginCallbacksStruct(calls);
}

GDALDataset* openTrimmedGrid(GDALOpenInfo* request) {
  const std::string_view head(reinterpret_cast<const char*>(request->pabyHeader), request->nHeaderBytes);
  const Trim trim(head);
  if (trim.hiddenBytes == 0) return nullptr;
  const std::string name = std::string(kTrimmedPrefix) + request->pszFilename;
  constexpr std::array<const char*, 3> kDrivers{"AAIGrid", "XYZ", nullptr};
  GDALDataset* const grid =
      GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_INTERNAL, kDrivers.data());
  if (grid == nullptr) return nullptr;
  for (const std::string& warning : trim.heading.warnings)
    CPLError(CE_Warning, CPLE_AppDefined, "%s", warning.c_str());
  return grid;
}

}  // namespace meshkiln::gdal
