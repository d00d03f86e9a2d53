#include "format/gltf/glb_json_bound.hpp"

#include <string>

// Each kind of object that a GltfDocument holds is spelled out here with all its optional members, and
// with a mark for each value that varies:
//   #  an index into a top-level array     $  a count of bytes or elements
//   %  a double                            @  a name

namespace meshkiln {
namespace {

constexpr std::string_view kFrame =
    R"({"buffers":[{"byteLength":$}],"asset":{"generator":"","version":"2.0"},"scene":0,)"
    R"("scenes":[{"nodes":[]}],"nodes":[],"meshes":[],"materials":[],"textures":[],"samplers":[)"
    R"({"magFilter":9729,"minFilter":9987,"wrapS":10497,"wrapT":10497},)"
    R"({"magFilter":9729,"minFilter":9987,"wrapS":33071,"wrapT":33071}],)"
    R"("images":[],"accessors":[],"bufferViews":[]})";

constexpr std::string_view kMesh =
    R"(#,{"mesh":#,"name":"@","translation":[%,%,%]},{"name":"@","primitives":[]},)"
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

constexpr std::uint64_t kLongestCount = std::string_view("4294967295").size();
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

std::uint64_t mostGlbJsonBytes(const FileOutline& outline, std::string_view generator) {
  const std::uint64_t submeshes = outline.meshes * outline.submeshes;
  const std::uint64_t materials = outline.materials + (outline.materialPerMesh ? outline.meshes : 0);
  const std::uint64_t views = outline.meshes * kViewsInMesh + submeshes + materials;
  const std::uint64_t indexBytes = std::to_string(views).size();  // No array is longer than that of views.
  const auto longest = [&](std::string_view pattern) {
    return longestText(pattern, indexBytes, outline.longestName * kLongestEscape);
  };
  return longest(kFrame) + generator.size() * kLongestEscape + outline.meshes * longest(kMesh) +
         submeshes * longest(kSubmesh) + materials * longest(kMaterial) + views * longest(kView);
}

}  // namespace meshkiln
