#include "format/texture_files.hpp"

#include <fmt/format.h>

#include "format/safe_names.hpp"

namespace meshkiln {

std::string textureFileName(std::string_view prefix, const Texture& texture) {
  return safeFileName(fmt::format("{}_{}", prefix, texture.name), texture.extension);
}

std::string TextureFiles::place(const Texture& texture) {
  if (!texture.isBaked && !sharedPrefix_.empty()) return textureFileName(sharedPrefix_, texture);
  std::string name = textureFileName(files_.path().stem().string(), texture);
  if (written_.insert(name).second) {
    OutputFile& file = files_.add(name, "texture");
    file.write(texture.bytes);
    file.close();  // There may be more textures than descriptors.
  }
  return name;
}

}  // namespace meshkiln
