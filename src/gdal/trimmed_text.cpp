#include "gdal/trimmed_text.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "gdal/files.hpp"

namespace meshkiln::gdal {
namespace {

std::size_t preambleLength(std::string_view start) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  const std::size_t mark = start.starts_with(kMark) ? kMark.size() : 0;
  return std::min(start.find_first_not_of(" \t\r\n", mark), start.size());
}

struct TrimmedFile {
  OpenFile whole;
  vsi_l_offset start;
};

TrimmedFile& fileOf(void* handle) {
  return *static_cast<TrimmedFile*>(handle);
}

std::unique_ptr<TrimmedFile> openTrimmed(const char* name) {
  OpenFile whole(VSIFOpenL(name, "rb"), VSIFCloseL);
  if (!whole) return nullptr;
  std::array<char, 1024> head{};
  const std::size_t start =
      preambleLength({head.data(), VSIFReadL(head.data(), 1, head.size(), whole.get())});
  VSIFSeekL(whole.get(), start, SEEK_SET);
  return std::make_unique<TrimmedFile>(TrimmedFile{std::move(whole), start});
}

int statTrimmed(void* /*data*/, const char* name, VSIStatBufL* status, int /*flags*/) {
  if (VSIStatL(name, status) != 0) return -1;
  if (const auto file = openTrimmed(name)) status->st_size -= static_cast<off_t>(file->start);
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
  calls->tell = [](void* file) { return VSIFTellL(fileOf(file).whole.get()) - fileOf(file).start; };
  calls->seek = [](void* file, vsi_l_offset offset, int from) {
    return VSIFSeekL(fileOf(file).whole.get(), offset + (from == SEEK_SET ? fileOf(file).start : 0), from);
  };
  calls->read = [](void* file, void* bytes, std::size_t size, std::size_t count) {
    return VSIFReadL(bytes, size, count, fileOf(file).whole.get());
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
  if (preambleLength(head) == 0) return nullptr;
  const std::string name = std::string(kTrimmedPrefix) + request->pszFilename;
  constexpr std::array<const char*, 3> kDrivers{"AAIGrid", "XYZ", nullptr};
  return GDALDataset::Open(name.c_str(), GDAL_OF_RASTER | GDAL_OF_INTERNAL, kDrivers.data());
}

}  // namespace meshkiln::gdal
