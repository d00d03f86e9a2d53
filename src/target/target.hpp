#pragma once

#include "target/manifest.hpp"

namespace meshkiln {

/// Writes an index over the files of a run, such as the manifest. It never sees geometry.
class Target {
 public:
  virtual ~Target() = default;

  /// Hears of each file once it is written or found right: shared textures, then the chunks in their order.
  virtual void add(const ManifestEntry& entry) = 0;

  /// Then come the maps and the preview, which may lie anywhere.
  virtual void addImage(const std::filesystem::path& /*path*/, const WrittenFile& file) { add({file}); }

  /// Called once every file is whole, and not after a failure. `total` counts the meshes of level 0.
  virtual void finish(const Tally& total) = 0;
};

}  // namespace meshkiln
