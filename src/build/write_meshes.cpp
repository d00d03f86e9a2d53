#include "build/write_meshes.hpp"

#include <deque>

#include "build/forecast.hpp"
#include "build/mesh_file.hpp"
#include "build/names.hpp"
#include "build/windows.hpp"

namespace meshkiln {
namespace {

/// Every chunk goes into one file or stream, which appears at the end.
void writeOneFile(Job& job, Ledger& ledger) {
  const std::filesystem::path& path = job.preset.destination.path;
  const MadeFolders folders(job.options.dryRun ? "" : path.parent_path());
  std::deque<MeshFile> files;
  files.emplace_back(job, path, MeshFile::Role::Mesh, outlineOfAll(job));
  if (job.preset.collider && job.preset.collider->ownFile) {
    files.emplace_back(job, colliderFileBeside(path), MeshFile::Role::Collider, outlineOfAllColliders(job));
  }
  buildChunks(job, job.chunks, {}, [&](const BuiltChunk& built, std::uint32_t, std::size_t) {
    for (const BuiltMesh& level : built.levels) files.front().add(level);
    if (built.collider) files.back().add(*built.collider);
  });
  if (files.front().empty()) return checkSomeChunkIsLeft(job);
  for (MeshFile& file : files) ledger.add(file.close());
  for (auto file = files.rbegin(); file != files.rend(); ++file) file->commit();
}

}  // namespace

void writeMeshes(Job& job, Ledger& ledger) {
  if (job.toFolder()) {
    writeFolder(job, ledger);
  } else if (job.writesMeshes()) {
    writeOneFile(job, ledger);
  }
}

void buildChunks(Job& job, std::span<const std::uint32_t> chunks, const TakeChunk& inParallel,
                 const TakeChunk& inOrder) {
  if (chunks.empty()) return;
  settleTolerance(job);
  std::deque<ChunkBuilder> builders;
  while (builders.size() < std::min(job.workers.slots(), chunks.size())) builders.emplace_back(job);
  const auto offer = [&](const TakeChunk& take, std::size_t index, std::size_t slot) {
    if (take && !builders[slot].built().levels.empty()) take(builders[slot].built(), chunks[index], slot);
  };
  const auto produce = [&](std::size_t index, std::size_t slot, const HeightWindow* heights) {
    builders[slot].build(job.plan.at(chunks[index]), heights);
    offer(inParallel, index, slot);
  };
  const auto consume = [&](std::size_t index, std::size_t slot) { offer(inOrder, index, slot); };
  runPass(job, {chunks.size(), chunkRegions(job, chunks), produce, consume, job.preset.maps.empty()});
}

void checkSomeChunkIsLeft(const Job& job) {
  if (!job.hasAllChunks()) return;
  throw InputError("{}: every triangle touches a void; set heightmap.holes to fill or to a height",
                   job.preset.terrain->heightmap->description());
}

}  // namespace meshkiln
