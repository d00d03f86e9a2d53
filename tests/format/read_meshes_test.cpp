#include "format/read_meshes.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "mesh/measure.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

using Json = nlohmann::json;
using Indices = std::vector<std::uint32_t>;

struct Read {
  std::vector<Mesh> meshes;
  std::string problems;
  std::uint64_t vertices = 0;
};

void checkPromises(const Mesh& mesh) {
  REQUIRE(mesh.elements() > 0);
  REQUIRE(mesh.indices.size() % cornersOf(mesh.topology) == 0);
  REQUIRE(std::ranges::max(mesh.indices) < mesh.positions.size());
  for (const std::size_t size : {mesh.normals.size(), mesh.uvs.size(), mesh.colors.size()}) {
    REQUIRE((size == 0 || size == mesh.positions.size()));
  }
  for (const glm::dvec3 position : mesh.positions) REQUIRE(std::isfinite(glm::length(position)));
  REQUIRE(mesh.submeshes.back().first + mesh.submeshes.back().count == mesh.indices.size());
}

Read readBack(const std::string& name, std::string_view bytes) {
  Read read;
  readMeshes(save(name, bytes), {.mesh = [&](const Mesh& mesh) { read.meshes.push_back(mesh); },
                                 .problem = [&](const std::string& line) { read.problems += line + "\n"; },
                                 .storedVertices = [&](std::uint64_t count) { read.vertices += count; }});
  std::ranges::for_each(read.meshes, checkPromises);
  return read;
}

Mesh onlyMesh(const Read& read) {
  CHECK(read.problems.empty());
  REQUIRE(read.meshes.size() == 1);
  return read.meshes[0];
}

const std::string kSquare = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";

/// A unit square that faces +Z, to which a test adds or changes what it is about.
struct Gltf {
  Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                              "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]})");
  std::string buffer;

  Gltf() {
    accessor<float>({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}, 5126, "VEC3", 4);
    accessor<std::uint8_t>({0, 1, 2, 0, 2, 3}, 5121, "SCALAR", 6);
  }
  std::size_t view(std::string_view bytes) {
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
    buffer.append(bytes).append(-bytes.size() % 4, '\0');
    json["buffers"][0]["byteLength"] = buffer.size();
    return json["bufferViews"].size() - 1;
  }
  template <typename Stored>
  std::size_t accessor(const std::vector<Stored>& values, int componentType, const char* type, int count) {
    const std::size_t where = view(bytesOf(values));
    json["accessors"].push_back(
        {{"bufferView", where}, {"componentType", componentType}, {"type", type}, {"count", count}});
    return json["accessors"].size() - 1;
  }
  Json& primitive() { return json["meshes"][0]["primitives"][0]; }
  std::string glb() const {
    const auto word = [](std::size_t value) {
      return std::string(bytesOf(Indices{static_cast<std::uint32_t>(value)}));
    };
    std::string text = json.dump();
    text.append(-text.size() % 4, ' ');
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
           word(buffer.size()) + std::string("BIN\0", 4) + buffer;
  }
  Read read() const { return readBack("a.glb", glb()); }
};

TEST_CASE_FIXTURE(Scratch, "only an absent file or an unknown extension throws") {
  const auto read = [](const char* path) { return messageOf<InputError>([&] { readMeshes(path, {}); }); };
  CHECK(contains(read("absent.obj"), "absent.obj"));
  CHECK(contains(read("absent.glb"), "absent.glb"));
  CHECK(contains(read("a.fbx"), ".obj, .gltf"));
  const std::string page = "<html>\x01\xFF</html>";
  CHECK(readBack("a.OBJ", "").problems == "the file holds no vertices\n");
  CHECK(contains(readBack("a.OBJ", page).problems, "1 line is not OBJ: line 1"));
  for (const char* name : {"a.gltf", "a.glb"}) {
    CHECK(readBack(name, "").problems == "the file is empty\n");
    CHECK(readBack(name, page).problems == "the JSON is corrupt at byte 1\n");
  }
}

