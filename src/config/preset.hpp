#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/read_file.hpp"
#include "config/request.hpp"
#include "format/formats.hpp"
#include "mesh/grid.hpp"
#include "paint/painter.hpp"
#include "raster/heightmap.hpp"
#include "terrain/noise.hpp"
#include "terrain/shaping.hpp"

namespace meshkiln {

struct Paint {
  enum class Kind { Vertex, Texture, Submesh };

  std::shared_ptr<const Painter> painter;
  std::optional<Kind> kind{};               // None where only maps show the layers.
  int textureSize = 0;                      // For Texture.
  std::vector<SharedMaterial> materials{};  // For Submesh: one for each layer.
};

/// How a terrain's triangles differ from the full grid's.
struct Detail {
  std::optional<double> maxError{};  // Not with a budget.
  std::optional<std::uint64_t> maxTriangles{};
  std::vector<double> lods{};     // Rising, and above `maxError`.
  std::optional<double> floor{};  // A solid's, below every height; before scaling.
  std::string budgetPlace{};      // "file: key", to start a refusal.
  std::string lodsPlace{};

  bool adaptive() const { return maxError || maxTriangles; }
};

struct Collider {
  PhysicsMaterial contact;
  std::optional<double> maxError;  // None for the triangles of level 0.
  bool ownFile = true;             // Else a node inside the mesh's.
};

/// What lifts a sheet into a terrain.
struct Terrain {
  Lattice lattice;
  Noise noise{};
  std::shared_ptr<Heightmap> heightmap{};  // Replaces the noise.
  Shaping shaping{};
  std::optional<float> holeHeight{};  // Takes the place of voids.
  std::optional<Paint> paint{};
  Detail detail{};

  bool hasHoles() const { return heightmap && heightmap->mayHaveVoids() && !holeHeight; }
  bool paints(Paint::Kind kind) const { return paint && paint->kind == kind; }
};

/// A file that the meshes are made from.
struct Input {
  std::string key;
  std::filesystem::path path;
  FileStamp stamp = stampOf(path);  // From before its content is read.
};

/// A job, checked: every value is in range and the values agree with each other.
struct Preset {
  std::string name;
  std::vector<Sheet> sheets;  // One for a plane or terrain, six for a cube.
  std::optional<Terrain> terrain;
  int chunkSide = kSmoothChunkSide;
  MeshStyle style;
  std::optional<Collider> collider;

  Destination destination;
  const Format* format = nullptr;  // Null only without a destination.
  int precision = 6;
  bool compress = false;
  std::vector<MapRequest> maps;
  std::vector<Input> inputs;
  std::vector<std::filesystem::path> presetFiles;

  std::string resolved;    // As strict JSON that rebuilds the same bytes.
  std::string recorded;    // The same with files by their base names, for a manifest.
  std::string sizePlace;   // "file: key" of what sets the job's size, to start a refusal.
  std::string chunkPlace;  // The same for the chunks' size.

  /// Set while an elevation file's range is unknown, where no mesh depends on it. The terrain's `shaping`,
  /// `resolved` and `recorded` then hold the widest range. It returns the true preset, or refuses it as
  /// `loadPreset` would, and surveys the file unless a pass over it has ended. It reads no other file.
  std::function<Preset(Workers&)> surveyed;

  std::size_t levels() const { return terrain ? 1 + terrain->detail.lods.size() : 1; }
  bool makesMap(MapRequest::Kind kind) const {
    return std::ranges::any_of(maps, [&](const MapRequest& map) { return map.kind == kind; });
  }
};

/// The heights, as the meshes store them, that a terrain's height map has as 0 and 1.
inline glm::dvec2 heightMapRange(const Preset& preset) {
  const Shaping& shaping = preset.terrain->shaping;
  return glm::dvec2(shaping.low, shaping.high) * shaping.exaggeration * preset.style.scale;
}

/// Throws an InputError that starts with `place` unless a level's error is above that of the one before.
void checkLevelRises(const std::string& place, std::size_t level, double error, double finer);

/// Reads the presets and textures and surveys a heightmap. Throws an InputError that names file, key and
/// remedy.
Preset loadPreset(const Request& request, Workers& workers, const Warn& warn);

class Settings;

/// The first half of `loadPreset`, which reads presets only: enough for a batch to name its files.
class PresetDraft {
 public:
  PresetDraft(const Request& request, const Warn& warn);

  ShapeType type() const;
  std::string name() const;
  /// That of `output.format`, else glb.
  std::string extension() const;
  bool hasColliderFile() const;

  /// The second half. The request's overrides are laid over the draft's; its preset is not read.
  Preset finish(const Request& request, Workers& workers, const Warn& warn) const;

 private:
  std::shared_ptr<const Settings> settings_;
};

}  // namespace meshkiln
