#pragma once

#include "build/chunk_builder.hpp"

namespace meshkiln {

/// A mesh or collider file on its way, with its companions.
class MeshFile {
 public:
  enum class Role { Mesh, Collider };

  MeshFile(const Job& job, const std::filesystem::path& path, Role role, const FileOutline& outline,
           FileSet* keeper = nullptr);

  void add(const BuiltMesh& built);
  bool empty() const { return tally_.meshes == 0; }

  /// Ends the writing, and describes the files, this one first.
  const std::vector<ManifestEntry>& close(const std::optional<ChunkPlace>& chunk = {}, int level = 0);
  const std::vector<ManifestEntry>& entries() const { return entries_; }

  void commit() { files_.commit(); }

 private:
  Role role_;
  FileSet files_;
  std::unique_ptr<MeshWriter> writer_;
  Tally tally_;
  std::optional<PhysicsMaterial> contact_;
  std::vector<ManifestEntry> entries_;
};

}  // namespace meshkiln
