#include "build/chunk_builder.hpp"

#include <algorithm>
#include <cmath>

#include "build/names.hpp"
#include "format/vertex_cache.hpp"
#include "image/png_writer.hpp"
#include "simplify/underside_mesh.hpp"

namespace meshkiln {

ChunkBuilder::ChunkBuilder(const Job& job)
    : job_(job),
      terrain_(job.preset.terrain ? &*job.preset.terrain : nullptr),
      levels_(job.preset.levels()) {}

void ChunkBuilder::build(Chunk chunk, const HeightWindow* heights) {
  built_ = {std::move(chunk)};
  heights_ = heights;
  meshGrid(built_.chunk, heights, job_.preset.style, grid_);
  std::optional<ChunkSurface> finest;
  if (job_.tolerance || isSolid()) {
    finest = surfaceAt(job_.tolerance);
    if (finest->top.indices.empty()) return;
    paintGrid();
    built_.levels = {buildLevel(*finest, levels_.front())};
  } else if (const std::optional<BuiltMesh> whole = buildFromGrid()) {
    built_.levels = {*whole};
  } else {
    return;
  }
  for (std::size_t level = 1; level < levels_.size(); ++level) {
    built_.levels.push_back(buildLevel(surfaceAt(toleranceOfLevel(job_, level)), levels_[level]));
  }
  if (job_.preset.collider)
    built_.collider = terrain_ != nullptr ? buildTerrainCollider(finest) : buildLevelCollider();
  // Points and lines can outlast every triangle.
  if (built_.collider && collider_.indices.empty()) built_.collider.reset();
  finish();
}

ChunkSurface ChunkBuilder::surfaceAt(const std::optional<Tolerance>& tolerance) {
  ChunkSurface surface = surfaceOf(job_, *heights_, region(), tolerance, scratch_);
  if (surface.simplified && !job_.preset.style.flat)
    orderForVertexCache(surface.top.indices, surface.top.samples.size());
  return surface;
}

/// Level 0 in any topology: the grid itself if that will do. None if it is all void.
std::optional<BuiltMesh> ChunkBuilder::buildFromGrid() {
  const auto isVoid = [](const glm::vec3& position) { return std::isnan(position.y); };
  const bool holed =
      terrain_ != nullptr && terrain_->hasHoles() && std::ranges::any_of(grid_.positions, isVoid);
  Mesh& mesh = levels_.front();
  if (holed) takeElementsOffVoids(grid_, mesh);
  if (holed && mesh.indices.empty()) return std::nullopt;
  paintGrid();
  if (!holed && !job_.preset.style.flat && !paints(Paint::Kind::Submesh)) return BuiltMesh{&grid_};
  if (!holed) takeElements(grid_, mesh);
  paintAndTakeVertices(VertexOrder::Grid, mesh);
  return BuiltMesh{&mesh};
}

BuiltMesh ChunkBuilder::buildLevel(const ChunkSurface& surface, Mesh& mesh) {
  takeTriangles(grid_, surface.top.samples, surface.top.indices, mesh);
  paintAndTakeVertices(surface.simplified ? VertexOrder::FirstUse : VertexOrder::Grid, mesh);
  closeSolid(
      surface, job_.preset.style.flat,
      paints(Paint::Kind::Submesh) ? terrain_->paint->materials.front() : grid_.submeshes.front().material,
      mesh);
  return {&mesh, surface.top.error};
}

BuiltMesh ChunkBuilder::buildTerrainCollider(const std::optional<ChunkSurface>& finest) {
  const std::optional<double> error = job_.preset.collider->maxError;
  const ChunkSurface surface = error    ? surfaceAt(Tolerance{*error, *error})
                               : finest ? *finest
                                        : surfaceAt(std::nullopt);
  takeTriangles(grid_, surface.top.samples, surface.top.indices, collider_);
  takeSharedVertices(grid_, VertexOrder::FirstUse, collider_);
  collider_.normals.clear();
  collider_.uvs.clear();
  collider_.colors.clear();
  closeSolid(surface, false, nullptr, collider_);
  return {&collider_, surface.top.error};
}

/// Level sheets need only their corners for any error. But the faces of a split cube are cut from different
/// ends, and their corners would not meet.
BuiltMesh ChunkBuilder::buildLevelCollider() {
  MeshStyle bare = job_.preset.style;
  bare.topology = Topology::Triangles;
  bare.normals = bare.uvs = false;
  meshGrid(built_.chunk, nullptr, bare, collider_);
  if (job_.preset.collider->maxError && built_.chunk.face.empty()) keepCorners(built_.chunk, collider_);
  return {&collider_};
}

/// The paint that belongs to samples, not to faces.
void ChunkBuilder::paintGrid() {
  if (paints(Paint::Kind::Texture)) bakeTexture();
  // A solid's underside takes its samples' colours, even under flat shading.
  if (!paints(Paint::Kind::Vertex) || (job_.preset.style.flat && !isSolid())) return;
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
void ChunkBuilder::paintAndTakeVertices(VertexOrder order, Mesh& mesh) {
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
    takeSharedVertices(grid_, order, mesh);
  }
}

void ChunkBuilder::closeSolid(const ChunkSurface& surface, bool flat, SharedMaterial material,
                              Mesh& mesh) const {
  if (!isSolid()) return;
  const auto floor = static_cast<float>(*terrain_->detail.floor * job_.preset.style.scale);
  appendUnderside(surface.underside, grid_, {floor, flat, std::move(material)}, mesh);
}

/// Last, because level 0 may be the grid that the others are made from.
void ChunkBuilder::finish() {
  const auto place = [&](BuiltMesh& built, std::string name) {
    built.mesh->name = std::move(name);
    if (job_.preset.style.zUp) turnZUp(*built.mesh);
    built.bounds = boundsOf(built.mesh->positions);
  };
  for (std::size_t level = 0; level < built_.levels.size(); ++level) {
    place(built_.levels[level], levelName(job_, built_.chunk, level));
    if (!job_.toFolder()) built_.levels[level].mesh->level = static_cast<int>(level);
  }
  if (!job_.toFolder()) built_.levels.front().mesh->coarserLevels = static_cast<int>(levels_.size()) - 1;
  if (!built_.collider) return;
  collider_.collider = job_.preset.collider->contact;
  collider_.submeshes = {{nullptr, 0, collider_.indices.size()}};
  place(*built_.collider, colliderName(job_, built_.chunk));
}

}  // namespace meshkiln
