#pragma once

#include "pipeline/job.hpp"

namespace meshkiln {

struct BuiltMesh {
  const Mesh* mesh = nullptr;
  Bounds bounds;
};

/// A finished chunk. It lasts until its builder's next.
struct BuiltChunk {
  Chunk chunk;
  std::vector<BuiltMesh> levels;  // From the finest; none for a chunk that is all void.
};

/// NAME_X_Z or NAME_FACE_X_Z; NAME alone for the only chunk of a single file.
std::string chunkName(const Job& job, const Chunk& chunk);

/// Makes one chunk after another in the same memory, which saves page faults.
class ChunkBuilder {
 public:
  explicit ChunkBuilder(const Job& job)
      : job_(job), terrain_(job.preset.terrain ? &*job.preset.terrain : nullptr) {}

  /// `heights` is null for a shape that has none.
  void build(Chunk chunk, const HeightWindow* heights);
  const BuiltChunk& built() const { return built_; }

 private:
  const Region& region() const { return built_.chunk.patches.front().region; }
  bool paints(Paint::Kind kind) const { return terrain_ != nullptr && terrain_->paints(kind); }
  bool hasVoids() const;
  void paintGrid();
  void bakeTexture();
  Mesh& meshFromElements(Mesh& mesh);
  BuiltMesh finished(Mesh& mesh, std::string name) const;

  const Job& job_;
  const Terrain* terrain_;
  const HeightWindow* heights_ = nullptr;
  BuiltChunk built_;
  Mesh grid_;
  Mesh subset_;
  std::vector<glm::vec3> faceColors_;
  std::vector<std::uint8_t> faceLayers_;
};

}  // namespace meshkiln
