#include <algorithm>
#include <deque>
#include <set>

#include "build/forecast.hpp"
#include "build/mesh_file.hpp"
#include "build/names.hpp"
#include "build/preflight.hpp"
#include "build/write_meshes.hpp"
#include "format/texture_files.hpp"

namespace meshkiln {
namespace {

using Entries = std::vector<ManifestEntry>;
using MeshFiles = std::vector<std::unique_ptr<MeshFile>>;

/// A file that was not surveyed is found damaged only as it is decoded. Until then no chunk may appear. Slow
/// chunks are worth decoding it first, so that a killed run keeps them.
bool mustHoldBack(const Job& job) {
  const auto& terrain = job.preset.terrain;
  if (!terrain || !terrain->heightmap || job.options.dryRun) return false;
  Heightmap& heightmap = *terrain->heightmap;
  if (!heightmap.facts() && (simplifies(job.preset) || terrain->paints(Paint::Kind::Texture))) {
    heightmap.stream(heightmap.columns(), heightmap.rows())->finish();
  }
  return !heightmap.facts();
}

class FolderWriter {
 public:
  FolderWriter(Job& job, Ledger& ledger) : job_(job), ledger_(ledger), earlier_(ledger.earlierRun()) {}

  void write() {
    const std::vector<std::uint32_t> toBuild = sortChunks();
    holdBack_ = !toBuild.empty() && mustHoldBack(job_);
    stageSharedTextures();
    if (!holdBack_) commitHeldFiles();
    std::vector<MeshFiles> inFlight(job_.workers.slots());
    const auto write = [&](const BuiltChunk& built, std::uint32_t, std::size_t slot) {
      inFlight[slot] = writeChunk(built);
    };
    const auto enter = [&](const BuiltChunk&, std::uint32_t index, std::size_t slot) {
      enterKeptChunksBefore(index);
      for (auto& file : std::exchange(inFlight[slot], {})) {
        enterFiles(file->entries(), index);
        if (holdBack_) held_.push_back(std::move(file));
      }
    };
    buildChunks(job_, toBuild, write, enter);
    if (job_.preset.surveyed) catchUpWithSurvey();
    enterKeptChunksBefore(job_.plan.count());
    if (ledger_.summary().tally.meshes == 0) checkSomeChunkIsLeft(job_);
    commitHeldFiles();
  }

 private:
  void catchUpWithSurvey() {
    const Preset surveyed = job_.preset.surveyed(job_.workers);
    warnOfRounding(surveyed, job_.options.warn);
    ledger_.catchUp(surveyed);
    earlier_ = ledger_.earlierRun();
  }

  std::string fileName(const std::string& stem) const {
    return fmt::format("{}.{}", stem, job_.preset.format->extension);
  }

  /// What the earlier run says of all the chunk's files, if it says anything.
  std::optional<Entries> claimOn(std::uint32_t index) const {
    const Chunk chunk = job_.plan.at(index);
    std::vector<std::string> stems;
    for (std::size_t level = 0; level < job_.preset.levels(); ++level)
      stems.push_back(levelName(job_, chunk, level));
    if (job_.preset.collider && job_.preset.collider->ownFile) stems.push_back(colliderName(job_, chunk));
    Entries entries;
    if (job_.preset.terrain && job_.preset.terrain->hasHoles() && earlier_->leftOut(fileName(stems.front())))
      return entries;
    for (const std::string& stem : stems) {
      const Entries claim = earlier_->claimOn(fileName(stem));
      if (claim.empty()) return std::nullopt;
      entries.insert(entries.end(), claim.begin(), claim.end());
    }
    return entries;
  }

  /// Notes the chunks whose files are right, and returns the others.
  std::vector<std::uint32_t> sortChunks() {
    if (earlier_ == nullptr || job_.options.force) return job_.chunks;
    std::vector<std::uint32_t> toBuild;
    std::vector<std::optional<Entries>> found(job_.workers.slots());
    const auto isRight = [&](const ManifestEntry& entry) {
      return holds(job_.preset.destination.path / entry.file.name, entry.file.bytes, entry.file.xxh128);
    };
    const auto check = [&](std::size_t place, std::size_t slot) {
      found[slot] = claimOn(job_.chunks[place]);
      if (found[slot] && !std::ranges::all_of(*found[slot], isRight)) found[slot].reset();
    };
    const auto note = [&](std::size_t place, std::size_t slot) {
      if (found[slot]) {
        kept_.emplace_back(job_.chunks[place], std::move(*found[slot]));
      } else {
        toBuild.push_back(job_.chunks[place]);
      }
    };
    job_.workers.inOrder(job_.chunks.size(), {.produce = check, .consume = note});
    return toBuild;
  }

