#include <algorithm>
#include <glm/geometric.hpp>
#include <random>

#include "base/error.hpp"
#include "format/read_meshes.hpp"
#include "format/vertex_cache.hpp"
#include "format/writer_fixtures.hpp"

namespace meshkiln::test::writing {
namespace {

using Indices = std::vector<std::uint32_t>;
using namespace std::string_literals;

struct Found {
  std::vector<Mesh> meshes;
  std::string problems;
};

Found found(const std::string& path) {
  Found file;
  readMeshes(path, {.mesh = [&](const Mesh& mesh) { file.meshes.push_back(mesh); },
                    .problem = [&](const std::string& line) { file.problems += line; }});
  for (const Mesh& mesh : file.meshes) REQUIRE(std::ranges::max(mesh.indices) < mesh.positions.size());
  return file;
}

Mesh firstMeshOf(const std::string& path) {
  const Found file = found(path);
  CHECK(file.problems.empty());
  return file.meshes.at(0);
}

/// Each from its lowest index, so that only the winding counts.
std::vector<Indices> trianglesOf(const Indices& indices) {
  std::vector<Indices> triangles;
  for (auto corner = indices.begin(); corner != indices.end(); corner += 3) {
    Indices& triangle = triangles.emplace_back(corner, corner + 3);
    std::rotate(triangle.begin(), std::ranges::min_element(triangle), triangle.end());
  }
  return triangles;
}

float largestGap(const std::vector<glm::vec3>& got, const std::vector<glm::vec3>& wanted) {
  float gap = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) gap = std::max(gap, glm::distance(got.at(i), wanted[i]));
  return gap;
}

TEST_CASE_FIXTURE(Scratch, "STL and PLY have the same bytes in a file, in a stream and on any threads") {
  for (const int count : {1, 3}) {
    const std::vector meshes(count, stripOf("a", 9000));
    CHECK(written("a.stl", meshes, {.threads = 3}) == streamed("stl", meshes));
    CHECK(written("a.ply", meshes, {.threads = 3}) == streamed("ply", meshes));
    CHECK(contents().size() == 3);
    CHECK(load("a.stl").size() == 84 + std::size_t{50} * 8998 * count);
    const Mesh stl = firstMeshOf("a.stl");
    CHECK(stl.positions.back() == meshes[0].positions.back());
    CHECK(glm::dot(stl.normals[0], glm::normalize(glm::cross(stl.positions[1], stl.positions[2]))) > 0.9999F);
    const Mesh ply = firstMeshOf("a.ply");
    CHECK(ply.indices.back() == 9000 * count - 1);
    CHECK(largestGap(ply.positions, meshes[0].positions) == 0);
    CHECK(largestGap(ply.normals, meshes[0].normals) == 0);
    CHECK(largestGap(ply.colors, meshes[0].colors) < 0.007F);
    CHECK(ply.uvs.back() == meshes[0].uvs.back());
  }
  const Options tooLarge{.outline = {.leastBytes = findFormat("stl")->maxBytes + 1}};
  CHECK(contains(messageOf<InputError>([&] { written("b.stl", {}, tooLarge); }),
                 "b.stl: an STL file holds at most 4,294,967,295 triangles"));
}

TEST_CASE_FIXTURE(Scratch, "PLY holds quads, lines and points, and its data never begins with a line feed") {
  for (const Topology topology : {Topology::Quads, Topology::Lines, Topology::Points}) {
    Mesh mesh = stripOf("a", 5, topology);
    mesh.positions[0].x = std::bit_cast<float>(0x3F80'000AU);
    CHECK_FALSE(contains(written("a.ply", {mesh, mesh}), "end_header\n\n"));
    const Mesh back = firstMeshOf("a.ply");
    CHECK(back.positions[0] == mesh.positions[0]);
    CHECK(back.elements() == (hasFaces(topology) ? 4 : 2) * mesh.elements());
  }
}

TEST_CASE_FIXTURE(Scratch, "compression changes nothing but normals, and those only slightly") {
  for (const Topology topology : {Topology::Triangles, Topology::Lines, Topology::Points}) {
    Mesh mesh = withTexture(stripOf("a", topology == Topology::Lines ? 66000 : 5000, topology), "rock");
    std::mt19937 random(1);
    const auto any = [&] { return static_cast<float>(random() % 2000) - 999.5F; };
    for (glm::vec3& normal : mesh.normals) normal = glm::normalize(glm::vec3{any(), any(), any()});
    CHECK(written("a.glb", {mesh}, {.threads = 3, .compress = true}) ==
          streamed("glb", {mesh}, {.compress = true}));
    written("a.gltf", {mesh, mesh}, {.compress = true});
    for (const std::string& path :
         {"a.glb"s, "a.gltf"s, save("b.gltf", streamed("gltf", {mesh}, {.compress = true}))}) {
      const Mesh back = firstMeshOf(path);
      CHECK((back.positions == mesh.positions && back.uvs == mesh.uvs));
      CHECK((hasFaces(topology) ? trianglesOf(back.indices) == trianglesOf(mesh.indices)
                                : back.indices == mesh.indices));
      CHECK(largestGap(back.normals, mesh.normals) < 0.025F);
      CHECK(largestGap(back.colors, mesh.colors) < 0.0001F);
      CHECK(back.submeshes[0].material->texture->bytes == "pixels of rock");
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "leastBytes holds for what compresses best") {
  Mesh mesh = withAttributes(stripOf("a", 60000), 0);
  std::ranges::fill(mesh.positions, glm::vec3(0));
  const std::uint64_t least = findFormat("glb")->leastBytes(
      {.vertices = 60000, .distinctIndices = mesh.indices.size(), .compressed = true});
  CHECK(least <= written("a.glb", {mesh}, {.compress = true}).size());
  CHECK(findFormat("glb")->leastBytes({.compressed = true}) == 0);
}

TEST_CASE_FIXTURE(Scratch, "an OBJ of a collider has no material library") {
  Mesh mesh = stripOf("a", 3);
  mesh.submeshes[0].material = nullptr;
  CHECK_FALSE(contains(written("a.obj", {mesh}), "mtl"));
  CHECK(contents().size() == 1);
}

const std::string kTextStl =
    "solid one two\r\n FACET NORMAL 0 0 1\n outer loop\n vertex 0 0 0 vertex 1 0 0\n vertex 0 +1e0 0\n"
    "endloop\nendfacet\nendsolid one two\n";
const std::string kTextPly =
    "ply\r\nformat ascii 1.0\r\nelement face 1\nproperty list uchar float texcoord\n"
    "property list uint8 int32 vertex_index\nelement nothing 9999999999999999\nelement vertex 4\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty double z\nproperty float y\n"
    "property short x\nelement edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n"
    "2 0.5 0.5 4 0 1 2 3\n255 0 128 0 0 0\n0 0 0 0 0 2\n0 0 0 0 1 2\n0 0 0 0 1 0\n0 2\n";

TEST_CASE_FIXTURE(Scratch, "STL is read as text, or as binary even if it begins with solid") {
  CHECK(firstMeshOf(save("a.stl", kTextStl)).name == "one two");
  CHECK(found(save("a.stl", kTextStl + kTextStl)).meshes.at(1).positions.at(2) == glm::vec3(0, 1, 0));
  const std::string binary = written("a.stl", {stripOf("a", 6)}).replace(0, 6, "solid ");
  CHECK(firstMeshOf(save("a.stl", binary)).elements() == 4);
  CHECK(contains(found(save("a.stl", binary.substr(0, 200))).problems, "2 of its 4 facets"));
}

TEST_CASE_FIXTURE(Scratch, "PLY is read in any order of elements, properties and bytes") {
  const Found file = found(save("a.ply", kTextPly));
  CHECK(file.problems.empty());
  CHECK(file.meshes.at(0).triangles() == 2);
  CHECK(file.meshes[0].positions[2] == glm::vec3(2, 1, 0));
  CHECK(glm::distance(file.meshes[0].colors[0], {1, 0, 0.2159F}) < 0.001F);
  CHECK(file.meshes.at(1).indices == Indices{0, 2});
  save("b.ply",
       "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty float x\nproperty short y\n"
       "property uchar z\nend_header\n\x3F\x80\0\0\xFF\xFE\x03"s);
  CHECK(firstMeshOf("b.ply").positions[0] == glm::vec3(1, -2, 3));
}

TEST_CASE_FIXTURE(Scratch, "a cut file has a problem, and a damaged one gives only sound meshes") {
  const std::vector meshes{stripOf("a", 6)};
  const std::map<std::string, std::string> files{{"text.stl", kTextStl.substr(0, kTextStl.rfind(" one"))},
                                                 {"text.ply", kTextPly.substr(0, kTextPly.size() - 1)},
                                                 {"a.stl", written("a.stl", meshes)},
                                                 {"a.ply", written("a.ply", meshes)},
                                                 {"a.glb", written("a.glb", meshes, {.compress = true})}};
  std::mt19937 random(2);
  for (const auto& [name, bytes] : files) {
    for (int round = 0; round < 200; ++round) {
      CHECK_FALSE(found(save(name, bytes.substr(0, random() % bytes.size()))).problems.empty());
      std::string damaged = bytes;
      const char letter = static_cast<char>(round % 2 == 0 ? random() : '0' + random() % 10);
      damaged[random() % bytes.size()] = letter;
      found(save(name, damaged));
    }
  }
}

TEST_CASE("ordering for the vertex cache keeps the triangles and brings neighbours together") {
  for (const std::uint32_t spacing : {1, 100}) {
    Indices indices;
    for (std::uint32_t i = 0; i < 500; ++i) {
      const std::uint32_t first = i * 211 % 500;
      indices.insert(indices.end(), {first * spacing, (first + 1) * spacing, (first + 2) * spacing});
    }
    const auto before = trianglesOf(indices);
    orderForVertexCache(indices, std::size_t{502} * spacing);
    const auto after = trianglesOf(indices);
    CHECK(std::ranges::is_permutation(before, after));
    int jumps = 0;
    for (std::size_t i = 1; i < after.size(); ++i)
      jumps += std::max(after[i][0], after[i - 1][0]) - std::min(after[i][0], after[i - 1][0]) > 8 * spacing;
    CHECK(jumps < 10);
  }
}

}  // namespace
}  // namespace meshkiln::test::writing
