#include "pipeline/chunks.hpp"

#include "mesh/flat.hpp"

namespace meshkiln {
namespace {

/// The memory of one chunk in flight. The next chunk reuses it, which saves page faults.
struct Workspace {
  HeightWindow heights;
  Mesh grid;
  Mesh flat;
  BuiltChunk built;
};

void fillHeights(const Terrain& terrain, const Region& region, InstructionSet instructions,
                 HeightWindow& heights) {
  // One sample past the edge, or neighbours would disagree on a normal.
  const Region known = overlap(region.grown(1), terrain.lattice.whole());
  heights.moveTo(region.grown(1), known);
  sampleNoise(terrain.noise, terrain.lattice, known, instructions, heights);
  shapeHeights(terrain.shaping, terrain.lattice, known, heights);
}

Mesh& buildMesh(const Job& job, const Chunk& chunk, Workspace& space) {
  const auto& terrain = job.preset.terrain;
  const MeshStyle& style = job.preset.style;
  if (terrain) fillHeights(*terrain, chunk.patches.front().region, job.options.instructions, space.heights);
  meshGrid(chunk, terrain ? &space.heights : nullptr, style, space.grid);
  if (style.flat) flatten(space.grid, style.normals, space.flat);
  Mesh& mesh = style.flat ? space.flat : space.grid;
  if (style.zUp) turnZUp(mesh);
  mesh.name = chunkName(job, chunk);
  return mesh;
}

}  // namespace

void buildChunks(const Job& job, const TakeChunk& inParallel, const TakeChunk& inOrder) {
  std::vector<Workspace> spaces(job.workers.slots());
  const auto produce = [&](std::size_t index, std::size_t slot) {
    Workspace& space = spaces[slot];
    Chunk chunk = job.plan.at(index);
    const Mesh& mesh = buildMesh(job, chunk, space);
    space.built = {std::move(chunk), &mesh, boundsOf(mesh.positions), slot};
    if (inParallel) inParallel(space.built);
  };
  const auto consume = [&](std::size_t index, std::size_t slot) {
    inOrder(spaces[slot].built);
    if (job.options.progress) job.options.progress(index + 1, job.plan.count());
  };
  job.workers.inOrder(job.plan.count(), {.produce = produce, .consume = consume});
}

std::string chunkName(const Job& job, const Chunk& chunk) {
  const std::string& name = job.preset.name;
  if (job.plan.count() == 1 && !job.toFolder()) return name;
  return fmt::format("{}{}{}_{}_{}", name, chunk.face.empty() ? "" : "_", chunk.face, chunk.x, chunk.z);
}

}  // namespace meshkiln
