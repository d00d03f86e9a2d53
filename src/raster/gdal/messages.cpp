#include "raster/gdal/messages.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdint>

#include "raster/gdal/file_views.hpp"

namespace meshkiln::gdal {
namespace {

constexpr std::size_t kMaxMessages = 8;

/// HDF5, which netCDF also uses, prints its own stack traces unless each thread tells it not to.
void silenceHdf5() {
  using SetPrinter = int (*)(std::int64_t stack, void* printer, void* data);
  static const auto setPrinter = reinterpret_cast<SetPrinter>(dlsym(RTLD_DEFAULT, "H5Eset_auto2"));
  if (setPrinter != nullptr) setPrinter(0, nullptr, nullptr);
}

}  // namespace

std::string oneLine(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  text.erase(text.find_last_not_of(". ") + 1);
  return withoutViews(text);
}

Messages::Messages() {
  silenceHdf5();
  CPLPushErrorHandlerEx(collect, this);
}

Messages::~Messages() {
  CPLPopErrorHandler();
}

void Messages::collect(CPLErr level, CPLErrorNum number, const char* text) {
  if (level < CE_Warning) return;
  Messages& self = *static_cast<Messages*>(CPLGetErrorHandlerUserData());
  if (level >= CE_Failure && self.failure_.empty()) {
    self.failure_ = oneLine(text);
    self.failureNumber_ = number;
  }
  if (self.all_.size() < kMaxMessages) self.all_.push_back(oneLine(text));
}

}  // namespace meshkiln::gdal
