#include "build/mesh_file.hpp"

namespace meshkiln {

MeshFile::MeshFile(const Job& job, const std::filesystem::path& path, Role role, const FileOutline& outline,
                   FileSet* keeper)
    : role_(role),
      files_(path, role == Role::Mesh ? "mesh" : "collider", job.meshFileOptions(keeper)),
      writer_(job.preset.format->startWriter({.files = files_,
                                              .workers = job.workers,
                                              .outline = outline,
                                              .generator = generatorName(),
                                              .precision = job.preset.precision,
                                              .sharedTexturePrefix = job.toFolder() ? job.preset.name : "",
                                              .compress = job.preset.compress})) {}

void MeshFile::add(const BuiltMesh& built) {
  const Mesh& mesh = *built.mesh;
  writer_->add(mesh, built.bounds);
  if (mesh.collider) contact_ = mesh.collider;
  // Coarser levels, and colliders inside a mesh's file, do not count.
  if (mesh.level == 0 && mesh.collider.has_value() == (role_ == Role::Collider))
    tally_ += tallyOf(mesh, built.bounds, built.error);
}

const std::vector<ManifestEntry>& MeshFile::close(const std::optional<ChunkPlace>& chunk, int level) {
  std::exchange(writer_, nullptr)->finish();
  for (const WrittenFile& file : files_.close()) {
    entries_.push_back(entries_.empty() ? ManifestEntry{file, tally_, chunk, level, contact_}
                                        : ManifestEntry{file, {}, chunk});
  }
  return entries_;
}

}  // namespace meshkiln
