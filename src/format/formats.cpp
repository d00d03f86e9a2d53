#include "format/formats.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "format/gltf/glb_writer.hpp"
#include "format/gltf/gltf_buffer.hpp"
#include "format/gltf/gltf_document.hpp"
#include "format/gltf/gltf_writer.hpp"
#include "format/obj/obj_writer.hpp"

namespace meshkiln {
namespace {

constexpr std::array kFormats{
    Format{.extension = "obj",
           .holdsQuads = true,
           .holdsLines = true,
           .holdsPoints = true,
           .holdsNormals = true,
           .holdsUvs = true,
           .holdsColors = true,
           .holdsMaterials = true,
           .printsDecimals = true,
           .leastBytes = leastObjBytes,
           .startWriter = startObjWriter},
    Format{.extension = "gltf",
           .holdsLines = true,
           .holdsPoints = true,
           .holdsNormals = true,
           .holdsUvs = true,
           .holdsColors = true,
           .holdsMaterials = true,
           .holdsLevels = true,
           .holdsOffsets = true,
           .embedsMaterials = true,
           .compressible = true,
           .memoryPerMesh = kLeastJsonPerMesh,
           .leastBytes = leastBufferBytes,
           .startWriter = startGltfWriter},
    Format{.extension = "glb",
           .holdsLines = true,
           .holdsPoints = true,
           .holdsNormals = true,
           .holdsUvs = true,
           .holdsColors = true,
           .holdsMaterials = true,
           .holdsLevels = true,
           .holdsOffsets = true,
           .embedsMaterials = true,
           .embedsTextures = true,
           .compressible = true,
           .mostBytes = kMostGlbBytes,
           .memoryPerMesh = kLeastJsonPerMesh,
           .leastBytes = leastBufferBytes,
           .startWriter = startGlbWriter},
};

}  // namespace

std::span<const Format> formats() {
  return kFormats;
}

const Format* findFormat(std::string_view extension) {
  const auto found = std::ranges::find(kFormats, lowerCase(extension), &Format::extension);
  return found == kFormats.end() ? nullptr : &*found;
}

}  // namespace meshkiln
