#pragma once

#include <set>
#include <string>

#include "format/mesh_writer.hpp"
#include "format/texture_files.hpp"

namespace meshkiln {

/// The material library beside an OBJ file, and its images.
class MtlWriter {
 public:
  explicit MtlWriter(const WriterContext& context);

  const std::string& fileName() const { return fileName_; }

  /// The word for `usemtl`. Writes the material the first time. `texture` may be null.
  std::string use(const Material& material, const Texture* texture);

 private:
  std::string fileName_;
  OutputFile& file_;
  TextureFiles textures_;
  std::set<std::string> written_;
};

}  // namespace meshkiln
