#include "pipeline/chunk_builder.hpp"

#include <algorithm>
#include <cmath>

#include "image/png_writer.hpp"
#include "mesh/subset.hpp"

namespace meshkiln {

std::string chunkName(const Job& job, const Chunk& chunk) {
  const std::string& name = job.preset.name;
  if (job.plan.count() == 1 && !job.toFolder()) return name;
  return fmt::format("{}{}{}_{}_{}", name, chunk.face.empty() ? "" : "_", chunk.face, chunk.x, chunk.z);
}

void ChunkBuilder::build(Chunk chunk, const HeightWindow* heights) {
  const MeshStyle& style = job_.preset.style;
  built_ = {std::move(chunk), {}};
  heights_ = heights;
  meshGrid(built_.chunk, heights, style, grid_);
  const bool holed = hasVoids();
  const bool isGrid = !holed && !style.flat && !paints(Paint::Kind::Submesh);
  if (holed) {
    takeElementsOffVoids(grid_, subset_);
    if (subset_.indices.empty()) return;
  } else if (!isGrid) {
    takeElements(grid_, subset_);
  }
  paintGrid();
  built_.levels.push_back(
      finished(isGrid ? grid_ : meshFromElements(subset_), chunkName(job_, built_.chunk)));
}

bool ChunkBuilder::hasVoids() const {
  const auto isVoid = [](const glm::vec3& position) { return std::isnan(position.y); };
  return terrain_ != nullptr && terrain_->hasHoles() &&
         std::any_of(grid_.positions.begin(), grid_.positions.end(), isVoid);
}

/// The paint that belongs to samples, not to faces.
void ChunkBuilder::paintGrid() {
  if (paints(Paint::Kind::Texture)) bakeTexture();
  if (!paints(Paint::Kind::Vertex) || job_.preset.style.flat) return;
  grid_.colors.resize(grid_.positions.size());
  terrain_->paint->painter->vertexColors(*heights_, {region(), {}, grid_.normals}, grid_.colors);
}

void ChunkBuilder::bakeTexture() {
  const Paint& paint = *terrain_->paint;
  const Chunk& chunk = built_.chunk;
  const Image image =
      paint.painter->bake(*heights_, region(), {paint.textureSize, job_.preset.chunkSide - 1});
  Material own = *chunk.patches.front().sheet->material;
  const std::string place = fmt::format("{}_{}", chunk.x, chunk.z);
  if (job_.toFolder() || job_.plan.count() > 1) own.name += "_" + place;
  // The image's file is named after the mesh's, which in a folder already tells the place.
  const bool sharesFile = !job_.toFolder() && job_.plan.count() > 1;
  own.texture = std::make_shared<Texture>(
      Texture{sharesFile ? place + "_albedo" : "albedo", "png", encodePng(image), false});
  grid_.submeshes.front().material = std::make_shared<Material>(std::move(own));
  fitUvsToTexture(region(), paint.textureSize, grid_);
}

/// Paints the faces of `mesh`, whose indices point into the grid, and gives it its vertices.
Mesh& ChunkBuilder::meshFromElements(Mesh& mesh) {
  const MeshStyle& style = job_.preset.style;
  const Faces faces{{region()}, mesh.indices, cornersOf(mesh.topology)};
  if (paints(Paint::Kind::Texture)) mesh.submeshes.front().material = grid_.submeshes.front().material;
  if (paints(Paint::Kind::Submesh)) {
    faceLayers_.resize(faces.size());
    terrain_->paint->painter->faceLayers(*heights_, faces, faceLayers_);
    sortIntoSubmeshes(faceLayers_, terrain_->paint->materials, mesh);
  }
  if (paints(Paint::Kind::Vertex) && style.flat) {
    faceColors_.resize(faces.size());
    terrain_->paint->painter->faceColors(*heights_, faces, faceColors_);
  }
  if (style.flat) {
    takeFlatVertices(grid_, style.normals, faceColors_, mesh);
  } else {
    takeSharedVertices(grid_, mesh);
  }
  return mesh;
}

BuiltMesh ChunkBuilder::finished(Mesh& mesh, std::string name) const {
  if (job_.preset.style.zUp) turnZUp(mesh);
  mesh.name = std::move(name);
  return {&mesh, boundsOf(mesh.positions)};
}

}  // namespace meshkiln
