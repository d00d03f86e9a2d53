// Anyone's mesh file. Its reader keeps the promises of ReadSink, and inspect gives a report.

#include <algorithm>

#include "base/read_file.hpp"
#include "format/read/readers.hpp"
#include "fuzz/jobs.hpp"
#include "fuzz/mutators.hpp"
#include "tools/inspect.hpp"

namespace meshkiln::fuzz {
namespace {

constexpr std::array kShapes{
    R"({"type": "plane", "material": {"texture": "tile.png"}})",
    R"({"type": "cube", "output": {"normals": false, "uvs": false}})",
    R"({"type": "plane", "topology": "quads", "resolution": [2, 1]})",
    R"({"type": "plane", "topology": "lines"})",
    R"({"type": "plane", "topology": "points"})",
    R"({"type": "terrain", "samples": 2, "base": 1, "layers": [{"tint": "#482"}]})",
    R"({"type": "terrain", "samples": [3, 2], "chunk": 2, "output": {"origin": "chunk"}})",
    R"({"type": "terrain", "samples": 3, "lods": [9], "collider": {"style": "godot"}})",
    R"({"type": "plane", "resolution": 2, "output": {"compress": "meshopt"}})",
};

// What other programs write, and meshkiln does not.
constexpr std::string_view kTextStl =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
    "endsolid a\n";
constexpr std::string_view kTextPly =
    "ply\nformat ascii 1.0\nelement vertex 5\nproperty double x\nproperty float y\nproperty short z\n"
    "element face 2\nproperty list uchar int vertex_indices\nproperty uchar flags\nend_header\n"
    "0 0 0\n2 0 0\n2 2 0\n1 1 0\n0 2 0\n5 0 1 2 3 4 0\n3 2 1 0 0\n";
constexpr std::string_view kForeignObj =
    "g a b\ns 1\nv 0 0 0 1 0 0\nv 2 0 0 0 1 0\nv 2 2 0 0 0 1\nv 1 1 0 1 1 1\nv 0 2 \\\n0 1 1 1\nvt 0\n"
    "f -5/1 -4/1 -3/1 -2/1 -1/1\nl 1 2 3\np 1 2\n";
constexpr std::string_view kForeignGltf = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
  "nodes": [{"children": [1, 2], "matrix": [1,0,0,0, 0,-1,0,0, 0,0,2,0, 1,2,3,1]}, {"mesh": 0},
    {"mesh": 0, "rotation": [0, 1, 0, 0], "scale": [1, 2, 3], "translation": [4, 5, 6]}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0, "COLOR_0": 0}, "mode": 5},
    {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 6, "material": 0}]}],
  "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
    {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2], "offset": [0, 1], "texCoord": 0}}}}}],
  "textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,AAAA"}],
  "accessors": [{"bufferView": 0, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3",
      "sparse": {"count": 1, "indices": {"bufferView": 1, "byteOffset": 0, "componentType": 5121},
        "values": {"bufferView": 1, "byteOffset": 1}}},
    {"bufferView": 0, "byteOffset": 0, "componentType": 5122, "count": 4, "type": "VEC2"}],
  "bufferViews": [{"buffer": 0, "byteLength": 16, "byteStride": 4},
    {"buffer": 0, "byteOffset": 16, "byteLength": 4}],
  "buffers": [{"byteLength": 21, "uri": "data:;base64,AAAAAP8AAAAA/wAA//8AAAEJCQkA"}]})";

template <typename Values>
void requireAttribute(const Values& values, const Mesh& mesh) {
  require(values.empty() || values.size() == mesh.positions.size(), "an attribute covers every vertex");
  for (const auto& value : values) require(isFinite(value), "every value is finite");
}

void requireSound(const Mesh& mesh) {
  require(!mesh.indices.empty() && mesh.indices.size() % cornersOf(mesh.topology) == 0, "faces are whole");
  require(std::ranges::max(mesh.indices) < mesh.positions.size(), "every index is in range");
  require(std::isfinite(mesh.offset.x) && std::isfinite(mesh.offset.y) && std::isfinite(mesh.offset.z),
          "the offset is finite");
  for (const auto* values : {&mesh.positions, &mesh.normals, &mesh.colors}) requireAttribute(*values, mesh);
  requireAttribute(mesh.uvs, mesh);
  std::size_t covered = 0;
  for (const Submesh& part : mesh.submeshes) {
    require(part.first == covered && part.count > 0 && part.material, "submeshes follow each other");
    covered += part.count;
  }
  require(covered == mesh.indices.size(), "every face has a material");
}

void testMeshFile(const Sample& sample, const std::string& path) {
  save(path, sample.document);
  if (!sample.companion.empty()) save(path.ends_with(".obj") ? "m.mtl" : "m.bin", sample.companion);
  readMeshes(path, {requireSound});
  const Inspection report = inspect(path);
  require(report.meshes == 0 || !report.problems.empty() ||
              (isFinite(report.bounds.low) && isFinite(report.bounds.high)),
          "a file without faults has finite bounds");
  require(!report.watertight || report.triangles > 0, "what is watertight has faces");
}

/// The shapes that the format can hold, as meshkiln writes them.
std::vector<Sample> written(const std::string& extension, const std::string& choices = {}) {
  saveInputs();
  std::vector<Sample> seeds;
  for (const char* shape : kShapes) {
    std::filesystem::remove_all("out");
    std::filesystem::create_directory("out");
    try {
      build(shape, "out/m." + extension);
    } catch (const InputError&) {
      continue;
    }
    SavedFiles files = filesBelow("out");
    seeds.push_back({choices, files.at("out/m." + extension), files["out/m.bin"] + files["out/m.mtl"]});
  }
  require(!seeds.empty(), "every format holds some shape", extension);
  return seeds;
}

std::vector<Sample> with(std::vector<Sample> seeds, const std::string& choices, std::string_view document) {
  seeds.push_back({choices, std::string(document)});
  return seeds;
}

/// The reader of glTF tells GLB by its content.
void testInspect(const Sample& sample) {
  testMeshFile(sample, Chooser(sample).below(2) == 0 ? "m.obj" : "m.gltf");
}

std::vector<Sample> inspectSeeds() {
  const std::string obj(1, 0), gltf(1, 1);
  std::vector<Sample> seeds = with(written("obj", obj), obj, kForeignObj);
  for (const char* extension : {"gltf", "glb"})
    std::ranges::move(written(extension, gltf), std::back_inserter(seeds));
  return with(std::move(seeds), gltf, kForeignGltf);
}

}  // namespace

const FuzzTarget kStlTarget{"stl", 0, [](const Sample& sample) { testMeshFile(sample, "m.stl"); },
                            [] { return with(written("stl"), "", kTextStl); }, mutateNumber};
const FuzzTarget kPlyTarget{"ply", 0, [](const Sample& sample) { testMeshFile(sample, "m.ply"); },
                            [] { return with(written("ply"), "", kTextPly); }, mutateNumber};
const FuzzTarget kInspectTarget{"inspect", 1, testInspect, inspectSeeds, mutateJson};

}  // namespace meshkiln::fuzz