TEST_CASE_FIXTURE(Scratch, "every spelling of an OBJ gives the same mesh") {
  const Mesh plain = onlyMesh(readBack("a.obj", kSquare + "f 1 2 3\nf 1 3 4\n"));
  CHECK(plain.indices == Indices{0, 1, 2, 0, 2, 3});
  const std::string windows =
      "\xEF\xBB\xBFv\t0 -0 0.\r\n v +1 0 1e-999 1 # c\r\n# C:\\\r\nv 1 \\\r\n1 "
      "0\r\nv 0 .1e1 0\r\nf 1\t2 \\\r\n3 4 \r\n";
  for (const std::string& text :
       std::vector<std::string>{kSquare + "f -4 -3 -2 -1", "f 1 2 3 4\n" + kSquare,
                                "mtllib absent.mtl\nusemtl x\ns off\n" + kSquare + "f 1 2 3 4", windows,
                                "v 0 0 0\rv 1 0 0\rv 1 1 0\rv 0 1 0\rf 1/ 2/ 3/ 4/\r",
                                "#" + std::string(65530, '.') + "\r\n" + kSquare + "f 1 2 3 4"}) {
    const Mesh mesh = onlyMesh(readBack("a.obj", text));
    CHECK(mesh.positions == plain.positions);
    CHECK(mesh.indices == plain.indices);
  }
}

