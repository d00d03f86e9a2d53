#pragma once

#include "build/detail.hpp"
#include "mesh/subset.hpp"

namespace meshkiln {

struct BuiltMesh {
  Mesh* mesh = nullptr;
  double error = 0;
  Bounds bounds{};
};

/// A finished chunk. It lasts until its builder's next.
struct BuiltChunk {
  Chunk chunk;
  std::vector<BuiltMesh> levels{};  // From the finest; none for a chunk that is all void.
  std::optional<BuiltMesh> collider{};
};

/// Makes one chunk after another in the same memory, which saves page faults.
class ChunkBuilder {
 public:
  explicit ChunkBuilder(const Job& job);

  /// `heights` is null for a shape that has none.
  void build(Chunk chunk, const HeightWindow* heights);
  const BuiltChunk& built() const { return built_; }

 private:
  const Region& region() const { return built_.chunk.patches.front().region; }
  bool paints(Paint::Kind kind) const { return terrain_ != nullptr && terrain_->paints(kind); }
  bool isSolid() const { return terrain_ != nullptr && terrain_->detail.floor; }
  ChunkSurface surfaceAt(const std::optional<Tolerance>& tolerance);

  std::optional<BuiltMesh> buildFromGrid();
  BuiltMesh buildLevel(const ChunkSurface& surface, Mesh& mesh);
  BuiltMesh buildTerrainCollider(const std::optional<ChunkSurface>& finest);
  BuiltMesh buildLevelCollider();
  void paintGrid();
  void bakeTexture();
  void paintAndTakeVertices(VertexOrder order, Mesh& mesh);
  void closeSolid(const ChunkSurface& surface, bool flat, SharedMaterial material, Mesh& mesh) const;
  void finish();

  const Job& job_;
  const Terrain* terrain_;
  const HeightWindow* heights_ = nullptr;
  BuiltChunk built_;
  Mesh grid_;
  std::vector<Mesh> levels_;
  Mesh collider_;
  SimplifyScratch scratch_;
  std::vector<glm::vec3> faceColors_;
  std::vector<std::uint8_t> faceLayers_;
};

}  // namespace meshkiln
