#include "build/forecast.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

bool paints(const Job& job, Paint::Kind kind) {
  return job.preset.terrain && job.preset.terrain->paints(kind);
}

Content contentOf(const Job& job, std::uint64_t meshes, const MeshSize& size, std::uint64_t distinctIndices) {
  const MeshStyle& style = job.preset.style;
  return {meshes,
          size.vertices,
          size.indices,
          distinctIndices,
          style.normals,
          style.uvs,
          paints(job, Paint::Kind::Vertex),
          job.preset.compress};
}

MeshSize largestMesh(const Job& job) {
  return isWholeGrid(job) ? meshSizeOf(countsOf(job.plan.largest()), job.preset.style) : MeshSize();
}

std::uint64_t leastFileBytes(const Job& job, const MeshSize& mesh) {
  return job.preset.format->leastBytes(contentOf(job, 1, mesh, mesh.indices));
}

bool isSolid(const Job& job) {
  return job.preset.terrain && job.preset.terrain->detail.floor;
}

/// What a slot keeps of a chunk: its heights, its grid, and the mesh if that is not the grid itself.
std::uint64_t memoryOf(const Job& job, const Chunk& chunk) {
  const MeshStyle& style = job.preset.style;
  const GridCounts counts = countsOf(chunk);
  MeshStyle grid = style;
  grid.flat = false;
  grid.normals = style.normals && !style.flat;
  const auto bytesOf = [&](const MeshStyle& kind) {
    const MeshSize mesh = meshSizeOf(counts, kind);
    const bool colors = paints(job, Paint::Kind::Vertex) && kind.flat == style.flat;
    const std::size_t vertex = sizeof(glm::vec3) * (1 + (kind.normals ? 1 : 0) + (colors ? 1 : 0)) +
                               (kind.uvs ? sizeof(glm::vec2) : 0);
    return mesh.vertices * vertex + mesh.indices * sizeof(std::uint32_t);
  };
  const std::uint64_t heights = job.preset.terrain ? counts.samples * sizeof(float) : 0;
  const bool copied = style.flat || isSolid(job) || paints(job, Paint::Kind::Submesh);
  return heights + bytesOf(grid) + (copied && isWholeGrid(job) ? bytesOf(style) : 0);
}

FileOutline outlineFor(const Job& job, std::uint64_t meshes, std::uint64_t leastBytes) {
  std::vector<SharedMaterial> materials;
  if (paints(job, Paint::Kind::Submesh)) materials = job.preset.terrain->paint->materials;
  // A solid's underside may be one more.
  const std::size_t submeshes = materials.size() + 1 + job.plan.at(0).patches.size();
  for (const Sheet& sheet : job.plan.sheets()) materials.push_back(sheet.material);
  std::size_t longestName = job.preset.name.size();
  for (const SharedMaterial& material : materials) {
    longestName = std::max(
        {longestName, material->name.size(), material->texture ? material->texture->name.size() : 0});
  }
  return {.meshes = meshes,
          .submeshes = submeshes,
          .longestName = longestName + std::string_view("_bottom_262143_262143_collider").size(),
          .materials = materials.size(),
          .materialPerMesh = paints(job, Paint::Kind::Texture),
          .leastBytes = leastBytes};
}

}  // namespace

bool isWholeGrid(const Job& job) {
  return !job.preset.terrain || !(job.preset.terrain->hasHoles() || job.preset.terrain->detail.adaptive());
}

std::uint64_t leastOutputBytes(const Job& job) {
  if (!isWholeGrid(job)) return 0;
  const MeshSize all = meshSizeOf(countsOf(job.plan, job.chunks), job.preset.style);
  const std::uint64_t distinctIndices =
      job.toFolder() || paints(job, Paint::Kind::Submesh) ? all.indices : largestMesh(job).indices;
  return job.preset.format->leastBytes(contentOf(job, job.chunks.size(), all, distinctIndices));
}

std::uint64_t leastChunkFileBytes(const Job& job) {
  return leastFileBytes(job, largestMesh(job));
}

std::uint64_t leastChunkMemory(const Job& job) {
  // Each slot keeps its memory, so the first chunks' are all held at once.
  std::uint64_t first = 0;
  for (std::uint64_t index = 0; index < std::min(job.workers.slots(), job.chunks.size()); ++index) {
    first += memoryOf(job, job.plan.at(job.chunks[index]));
  }
  // A solid's triangles are also listed apart while it is built.
  const std::uint64_t listed = isSolid(job) ? largestMesh(job).indices * sizeof(std::uint32_t) : 0;
  return std::max(first, memoryOf(job, job.plan.largest()) + listed);
}

std::uint64_t leastBakeMemory(const Job& job) {
  const std::uint64_t side = paints(job, Paint::Kind::Texture) ? job.preset.terrain->paint->textureSize : 0;
  return 2 * side * side * 3;
}

FileOutline outlineOfAll(const Job& job) {
  const bool withCollider = job.preset.collider && !job.preset.collider->ownFile;
  return outlineFor(job, job.chunks.size() * (job.preset.levels() + (withCollider ? 1 : 0)),
                    leastOutputBytes(job));
}

FileOutline outlineOfAllColliders(const Job& job) {
  return outlineFor(job, job.chunks.size(), 0);
}

FileOutline outlineOf(const Job& job, const Mesh& first, std::uint64_t meshes) {
  return outlineFor(job, meshes,
                    first.collider ? 0 : leastFileBytes(job, {first.positions.size(), first.indices.size()}));
}

}  // namespace meshkiln
