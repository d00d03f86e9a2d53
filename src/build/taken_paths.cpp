#include "build/taken_paths.hpp"

#include "build/maps.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// Equal for two routes to one file. Empty if there is no telling.
fs::path identityOf(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

}  // namespace

TakenPaths::TakenPaths(const Preset& preset, const RunOptions& options) {
  for (const Input& input : preset.inputs) take(input.path);
  for (const fs::path& path : preset.presetFiles) take(path);
  if (!options.depfile.empty()) takeForLastStep(options.depfile);
  if (options.preview) {
    checkPictureName(options.preview->path);
    takeForLastStep(options.preview->path);
  }
  for (const MapRequest& map : preset.maps) {
    for (const fs::path& path : pathsOf(map, *preset.terrain)) takeForLastStep(path);
  }
}

void TakenPaths::checkFree(const fs::path& path) const {
  if (paths_.empty() || !paths_.contains(identityOf(path))) return;
  throw InputError("{}: this run already reads or writes that file for another purpose; choose another name",
                   path.string());
}

void TakenPaths::take(const fs::path& path) {
  if (fs::path identity = identityOf(path); !identity.empty()) paths_.insert(std::move(identity));
}

/// Images and the depfile are written last, which is late to find that they cannot be.
void TakenPaths::takeForLastStep(const fs::path& path) {
  checkFree(path);
  take(path);
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) failToWrite(path.string(), EISDIR);
  for (fs::path folder = path.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::is_regular_file(folder, ignored)) failToWrite(path.string(), ENOTDIR);
  }
}

}  // namespace meshkiln
