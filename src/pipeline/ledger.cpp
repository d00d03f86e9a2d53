#include "pipeline/ledger.hpp"

#include "base/read_file.hpp"
#include "preset/user_path.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

ManifestHead headOf(const Preset& preset) {
  ManifestHead head{generatorName(), preset.recorded};
  for (const Input& input : preset.inputs)
    head.inputs.push_back({input.key, baseName(input.path), hashOfFile(input.path)});
  if (preset.terrain) head.heights = heightMapRange(preset);
  return head;
}

}  // namespace

Ledger::Ledger(const Job& job) : job_(job) {
  if (job.toFolder()) {
    const fs::path& folder = job.preset.destination.path;
    folders_.emplace(folder);
    removeAbandonedTemporaries(folder);
    manifestFile_.emplace(folder / manifestName(job.preset.name), "manifest", false);
    writer_.emplace([this](std::string_view text) { manifestFile_->main().write(text); }, headOf(job.preset));
  } else if (job.options.report) {
    writer_.emplace([this](std::string_view text) { report_ += text; }, headOf(job.preset));
  }
}

void Ledger::add(const ManifestEntry& entry) {
  summary_.bytes += entry.file.bytes;
  if (entry.isFinestMesh()) summary_.tally += *entry.tally;
  if (entry.isFinestMesh() && job_.options.preview) meshes_.push_back(entry);
  if (writer_) writer_->add(entry);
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
  add({std::move(file)});
}

Summary Ledger::finish() {
  if (writer_) writer_->finish(summary_.tally);
  if (manifestFile_) manifestFile_->commit();
  if (job_.options.report && manifestFile_) readInPieces(manifestFile_->path(), job_.options.report);
  if (job_.options.report && !manifestFile_) job_.options.report(report_);
  return summary_;
}

}  // namespace meshkiln
