#include "pipeline/outputs.hpp"

#include "base/read_file.hpp"
#include "pipeline/chunks.hpp"
#include "pipeline/forecast.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<MeshWriter> startWriter(const Job& job, FileSet& files, const FileOutline& outline) {
  return job.preset.format->startWriter({files, job.workers, outline, generatorName(), job.preset.precision});
}

/// Lists a mesh file, which comes first, and its companions. Returns their size.
std::uint64_t list(const std::vector<WrittenFile>& files, const Tally& tally,
                   const std::optional<ChunkPlace>& chunk, ManifestWriter* manifest) {
  std::uint64_t bytes = 0;
  for (const WrittenFile& file : files) {
    bytes += file.bytes;
    if (manifest != nullptr)
      manifest->add({file, &file == files.data() ? std::optional(tally) : std::nullopt, chunk});
  }
  return bytes;
}

std::vector<WrittenFile> writeChunkFile(const Job& job, const BuiltChunk& built) {
  const std::string name = fmt::format("{}.{}", built.mesh->name, job.preset.format->extension);
  FileSet files(job.preset.destination.path / name, "mesh", true);
  const auto writer = startWriter(job, files, outlineOf(job, *built.mesh));
  writer->add(*built.mesh, built.bounds);
  writer->finish();
  return files.commit();
}

ChunkPlace placeOf(const Job& job, const BuiltChunk& built) {
  return {built.chunk.face,
          {built.chunk.x, built.chunk.z},
          job.preset.style.chunkOrigin ? std::optional(built.mesh->offset) : std::nullopt};
}

}  // namespace

Summary writeOneFile(const Job& job) {
  const fs::path& path = job.preset.destination.path;
  const MadeFolders folders(path.parent_path());
  FileSet files(path, "mesh", job.options.report != nullptr);
  const auto writer = startWriter(job, files, outlineOfAll(job));
  Summary summary;
  buildChunks(job, {}, [&](const BuiltChunk& built) {
    writer->add(*built.mesh, built.bounds);
    summary.tally += tallyOf(*built.mesh, built.bounds);
  });
  writer->finish();
  const std::vector<WrittenFile> written = files.commit();

  std::optional<ManifestWriter> report;
  if (job.options.report) report.emplace(job.options.report, generatorName(), job.preset.resolved);
  summary.bytes = list(written, summary.tally, {}, report ? &*report : nullptr);
  if (report) report->finish(summary.tally);
  return summary;
}

Summary writeFolder(const Job& job) {
  const fs::path& folder = job.preset.destination.path;
  const MadeFolders folders(folder);
  removeAbandonedTemporaries(folder);
  FileSet manifestFile(folder / manifestName(job.preset.name), "manifest", false);
  ManifestWriter manifest([&](std::string_view text) { manifestFile.main().write(text); }, generatorName(),
                          job.preset.resolved);
  Summary summary;
  std::vector<std::vector<WrittenFile>> written(job.workers.slots());
  buildChunks(
      job, [&](const BuiltChunk& built) { written[built.slot] = writeChunkFile(job, built); },
      [&](const BuiltChunk& built) {
        const Tally tally = tallyOf(*built.mesh, built.bounds);
        summary.bytes += list(written[built.slot], tally, placeOf(job, built), &manifest);
        summary.tally += tally;
      });
  manifest.finish(summary.tally);
  manifestFile.commit();
  if (job.options.report) readInPieces(manifestFile.path(), job.options.report);
  return summary;
}

}  // namespace meshkiln
