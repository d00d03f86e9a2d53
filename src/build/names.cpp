#include "build/names.hpp"

namespace meshkiln {

std::string chunkName(const Job& job, const Chunk& chunk) {
  const std::string& name = job.preset.name;
  if (job.plan.count() == 1 && !job.toFolder()) return name;
  return fmt::format("{}{}{}_{}_{}", name, chunk.face.empty() ? "" : "_", chunk.face, chunk.x, chunk.z);
}

std::string levelName(const Job& job, const Chunk& chunk, std::size_t level) {
  const bool numbered = job.toFolder() ? job.preset.levels() > 1 : level > 0;
  return numbered ? fmt::format("{}_LOD{}", chunkName(job, chunk), level) : chunkName(job, chunk);
}

std::string colliderName(const Job& job, const Chunk& chunk) {
  return job.preset.collider->ownFile ? chunkName(job, chunk) + "_collider"
                                      : levelName(job, chunk, 0) + "-colonly";
}

std::filesystem::path colliderFileBeside(const std::filesystem::path& mesh) {
  return mesh.parent_path() / (mesh.stem().string() + "_collider" + mesh.extension().string());
}

}  // namespace meshkiln
