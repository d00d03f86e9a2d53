#include "format/formats.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "format/glb_writer.hpp"
#include "format/gltf_buffer.hpp"
#include "format/gltf_document.hpp"
#include "format/gltf_writer.hpp"
#include "format/obj_writer.hpp"

namespace meshkiln {
namespace {

constexpr std::array kFormats{
    Format{.extension = "obj",
           .holdsQuads = true,
           .printsDecimals = true,
           .leastBytes = leastObjBytes,
           .startWriter = startObjWriter},
    Format{.extension = "gltf",
           .holdsOffsets = true,
           .memoryPerMesh = kLeastJsonPerMesh,
           .leastBytes = leastBufferBytes,
           .startWriter = startGltfWriter},
    Format{.extension = "glb",
           .holdsOffsets = true,
           .embedsTextures = true,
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
