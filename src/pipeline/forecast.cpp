#include "pipeline/forecast.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

Content contentOf(const Job& job, std::uint64_t meshes, const MeshSize& size, std::uint64_t distinctIndices) {
  const MeshStyle& style = job.preset.style;
  return {meshes, size.vertices, size.indices, distinctIndices, style.normals, style.uvs};
}

MeshSize largestMesh(const Job& job) {
  return meshSizeOf(countsOf(job.plan.largest()), job.preset.style);
}

std::uint64_t leastFileBytes(const Job& job, const MeshSize& mesh) {
  return job.preset.format->leastBytes(contentOf(job, 1, mesh, mesh.indices));
}

std::uint64_t memoryOf(const Job& job, const Chunk& chunk) {
  const MeshStyle& style = job.preset.style;
  const GridCounts counts = countsOf(chunk);
  const MeshSize mesh = meshSizeOf(counts, style);
  const std::uint64_t vertexBytes =
      sizeof(glm::vec3) * (style.normals ? 2 : 1) + (style.uvs ? sizeof(glm::vec2) : 0);
  const std::uint64_t indexBytes = mesh.indices * sizeof(std::uint32_t);
  const std::uint64_t heightBytes = job.preset.terrain ? counts.samples * sizeof(float) : 0;
  const std::uint64_t beforeFlattening = style.flat ? counts.samples * sizeof(glm::vec3) + indexBytes : 0;
  return heightBytes + beforeFlattening + mesh.vertices * vertexBytes + indexBytes;
}

FileOutline outlineFor(const Job& job, std::uint64_t meshes, std::uint64_t leastBytes) {
  std::size_t longestName = job.preset.name.size() + std::string_view("_bottom_262143_262143").size();
  for (const Sheet& sheet : job.plan.sheets())
    longestName = std::max(longestName, sheet.material->name.size());
  return {.meshes = meshes,
          .submeshes = job.plan.at(0).patches.size(),
          .longestName = longestName,
          .materials = job.plan.sheets().size(),
          .leastBytes = leastBytes};
}

}  // namespace

std::uint64_t leastOutputBytes(const Job& job) {
  const MeshSize all = meshSizeOf(job.plan.total(), job.preset.style);
  const std::uint64_t distinctIndices = job.toFolder() ? all.indices : largestMesh(job).indices;
  return job.preset.format->leastBytes(contentOf(job, job.plan.count(), all, distinctIndices));
}

std::uint64_t leastChunkFileBytes(const Job& job) {
  return leastFileBytes(job, largestMesh(job));
}

std::uint64_t leastChunkMemory(const Job& job) {
  // Each slot keeps its memory, so the first chunks' are all held at once.
  std::uint64_t first = 0;
  for (std::uint64_t index = 0; index < std::min<std::uint64_t>(job.workers.slots(), job.plan.count());
       ++index) {
    first += memoryOf(job, job.plan.at(index));
  }
  return std::max(first, memoryOf(job, job.plan.largest()));
}

FileOutline outlineOfAll(const Job& job) {
  return outlineFor(job, job.plan.count(), leastOutputBytes(job));
}

FileOutline outlineOf(const Job& job, const Mesh& mesh) {
  return outlineFor(job, 1, leastFileBytes(job, {mesh.positions.size(), mesh.indices.size()}));
}

}  // namespace meshkiln