TEST_CASE_FIXTURE(Scratch, "concave OBJ polygons are covered exactly, from whichever corner they start") {
  const std::vector<std::pair<std::vector<glm::ivec2>, double>> polygons{
      {{{0, 0}, {2, 1}, {4, 0}, {2, 3}}, 4},
      {{{0, 0}, {1, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}, 5}};
  for (const auto& [corners, area] : polygons) {
    for (std::size_t start = 0; start < corners.size(); ++start) {
      std::string text, face = "f";
      for (std::size_t i = 0; i < corners.size(); ++i) {
        text += fmt::format("v {} {} 7\n", corners[i].x - 50, corners[i].y + 9);
        face += fmt::format(" {}", (start + i) % corners.size() + 1);
      }
      const Mesh mesh = onlyMesh(readBack("a.obj", text + face));
      double sum = 0;
      for (std::size_t i = 0; i < mesh.elements(); ++i) {
        CHECK(areaVector(mesh, i).z > 0);
        sum += areaVector(mesh, i).z / 2;
      }
      CHECK(sum == area);
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "OBJ objects, lines and points") {
  const Read read = readBack("a.obj", kSquare + "o a\ng x\nl 1 2 3\ng y\np 1 4\no b c\nf 1 2 3\n");
  REQUIRE(read.meshes.size() == 3);
  CHECK(read.meshes[0].indices == Indices{0, 1, 1, 2});
  CHECK(read.meshes[1].topology == Topology::Points);
  CHECK(read.meshes[2].name == "b c");
  CHECK(read.vertices == 4);
  CHECK(readBack("a.obj", kSquare + "g a\nf 1 2 3\ng b\nf 1 3 4\n").meshes.size() == 2);
  CHECK(onlyMesh(readBack("a.obj", kSquare)).elements() == 4);
}

TEST_CASE_FIXTURE(Scratch, "OBJ colours, UVs and materials arrive in the conventions of Mesh") {
  save("in/my lib.mtl", "newmtl red one\r\nKd 1 0.5 0\r\nnewmtl wood\r\nmap_Kd -clamp on maps\\a b.png\r\n");
  save("in/maps/a b.png", "pixels");
  const Mesh mesh = onlyMesh(readBack("in/a.obj",
                                      "mtllib my lib.mtl\nv 0 0 0 0.5 0 1\nv 1 0 0\nv 1 1 0\nvt 0.5 0.25\n"
                                      "usemtl red one\nf 1/1 2/1 3/1\nusemtl wood\nf 3/1 2/1 1/1\n"));
  CHECK(mesh.colors[0].r == doctest::Approx(0.21404));
  CHECK(mesh.colors[1] == glm::vec3(1));
  CHECK(mesh.uvs == std::vector<glm::vec2>(3, {0.5, 0.75}));
  REQUIRE(mesh.submeshes.size() == 2);
  CHECK(mesh.submeshes[0].material->color == glm::dvec3(1, 0.5, 0));
  const Material& wood = *mesh.submeshes[1].material;
  CHECK(wood.color == glm::dvec3(1));
  CHECK(wood.texture->bytes == "pixels");
  CHECK_FALSE(wood.texture->repeats);
}

TEST_CASE_FIXTURE(Scratch, "a faulty OBJ line is reported with its number, and its face left out") {
  const std::vector<std::pair<std::string, std::string>> cases{{"v nan 0 0\nf 1 2 5", "not finite"},
                                                               {"v 0 -inf 0\nf 1 2 5", "not finite"},
                                                               {"v 1e39 0 0\nf 1 2 5", "not finite"},
                                                               {"v 1,5 0 0\nf 1 2 5", "not a number"},
                                                               {"v 1 2\nf 1 2 5", "too few"},
                                                               {"vn 0 x 0", "not a number"},
                                                               {"hello", "not OBJ"},
                                                               {"f 0 1 2", "out of range"},
                                                               {"f 1 2 5", "out of range"},
                                                               {"f -5 1 2", "out of range"},
                                                               {"f 1 2 4294967299", "out of range"},
                                                               {"l 1 9", "out of range"},
                                                               {"f 1 2", "malformed"},
                                                               {"f 1 2 3x", "malformed"},
                                                               {"f 1 2 /3", "malformed"},
                                                               {"f 1/1 2 3", "malformed"},
                                                               {"f 1/1/1/1 2 3", "malformed"}};
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    const Read read = readBack("a.obj", kSquare + entry.first + "\nf 1 2 3\n");
    CHECK(contains(read.problems, entry.second));
    CHECK(contains(read.problems, "line 5"));
    CHECK(read.meshes.at(0).elements() == 1);
  }
  CHECK(readBack("a.obj", kSquare + "f 1 2 9\nf 1 2 8\n").problems ==
        "2 faces have an index out of range; the first: line 5\n");
}

TEST_CASE_FIXTURE(Scratch, "glTF nodes place a mesh, and a mirror keeps its facing") {
  Gltf gltf;
  gltf.primitive()["attributes"]["NORMAL"] =
      gltf.accessor<float>({0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}, 5126, "VEC3", 4);
  gltf.json["nodes"] =
      Json::parse(R"([{"mesh": 0}, {"mesh": 0, "scale": [-2, 1, 1], "rotation": [0, 1, 0, 0]},
      {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 6, 7, 1]}])");
  gltf.json["scenes"].push_back({{"nodes", {2}}});
  gltf.json["scene"] = 1;
  const Mesh mesh = onlyMesh(gltf.read());
  CHECK(mesh.positions[2] == glm::vec3(2, 1, 0));
  CHECK(mesh.offset == glm::dvec3(5, 6, 7));
  CHECK(mesh.normals[0] == glm::vec3(0, 0, -1));
  CHECK(areaVector(mesh, 0).z < 0);
  gltf.json.erase("scenes");
  CHECK(onlyMesh(gltf.read()).positions[2] == glm::vec3(1, 1, 0));
}

TEST_CASE_FIXTURE(Scratch, "glTF strips, fans and loops become lists") {
  Gltf gltf;
  gltf.primitive().erase("indices");
  const std::map<int, Indices> lists{
      {0, {0, 1, 2, 3}},       {1, {0, 1, 2, 3}},       {2, {0, 1, 1, 2, 2, 3, 3, 0}},
      {3, {0, 1, 1, 2, 2, 3}}, {5, {0, 1, 2, 2, 1, 3}}, {6, {0, 1, 2, 0, 2, 3}}};
  for (const auto& entry : lists) {
    gltf.primitive()["mode"] = entry.first;
    CHECK(onlyMesh(gltf.read()).indices == entry.second);
  }
}