  void enterKeptChunksBefore(std::uint64_t index) {
    for (; !kept_.empty() && kept_.front().first < index; kept_.pop_front()) {
      enterFiles(kept_.front().second, kept_.front().first);
      if (!kept_.front().second.empty()) ++ledger_.summary().chunksKept;
    }
  }

  void enterFiles(Entries entries, std::uint32_t index) {
    for (ManifestEntry& entry : entries)
      entry.order = job_.options.shard ? std::optional(index) : std::nullopt;
    ledger_.add(entries);
  }

  /// The materials' textures, which all chunks refer to.
  void stageSharedTextures() {
    if (job_.preset.format->embedsTextures || job_.options.shard.value_or(Shard()).index != 1) return;
    std::set<const Texture*> done;
    for (const Sheet& sheet : job_.preset.sheets) {
      const Texture* const texture = sheet.material->texture.get();
      if (texture == nullptr || !done.insert(texture).second) continue;
      FileSet& file =
          textures_.emplace_back(job_.preset.destination.path / textureFileName(job_.preset.name, *texture),
                                 "texture", job_.meshFileOptions());
      file.main().write(texture->bytes);
      ledger_.add({ManifestEntry{file.close().front()}});
    }
  }

  MeshFiles writeChunk(const BuiltChunk& built) const {
    const ChunkPlace place{
        std::string(built.chunk.face),
        {built.chunk.x, built.chunk.z},
        job_.preset.style.chunkOrigin ? std::optional(built.levels.front().mesh->offset) : std::nullopt};
    MeshFiles files;
    const auto stage = [&](MeshFile::Role role, const std::vector<BuiltMesh>& meshes, std::size_t level) {
      const Mesh& first = *meshes.front().mesh;
      files.push_back(std::make_unique<MeshFile>(job_, job_.preset.destination.path / fileName(first.name),
                                                 role, outlineOf(job_, first, meshes.size()),
                                                 holdBack_ ? &ledger_.manifestFile() : nullptr));
      for (const BuiltMesh& mesh : meshes) files.back()->add(mesh);
      files.back()->close(place, static_cast<int>(level));
    };
    const bool colliderInside = built.collider && !job_.preset.collider->ownFile;
    for (std::size_t level = 0; level < built.levels.size(); ++level) {
      std::vector meshes{built.levels[level]};
      if (colliderInside && level == 0) meshes.push_back(*built.collider);
      stage(MeshFile::Role::Mesh, meshes, level);
    }
    if (built.collider && !colliderInside) stage(MeshFile::Role::Collider, {*built.collider}, 0);
    for (auto file = files.rbegin(); !holdBack_ && file != files.rend(); ++file) commit(**file);
    return files;
  }

  void commit(MeshFile& file) const {
    file.commit();
    if (earlier_ != nullptr) earlier_->leaveClaim(file.entries());
  }

  void commitHeldFiles() {
    for (; !textures_.empty(); textures_.pop_front()) textures_.front().commit();
    const MeshFiles files = std::exchange(held_, {});
    if (files.empty()) return;
    job_.workers.inOrder(files.size(),
                         {.produce = [&](std::size_t index, std::size_t) { commit(*files[index]); },
                          .consume = [](std::size_t, std::size_t) {}});
  }

  Job& job_;
  Ledger& ledger_;
  const EarlierRun* earlier_;
  std::deque<std::pair<std::uint32_t, Entries>> kept_;
  bool holdBack_ = false;
  std::deque<FileSet> textures_;
  MeshFiles held_;
};

}  // namespace

void writeFolder(Job& job, Ledger& ledger) {
  FolderWriter(job, ledger).write();
}

}  // namespace meshkiln
