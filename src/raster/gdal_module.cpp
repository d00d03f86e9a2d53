#include "raster/gdal_module.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <vector>

#include "base/error.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kModuleName = "meshkiln-gdal.so";

std::vector<std::filesystem::path> placesToLook() {
  const char* const chosen = std::getenv("MESHKILN_GDAL_MODULE");
  if (chosen != nullptr && *chosen != '\0') return {std::filesystem::absolute(chosen)};
  std::error_code failure;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", failure).parent_path();
  if (failure) return {};
  return {folder / kModuleName, folder.parent_path() / "lib" / "meshkiln" / kModuleName};
}

const gdal::Interface& load(const std::filesystem::path& module, const std::string& wantedFor) {
  void* const library = dlopen(module.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) {
    throw InputError("{}: reading it needs GDAL, which did not load ({}); install GDAL (on Debian, gdal-bin)",
                     wantedFor, dlerror());
  }
  const auto* const interface = static_cast<const gdal::Interface*>(dlsym(library, gdal::kInterfaceSymbol));
  if (interface == nullptr || interface->version != gdal::kInterfaceVersion) {
    throw InputError(
        "{}: reading it needs GDAL, but {} is not of this version of meshkiln; install both together",
        wantedFor, module.string());
  }
  return *interface;
}

}  // namespace

const gdal::Interface& loadGdalModule(const std::filesystem::path& wantedFor) {
  for (const std::filesystem::path& module : placesToLook()) {
    std::error_code ignored;
    if (exists(module, ignored)) return load(module, wantedFor.string());
  }
  throw InputError(
      "{}: not PNG, JPEG, PGM or RAW, and other kinds need the module {}, which is missing; install GDAL (on "
      "Debian, libgdal-dev) and build meshkiln again",
      wantedFor.string(), kModuleName);
}

}  // namespace meshkiln
