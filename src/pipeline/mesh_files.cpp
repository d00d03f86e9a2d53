#include "pipeline/mesh_files.hpp"

#include <deque>
#include <set>

#include "format/texture_files.hpp"
#include "pipeline/chunk_builder.hpp"
#include "pipeline/forecast.hpp"
#include "pipeline/names.hpp"
#include "pipeline/windows.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

using TakeChunk = std::function<void(const BuiltChunk&, std::size_t slot)>;

/// `inParallel`, if set, gets each chunk on the thread that built it; then `inOrder` does. Neither gets
/// one that is all void.
void buildChunks(const Job& job, const TakeChunk& inParallel, const TakeChunk& inOrder) {
  std::deque<ChunkBuilder> builders;
  while (builders.size() < job.workers.slots()) builders.emplace_back(job);
  bool anyMesh = false;
  const auto produce = [&](std::size_t index, std::size_t slot, const HeightWindow* heights) {
    builders[slot].build(job.plan.at(index), heights);
    if (inParallel && !builders[slot].built().levels.empty()) inParallel(builders[slot].built(), slot);
  };
  const auto consume = [&](std::size_t, std::size_t slot) {
    if (builders[slot].built().levels.empty()) return;
    anyMesh = true;
    inOrder(builders[slot].built(), slot);
  };
  runPass(job, {job.plan.count(), chunkRegions(job), produce, consume});
  if (anyMesh) return;
  throw InputError("{}: every triangle touches a void; set heightmap.holes to fill or to a height",
                   job.preset.terrain->heightmap->description());
}

/// A mesh file on its way.
class MeshFile {
 public:
  MeshFile(const Job& job, const fs::path& path, const char* role, const FileOutline& outline,
           FileSet* keeper = nullptr)
      : files_(path, role, job.hashesFiles(), keeper),
        holdsColliders_(role == std::string_view("collider")),
        writer_(job.preset.format->startWriter({.files = files_,
                                                .workers = job.workers,
                                                .outline = outline,
                                                .generator = generatorName(),
                                                .precision = job.preset.precision,
                                                .sharedTexturePrefix = job.toFolder() ? job.preset.name : "",
                                                .compress = job.preset.compress})) {}

  /// Coarser levels, and colliders inside a mesh's file, do not count.
  void add(const BuiltMesh& built) {
    const Mesh& mesh = *built.mesh;
    writer_->add(mesh, built.bounds);
    if (mesh.collider) contact_ = mesh.collider;
    if (mesh.level == 0 && mesh.collider.has_value() == holdsColliders_)
      tally_ += tallyOf(mesh, built.bounds, built.error);
  }

  void close() {
    std::exchange(writer_, nullptr)->finish();
    written_ = files_.close();
  }

  void commit() { files_.commit(); }

  /// After `close`: lists the file and its companions.
  void enter(Ledger& ledger, const std::optional<ChunkPlace>& chunk = {}, int level = 0) const {
    ledger.add({written_.front(), tally_, chunk, level, contact_});
    for (const WrittenFile& file : std::span(written_).subspan(1)) ledger.add({file, {}, chunk});
  }

 private:
  FileSet files_;
  bool holdsColliders_;
  std::unique_ptr<MeshWriter> writer_;
  std::optional<Contact> contact_;
  Tally tally_;
  std::vector<WrittenFile> written_;
};

using MeshFiles = std::vector<std::unique_ptr<MeshFile>>;

MeshFiles stageChunk(const Job& job, const BuiltChunk& built, FileSet* keeper) {
  MeshFiles files;
  const auto stage = [&](const char* role, std::span<const BuiltMesh> meshes) {
    const Mesh& first = *meshes.front().mesh;
    const fs::path path =
        job.preset.destination.path / fmt::format("{}.{}", first.name, job.preset.format->extension);
    MeshFile& file = *files.emplace_back(
        std::make_unique<MeshFile>(job, path, role, outlineOf(job, first, meshes.size()), keeper));
    for (const BuiltMesh& mesh : meshes) file.add(mesh);
    file.close();
  };
  const bool colliderInside = built.collider && !job.preset.collider->ownFile;
  for (const BuiltMesh& level : built.levels) {
    stage("mesh", colliderInside && files.empty() ? std::vector{level, *built.collider} : std::vector{level});
  }
  if (built.collider && !colliderInside) stage("collider", {&*built.collider, 1});
  return files;
}

ChunkPlace placeOf(const Job& job, const BuiltChunk& built) {
  return {std::string(built.chunk.face),
          {built.chunk.x, built.chunk.z},
          job.preset.style.chunkOrigin ? std::optional(built.levels.front().mesh->offset) : std::nullopt};
}

/// The materials' textures, which all chunks refer to.
void stageSharedTextures(const Job& job, Ledger& ledger, std::deque<FileSet>& staged) {
  if (job.preset.format->embedsTextures) return;
  std::set<const Texture*> done;
  for (const Sheet& sheet : job.preset.sheets) {
    const Texture* const texture = sheet.material->texture.get();
    if (texture == nullptr || !done.insert(texture).second) continue;
    FileSet& file = staged.emplace_back(
        job.preset.destination.path / textureFileName(job.preset.name, *texture), "texture", true);
    file.main().write(texture->bytes);
    ledger.add({file.close().front()});
  }
}

}  // namespace

void writeOneFile(const Job& job, Ledger& ledger) {
  const fs::path& path = job.preset.destination.path;
  const MadeFolders folders(path.parent_path());
  MeshFile file(job, path, "mesh", outlineOfAll(job));
  std::optional<MeshFile> colliders;
  if (job.preset.collider && job.preset.collider->ownFile)
    colliders.emplace(job, colliderFileBeside(path), "collider", outlineOfAllColliders(job));
  buildChunks(job, {}, [&](const BuiltChunk& built, std::size_t) {
    for (const BuiltMesh& level : built.levels) file.add(level);
    if (built.collider) (colliders ? *colliders : file).add(*built.collider);
  });
  file.close();
  if (colliders) colliders->close();
  if (colliders) colliders->commit();
  file.commit();
  file.enter(ledger);
  if (colliders) colliders->enter(ledger);
}

void writeFolder(const Job& job, Ledger& ledger) {
  const auto& terrain = job.preset.terrain;
  const bool mayProveDamaged = terrain && terrain->heightmap && !terrain->heightmap->facts();
  std::deque<FileSet> textures;
  stageSharedTextures(job, ledger, textures);
  const auto commitTextures = [&] {
    for (; !textures.empty(); textures.pop_front()) textures.front().commit();
  };
  if (!mayProveDamaged) commitTextures();

  std::vector<MeshFiles> inFlight(job.workers.slots());
  MeshFiles waiting;
  const auto write = [&](const BuiltChunk& built, std::size_t slot) {
    inFlight[slot] = stageChunk(job, built, mayProveDamaged ? &ledger.manifestFile() : nullptr);
    if (mayProveDamaged) return;
    for (const auto& file : inFlight[slot]) file->commit();
  };
  const auto enter = [&](const BuiltChunk& built, std::size_t slot) {
    std::size_t level = 0;
    for (auto& file : std::exchange(inFlight[slot], {})) {
      file->enter(ledger, placeOf(job, built), static_cast<int>(level++ % built.levels.size()));
      if (mayProveDamaged) waiting.push_back(std::move(file));
    }
  };
  buildChunks(job, write, enter);
  commitTextures();
  for (const auto& file : waiting) file->commit();
}

}  // namespace meshkiln