TEST_CASE_FIXTURE(Scratch, "glTF accessors may be strided, normalised and sparse") {
  Gltf gltf;
  Json& attributes = gltf.primitive()["attributes"];
  attributes["POSITION"] =
      gltf.accessor<std::int16_t>({0, 0, 0, 9, -3, 0, 0, 9, 0, 4, 0, 9, 0, 0, 5}, 5122, "VEC3", 4);
  gltf.json["bufferViews"].back()["byteStride"] = 8;
  attributes["TEXCOORD_0"] = gltf.accessor<std::int8_t>({-128, 127, 0, 0, 0, 0, 0, 0}, 5120, "VEC2", 4);
  gltf.json["accessors"].back()["normalized"] = true;
  const Json places{{"bufferView", gltf.view("\x02")}, {"componentType", 5121}};
  const Json values{{"bufferView", gltf.view(bytesOf(std::vector<std::uint16_t>{65535, 0, 13107, 1}))}};
  attributes["COLOR_0"] = gltf.json["accessors"].size();
  gltf.json["accessors"].push_back({{"componentType", 5123},
                                    {"type", "VEC4"},
                                    {"count", 4},
                                    {"normalized", true},
                                    {"sparse", {{"count", 1}, {"indices", places}, {"values", values}}}});
  const Mesh mesh = onlyMesh(gltf.read());
  CHECK(mesh.positions == std::vector<glm::vec3>{{0, 0, 0}, {-3, 0, 0}, {0, 4, 0}, {0, 0, 5}});
  CHECK(mesh.uvs[0] == glm::vec2(-1, 1));
  CHECK(mesh.colors == std::vector<glm::vec3>{{0, 0, 0}, {0, 0, 0}, {1, 0, 0.2}, {0, 0, 0}});
}

TEST_CASE_FIXTURE(Scratch, "glTF primitives share vertices, and bring materials by URI") {
  Gltf gltf;
  gltf.primitive()["attributes"]["TEXCOORD_1"] =
      gltf.accessor<float>({1, 0, 0, 0, 0, 0, 0, 0}, 5126, "VEC2", 4);
  gltf.primitive()["material"] = 0;
  gltf.json["meshes"][0]["primitives"].push_back(Json(gltf.primitive()));
  gltf.json.merge_patch(Json::parse(R"({
      "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [0.21404, 0, 1, 1], "baseColorTexture": {"index": 0,
          "texCoord": 1, "extensions": {"KHR_texture_transform": {"rotation": 1.5707963, "scale": [2, 2], "offset": [0, 5]}}}}}],
      "textures": [{"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071, "wrapT": 33071}],
      "images": [{"uri": "data:image/webp;base64,cGl4ZWxz"}]})"));
  gltf.json["buffers"][0]["uri"] = "a%20b+%23.bin";
  CHECK(contains(readBack("in/a.gltf", gltf.json.dump()).problems, "\"a b+#.bin\" is missing"));
  save("in/a b+#.bin", gltf.buffer);
  const Read read = readBack("in/a.gltf", "\xEF\xBB\xBF" + gltf.json.dump());
  const Mesh mesh = onlyMesh(read);
  CHECK(read.vertices == 4);
  CHECK(mesh.positions.size() == 4);
  CHECK(mesh.triangles() == 4);
  CHECK(mesh.uvs[0].y == doctest::Approx(3));
  const Material& material = *mesh.submeshes[0].material;
  CHECK(material.color.r == doctest::Approx(0.5));
  CHECK(material.texture->bytes == "pixels");
  CHECK_FALSE(material.texture->repeats);
}

