#include "build/ledger.hpp"

#include "base/read_file.hpp"
#include "config/user_path.hpp"
#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// A hash taken after a change would vouch for meshes made from the old content, and a rerun would keep them.
std::vector<ManifestInput> hashedInputs(const Preset& preset) {
  std::vector<ManifestInput> hashed;
  for (const Input& input : preset.inputs) {
    hashed.push_back({input.key, baseName(input.path), hashOfFile(input.path)});
    if (stampOf(input.path) != input.stamp)
      throw RunError("{}: changed while it was read; run again once it is written", input.path.string());
  }
  return hashed;
}

std::string headOf(const Preset& preset, std::vector<ManifestInput> inputs) {
  ManifestHead head{generatorName(), preset.recorded};
  head.inputs = std::move(inputs);
  if (preset.terrain) head.heights = heightMapRange(preset);
  return headText(head);
}

/// Those that a whole run replaces.
std::vector<Shard> unmergedShards(const Job& job) {
  if (job.options.shard) return {};
  const auto* const known = job.options.shardsInFolder;
  if (known == nullptr) return shardsIn(job.preset.destination.path)[job.preset.name];
  return known->contains(job.preset.name) ? known->at(job.preset.name) : std::vector<Shard>();
}

std::string planMembers(const Summary& plan) {
  std::string estimated = plan.countsEstimated ? R"("chunks", "error", "vertices", "triangles")" : "";
  if (plan.bytesEstimated) estimated += estimated.empty() ? R"("bytes")" : R"(, "bytes")";
  return fmt::format("\n  \"estimated\": [{}],\n  \"chunks\": {},\n  \"bytes\": {},", estimated,
                     plan.tally.meshes, plan.bytes);
}

}  // namespace

Ledger::Ledger(const Job& job) : job_(job) {
  if (job.toFolder() && !job.options.dryRun) {
    const fs::path& folder = job.preset.destination.path;
    const std::string name = manifestName(job.preset.name, job.options.shard);
    inputs_ = hashedInputs(job.preset);
    lock_.emplace(folder, name, [&] {
      job.options.warn(fmt::format("{}: another run is writing it; waiting", (folder / name).string()));
    });
    if (job.options.shardsInFolder == nullptr) removeAbandonedTemporaries(folder);
    manifestFile_.emplace(folder / name, "manifest", job.meshFileOptions());
    if (!job.preset.surveyed) startManifest(job.preset);
  } else if (job.options.report) {
    writer_.emplace([this](std::string_view text) { report_ += text; },
                    headOf(job.preset, hashedInputs(job.preset)));
  }
}

void Ledger::startManifest(const Preset& preset) {
  const std::string head = headOf(preset, inputs_);
  earlier_.emplace(preset.destination.path, preset.name, job_.options.shard, head, unmergedShards(job_));
  std::set<std::string> inputs;
  for (const Input& input : preset.inputs) inputs.insert(baseName(input.path));
  earlier_->spareInputs(inputs);
  writer_.emplace([this](std::string_view text) { manifestFile_->main().write(text); }, head);
}

void Ledger::catchUp(const Preset& surveyed) {
  startManifest(surveyed);
  add(std::exchange(waiting_, {}));
}

void Ledger::add(const std::vector<ManifestEntry>& entries) {
  if (manifestFile_ && !writer_) {
    waiting_.insert(waiting_.end(), entries.begin(), entries.end());
    return;
  }
  for (const ManifestEntry& entry : entries) {
    summary_.bytes += entry.file.bytes;
    if (entry.isFinestMesh()) summary_.tally += *entry.tally;
    if (entry.isFinestMesh() && job_.options.preview) meshes_.push_back(entry);
    if (earlier_) earlier_->stillNeeded(entry.file.name);
    if (writer_ && !job_.options.dryRun) writer_->add(entry);
  }
}

void Ledger::addImage(const fs::path& path, WrittenFile file) {
  if (job_.toFolder()) {
    const fs::path within = fs::proximate(fs::absolute(path).parent_path(), job_.preset.destination.path);
    if (*within.begin() == "..") {
      summary_.bytes += file.bytes;
      return;
    }
    file.name = (within / file.name).lexically_normal();
  }
  add({ManifestEntry{std::move(file)}});
}

Summary Ledger::finish() {
  // A shard's stale file may have become another shard's, which only `merge` can tell.
  const bool passesOnStale = earlier_ && job_.options.shard;
  for (const ManifestEntry& entry : passesOnStale ? earlier_->staleEntries() : std::vector<ManifestEntry>())
    writer_->add(entry);
  if (writer_) writer_->finish(summary_.tally, job_.options.dryRun ? planMembers(summary_) : "");
  if (manifestFile_) {
    manifestFile_->close();
    // While the old manifest still lists them, in case this run is killed.
    if (!passesOnStale) earlier_->removeStale(job_.options.warn);
    manifestFile_->commit();
    earlier_->removeShardManifests();
  }
  if (job_.options.report && manifestFile_) readInPieces(manifestFile_->path(), job_.options.report);
  if (job_.options.report && !manifestFile_) job_.options.report(report_);
  return summary_;
}

}  // namespace meshkiln
