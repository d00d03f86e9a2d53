#include "format/gltf/glb_json_bound.hpp"

#include <string>

// Each kind of object that a GltfDocument holds is spelled out here with all its optional members, and
// with a mark for each value that varies:
//   #  an index into a top-level array     $  a count of bytes or elements
//   %  a double                            @  a name
//   &  a count of bytes before compression

namespace meshkiln {
namespace {

constexpr std::string_view kFrame =
    R"({"buffers":[{"byteLength":$}],"asset":{"generator":"","version":"2.0"},"scene":0,)"
    R"("scenes":[{"nodes":[]}],"nodes":[],"meshes":[],"materials":[],"textures":[],"samplers":[)"
    R"({"magFilter":9729,"minFilter":9987,"wrapS":10497,"wrapT":10497},)"
    R"({"magFilter":9729,"minFilter":9987,"wrapS":33071,"wrapT":33071}],)"
    R"("images":[],"accessors":[],"bufferViews":[],"extensionsUsed":["MSFT_lod"]})";

// The first index stands in the scene or in the `ids` of a finer level.
constexpr std::string_view kMesh =
    R"(#,{"extensions":{"MSFT_lod":{"ids":[]}},"extras":{"friction":%,"restitution":%},)"
    R"("mesh":#,"name":"@","translation":[%,%,%]},{"name":"@","primitives":[]},)"
    R"({"bufferView":#,"componentType":5126,"count":$,"max":[%,%,%],"min":[%,%,%],"type":"VEC3"},)"
    R"({"bufferView":#,"componentType":5126,"count":$,"type":"VEC3"},)"
    R"({"bufferView":#,"componentType":5126,"count":$,"type":"VEC2"},)"
    R"({"bufferView":#,"componentType":5123,"count":$,"normalized":true,"type":"VEC4"},)";
constexpr std::uint64_t kViewsInMesh = 4;

constexpr std::string_view kSubmesh =
    R"({"attributes":{"COLOR_0":#,"NORMAL":#,"POSITION":#,"TEXCOORD_0":#},"indices":#,"material":#,"mode":4},)"
    R"({"bufferView":#,"componentType":5125,"count":$,"type":"SCALAR"},)";

constexpr std::string_view kMaterial =
    R"({"name":"@","pbrMetallicRoughness":{"baseColorFactor":[%,%,%,1.0],"baseColorTexture":{"index":#},)"
    R"("metallicFactor":%,"roughnessFactor":%}},{"sampler":0,"source":#},)"
    R"({"bufferView":#,"mimeType":"image/jpeg","name":"@"},)";

constexpr std::string_view kView = R"({"buffer":0,"byteLength":$,"byteOffset":$,"target":34962},)";

// What compression adds to the frame and to a mesh, and what it makes of a view.
constexpr std::string_view kCompressedFrame =
    R"(,{"byteLength":&,"extensions":{"EXT_meshopt_compression":{"fallback":true}}})"
    R"("EXT_meshopt_compression","KHR_mesh_quantization",)"
    R"("extensionsRequired":["EXT_meshopt_compression","KHR_mesh_quantization"],)";
constexpr std::string_view kCompressedMesh = R"("normalized":true,"filter":"OCTAHEDRAL",)";
constexpr std::string_view kCompressedView =
    R"({"buffer":1,"byteLength":&,"byteOffset":&,"byteStride":12,"target":34962,)"
    R"("extensions":{"EXT_meshopt_compression":)"
    R"({"buffer":0,"byteLength":$,"byteOffset":$,"byteStride":12,"count":&,"mode":"ATTRIBUTES"}}},)";

constexpr std::uint64_t kLongestCount = std::string_view("4294967295").size();
constexpr std::uint64_t kLongestRawCount = kLongestCount + 2;  // Nothing shrinks a hundredfold.
constexpr std::uint64_t kLongestDouble = std::string_view("-1.2345678901234567e-308").size();
constexpr std::uint64_t kLongestEscape = std::string_view("\\u001f").size();

std::uint64_t longestText(std::string_view pattern, std::uint64_t indexBytes, std::uint64_t nameBytes) {
  std::uint64_t bytes = 0;
  for (const char mark : pattern) {
    switch (mark) {
      case '#':
        bytes += indexBytes;
        break;
      case '$':
        bytes += kLongestCount;
        break;
      case '&':
        bytes += kLongestRawCount;
        break;
      case '%':
        bytes += kLongestDouble;
        break;
      case '@':
        bytes += nameBytes;
        break;
      default:
        ++bytes;
    }
  }
  return bytes;
}

}  // namespace

std::uint64_t mostGlbJsonBytes(const FileOutline& outline, std::string_view generator, bool compressed) {
  const std::uint64_t submeshes = outline.meshes * outline.submeshes;
  const std::uint64_t materials = outline.materials + (outline.materialPerMesh ? outline.meshes : 0);
  const std::uint64_t views = outline.meshes * kViewsInMesh + submeshes + materials;
  const std::uint64_t indexBytes = std::to_string(views).size();  // No array is longer than that of views.
  const auto longest = [&](std::string_view pattern) {
    return longestText(pattern, indexBytes, outline.longestName * kLongestEscape);
  };
  const std::uint64_t ofCompression =
      compressed ? longest(kCompressedFrame) + outline.meshes * longest(kCompressedMesh) : 0;
  return longest(kFrame) + ofCompression + generator.size() * kLongestEscape +
         outline.meshes * longest(kMesh) + submeshes * longest(kSubmesh) + materials * longest(kMaterial) +
         views * longest(compressed ? kCompressedView : kView);
}

}  // namespace meshkiln
