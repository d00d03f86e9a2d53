#include "raster/module.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "base/error.hpp"

namespace meshkiln {
namespace {

/// The file that the variable names, or else the one beside the executable or in ../lib/meshkiln.
std::vector<std::filesystem::path> pathsOf(const Module& module) {
  const char* const chosen = std::getenv(module.pathVariable);
  if (chosen != nullptr && *chosen != '\0') return {std::filesystem::absolute(chosen)};
  std::error_code failure;
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", failure).parent_path();
  if (failure) return {};
  return {folder / module.file, folder.parent_path() / "lib" / "meshkiln" / module.file};
}

}  // namespace

const void* loadModule(const Module& module, std::string_view name) {
  const std::string need = fmt::format("{}: reading it needs", name);
  const std::vector<std::filesystem::path> paths = pathsOf(module);
  std::error_code ignored;
  const auto path = std::ranges::find_if(paths, [&](const auto& one) { return exists(one, ignored); });
  if (path == paths.end()) {
    throw InputError(
        "{} the module {}, which is missing; install {} (on Debian, {}) and build meshkiln again", need,
        module.file, module.library, module.buildPackage);
  }
  void* const library = dlopen(path->c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) {
    throw InputError("{0} {1}, which did not load ({2}); install {1} (on Debian, {3})", need, module.library,
                     dlerror(), module.runPackage);
  }
  const void* const symbol = dlsym(library, module.symbol);
  if (symbol == nullptr || *static_cast<const int*>(symbol) != module.version) {
    throw InputError("{} {}, but {} is not of this version of meshkiln; install both together", need,
                     module.library, path->string());
  }
  return symbol;
}

}  // namespace meshkiln
