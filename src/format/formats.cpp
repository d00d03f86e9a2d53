#include "format/formats.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "format/gltf/glb_writer.hpp"
#include "format/gltf/gltf_buffer.hpp"
#include "format/gltf/gltf_document.hpp"
#include "format/gltf/gltf_reader.hpp"
#include "format/gltf/gltf_writer.hpp"
#include "format/obj/obj_reader.hpp"
#include "format/obj/obj_writer.hpp"
#include "format/ply/ply_reader.hpp"
#include "format/ply/ply_writer.hpp"
#include "format/stl/stl_reader.hpp"
#include "format/stl/stl_writer.hpp"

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
           .startWriter = startObjWriter,
           .read = readObj},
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
           .memoryPerMesh = kMinJsonPerMesh,
           .leastBytes = leastBufferBytes,
           .startWriter = startGltfWriter,
           .read = readGltf},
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
           .mostBytes = kMaxGlbBytes,
           .memoryPerMesh = kMinJsonPerMesh,
           .leastBytes = leastBufferBytes,
           .startWriter = startGlbWriter,
           .read = readGltf},
    Format{.extension = "stl",
           .zUpByDefault = true,
           .mostBytes = kMaxStlBytes,
           .leastBytes = leastStlBytes,
           .startWriter = startStlWriter,
           .read = readStl},
    Format{.extension = "ply",
           .holdsQuads = true,
           .holdsLines = true,
           .holdsPoints = true,
           .holdsNormals = true,
           .holdsUvs = true,
           .holdsColors = true,
           .mostVertices = kMaxPlyVertices,
           .leastBytes = leastPlyBytes,
           .startWriter = startPlyWriter,
           .read = readPly},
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