TEST_CASE_FIXTURE(Scratch, "the sink hears of every other file that is opened, and may refuse it") {
  using Paths = std::vector<std::filesystem::path>;
  Gltf gltf;
  gltf.primitive()["material"] = 0;
  gltf.json.merge_patch(Json::parse(R"({"textures": [{"source": 0}], "images": [{"uri": "wood.png"}],
      "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"));
  gltf.json["buffers"][0]["uri"] = "a.bin";
  save("in/a.gltf", gltf.json.dump());
  save("in/a.bin", gltf.buffer);
  save("in/a.obj", "mtllib a.mtl\n" + kSquare + "f 1 2 3\n");
  save("in/a.mtl", "newmtl wood\nmap_Kd wood.png\nnewmtl stone\nmap_Kd absent.png\n");
  save("in/wood.png", "pixels");
  const std::map<std::string, Paths> cases{{"in/a.obj", {"in/a.mtl", "in/wood.png"}},
                                           {"in/a.gltf", {"in/a.bin", "in/wood.png"}}};
  for (const auto& entry : cases) {
    Paths heard;
    ReadSink sink{.mesh = [](const Mesh&) {}, .companion = [&](const auto& path) { heard.push_back(path); }};
    readMeshes(entry.first, sink);
    std::ranges::sort(heard);
    CHECK(heard == entry.second);
    for (const std::filesystem::path& refused : entry.second) {
      sink.companion = [&](const auto& path) {
        if (path == refused) throw InputError("not this one");
      };
      CHECK(messageOf<InputError>([&] { readMeshes(entry.first, sink); }) == "not this one");
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "a faulty glTF document is reported") {
  const std::vector<std::tuple<std::string, Json, std::string>> cases{
      {"/accessors/0/count", 3, "index 3 of 3 vertices"},
      {"/accessors/0/count", 1ULL << 62, "accessor 0 runs past"},
      {"/accessors/0/byteOffset", ~0ULL, "accessor 0 runs past"},
      {"/accessors/0", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 4'000'000'000}}, "far more"},
      {"/accessors/1/count", 5, "ends within a face"},
      {"/accessors/1/componentType", 5120, "not unsigned"},
      {"/bufferViews/0/byteLength", 999, "buffer view 0 runs past"},
      {"/bufferViews/0/byteStride", 4, "overlap"},
      {"/buffers/0/byteLength", 999, "truncated"},
      {"/buffers/0/byteLength", -3.4e38, "a byteLength is -3.4e+38"},
      {"/images/0/bufferView", 0.5, "a bufferView is 0.5"},
      {"/bufferViews/0/extensions/EXT_meshopt_compression/buffer", 1ULL << 32, "a buffer is 4294967296"},
      {"/bufferViews/0/extensions/EXT_meshopt_compression/count", 1e308, "a count is 1e+308"},
      {"/nodes/0/children", Json::array({0}), "cycle"},
      {"/nodes/0/mesh", 7, "no mesh 7"},
      {"/nodes/0/scale", {1e300, 1, 1}, "not finite"},
      {"/meshes/0/primitives/0/attributes", 1, "corrupt"},
      {"/meshes/0/primitives", 1, "no primitives"},
      {"/extensionsRequired", {"KHR_draco_mesh_compression"}, "KHR_draco_mesh_compression"},
      {"/extras", Json::parse(std::string(200, '[') + std::string(200, ']')), "levels deep"}};
  for (const auto& [where, value, problem] : cases) {
    Gltf gltf;
    gltf.json[Json::json_pointer(where)] = value;
    const std::string problems = gltf.read().problems;
    CHECK_MESSAGE(contains(problems, problem), problems);
  }
}

TEST_CASE_FIXTURE(Scratch, "a cut GLB is truncated, and no damage breaks the promises of ReadSink") {
  const std::string glb = Gltf().glb();
  for (std::size_t size = 4; size < glb.size(); size += 3) {
    CHECK(contains(readBack("a.glb", glb.substr(0, size)).problems, "truncated"));
  }
  std::mt19937 random(1);
  const std::string obj = kSquare + "vt 0 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1 -1/1/1\nl 1 2\n";
  const std::string_view letters = "0123456789-e/ \n\\\x7F\xFF";
  for (int round = 0; round < 2000; ++round) {
    std::string bytes = round % 2 == 0 ? glb : obj;
    for (int i = 0; i < 2; ++i) bytes[random() % bytes.size()] = letters[random() % letters.size()];
    readBack(round % 2 == 0 ? "a.glb" : "a.obj", bytes);
  }
}

}  // namespace
}  // namespace meshkiln::test
