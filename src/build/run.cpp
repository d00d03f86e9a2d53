// The driver: Scene -> Plan -> each chunk, in parallel -> Sink -> Targets.

#include "build/run.hpp"

#include <deque>

#include "build/maps.hpp"
#include "build/preflight.hpp"
#include "build/sink/sink.hpp"
#include "target/report.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// The one place that asks where the meshes go.
std::unique_ptr<Sink> sinkFor(const Job& job, Index& index) {
  const bool toFolder = job.destination().kind == Destination::Kind::Folder;
  if (job.options.dryRun)
    return countingSink(job, index, toFolder ? folderSink(job, index, {}) : fileSink(job, index));
  return toFolder ? rerunSink(job, index) : fileSink(job, index);
}

/// Lists the files that a preview draws.
struct PreviewTarget : Target {
  explicit PreviewTarget(fs::path in) : folder(std::move(in)) {}
  void add(const ManifestEntry& entry) override {
    if (entry.isFinestMesh()) subject.add(folder, entry);
  }
  void finish(const Tally& /*total*/) override {}

  fs::path folder;
  Subject subject;
};

void buildChunks(const Job& job, const Plan& plan, Sink& sink) {
  const std::vector<std::uint32_t>& chunks = plan.chunks();
  if (chunks.empty()) return;
  const std::optional<Tolerance> tolerance = toleranceFor(job, plan);
  std::deque<ChunkBuilder> builders;
  while (builders.size() < std::min(job.workers.slots(), chunks.size()))
    builders.emplace_back(job.scene, tolerance);
  const auto produce = [&](std::size_t place, std::size_t slot) {
    BuiltChunk& built = builders[slot].build(chunks[place], plan.tilesOf(chunks[place]));
    if (!built.tiles.empty()) sink.encode(built, slot);
  };
  const auto consume = [&](std::size_t place, std::size_t slot) {
    if (const BuiltChunk& built = builders[slot].built(); !built.tiles.empty()) sink.append(built, slot);
    job.showProgress(place + 1, chunks.size());
  };
  job.workers.inOrder(chunks.size(), {produce, consume});
}

void writeMeshes(const Job& job, Index& index) {
  checkChunkLimits(job);
  const Shard shard = job.options.shard.value_or(Shard());
  const Plan plan = Plan(job.scene).where([&](std::uint32_t chunk) { return shard.owns(chunk); });
  const std::unique_ptr<Sink> sink = sinkFor(job, index);
  sink->check(plan);
  warnOfRounding(job);
  const Plan toBuild = sink->open(plan);
  buildChunks(job, toBuild, *sink);
  sink->close();
  if (index.summary().tally.meshes == 0 && plan.isWhole() && !toBuild.isSample()) {
    throw InputError("{}: every triangle touches a void; set heightmap.holes to fill or to a height",
                     job.scene.terrain->heightmap->description());
  }
}

/// A folder's manifest lists a map or preview only if it lies inside the folder.
void addImage(const Job& job, const fs::path& path, WrittenFile file, Index& index) {
  if (job.destination().kind == Destination::Kind::Folder) {
    const fs::path within = fs::proximate(fs::absolute(path).parent_path(), job.destination().path);
    if (*within.begin() == "..") {
      index.summary().bytes += file.bytes;
      return;
    }
    file.name = (within / file.name).lexically_normal();
  }
  index.add({{ManifestEntry{std::move(file)}}});
}

}  // namespace

Summary run(const Job& job) {
  const RunOptions& options = job.options;
  prepareOutputs(job);
  Index index;
  // A folder reports its manifest, and a dry run its estimate.
  if (options.report && !options.dryRun && job.destination().kind != Destination::Kind::Folder)
    index.addTarget(std::make_shared<Report>(job.manifestHeader(), options.report));
  const auto preview = std::make_shared<PreviewTarget>(mainOutputOf(job.config, {}).parent_path());
  if (options.preview) index.addTarget(preview);

  if (job.config.output.writesMeshes()) writeMeshes(job, index);
  if (options.dryRun) return index.finish();
  for (const auto& [path, file] : writeMaps(job)) addImage(job, path, file, index);
  if (options.preview) {
    preview->subject.zUp = job.scene.style.zUp;
    addImage(job, options.preview->path,
             drawPicture(preview->subject, *options.preview, job.guard, job.workers, options.warn,
                         job.imageFileOptions()),
             index);
  }
  return index.finish();
}

}  // namespace meshkiln
