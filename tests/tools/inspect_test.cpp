#include "tools/inspect.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <random>

#include "format/formats.hpp"
#include "mesh/measure.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

/// With relative indices, so that objects can be joined.
std::string objOf(const Mesh& mesh) {
  std::string text = "o part\n";
  for (const glm::vec3& p : mesh.positions) text += fmt::format("v {} {} {}\n", p.x, p.y, p.z);
  for (const glm::vec3& n : mesh.normals) text += fmt::format("vn {} {} {}\n", n.x, n.y, n.z);
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    const auto index = mesh.indices[i] - std::ssize(mesh.positions);
    text += fmt::format("{} {}", i % 3 == 0 ? "\nf" : "", index);
    if (!mesh.normals.empty()) text += fmt::format("//{}", index);
  }
  return text + "\n";
}

Inspection inspectText(const std::string& text) {
  return inspect(save("a.obj", text));
}

std::string onlyProblem(const Mesh& mesh) {
  const Inspection report = inspectText(objOf(mesh));
  REQUIRE(report.problems.size() == 1);
  return report.problems[0];
}

void reverse(Mesh& mesh, std::size_t first, std::size_t count = 1) {
  for (std::size_t i = first; i < first + count; ++i) std::swap(mesh.indices[3 * i], mesh.indices[3 * i + 1]);
}

/// Faces `first` to `last` - 1 of the unit cube. The odd ones spell their zeros as -0.
Mesh cubeFaces(int first, int last) {
  Mesh mesh;
  for (int face = first; face < last; ++face) {
    const int axis = face / 2;
    const bool far = face % 2 == 1;
    for (const std::uint32_t corner : {0, 1, 3, 0, 3, 2}) mesh.indices.push_back(4 * (face - first) + corner);
    if (!far) reverse(mesh, mesh.elements() - 2, 2);
    for (int corner = 0; corner < 4; ++corner) {
      glm::vec3 position(far ? -0.0F : 0.0F);
      if (far) position[axis] = 1;
      if (corner % 2 == 1) position[(axis + 1) % 3] = 1;
      if (corner >= 2) position[(axis + 2) % 3] = 1;
      mesh.positions.push_back(position);
      mesh.normals.emplace_back(0)[axis] = far ? 1 : -1;
    }
  }
  return mesh;
}

/// Every `step`th vertex of a grid, from `margin` to `side` - `margin`.
std::vector<std::uint32_t> gridIndices(std::uint32_t side, std::uint32_t margin, std::uint32_t step) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t row = margin; row + step + margin < side; row += step) {
    for (std::uint32_t column = margin; column + step + margin < side; column += step) {
      const std::uint32_t a = row * side + column, b = a + step, c = a + step * side, d = c + step;
      indices.insert(indices.end(), {a, c, d, d, b, a});
    }
  }
  return indices;
}

/// A chunk of random heights, whose normals also count the triangles outside it and those it leaves out.
Mesh roughChunk(std::uint32_t cells, std::uint32_t step, float height, std::mt19937& random) {
  const std::uint32_t side = cells * step + 3;
  Mesh mesh;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    mesh.positions.emplace_back(i % side, height * static_cast<float>(random() % 1000) / 1000, i / side);
  }
  mesh.indices = gridIndices(side, 0, 1);
  mesh.normals.resize(mesh.positions.size());
  for (std::size_t i = 0; i < mesh.indices.size(); ++i)
    mesh.normals[mesh.indices[i]] += areaVector(mesh, i / 3);
  for (glm::vec3& normal : mesh.normals) normal = glm::normalize(normal);
  mesh.indices = gridIndices(side, 1, step);
  return mesh;
}

Inspection inspectGlb(std::vector<Mesh> meshes) {
  FileSet files("a.glb", "mesh", false);
  Workers workers(1);
  const auto writer =
      findFormat("glb")->startWriter({files, workers, {.meshes = 2, .longestName = 16}, "test"});
  for (Mesh& mesh : meshes) {
    mesh.submeshes = {{nullptr, 0, mesh.indices.size()}};
    writer->add(mesh, boundsOf(mesh.positions));
  }
  writer->finish();
  files.commit();
  return inspect("a.glb");
}

TEST_CASE_FIXTURE(Scratch, "small triangles far from the origin keep their area") {
  Mesh cube = cubeFaces(0, 6);
  for (glm::vec3& position : cube.positions) position *= 0.1F;
  cube.offset = {6378137, 0, 0};
  const Inspection placed = inspectGlb({cube});
  CHECK(placed.problems.empty());
  CHECK(placed.watertight);
  CHECK(placed.bounds.low.x == 6378137);

  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
      "500000 -5000000 0\n500000.1 -5000000 0\n500000 -5000000.1 0\n3 0 1 2\n";
  const std::string obj = "v 500000 -5000000 0\nv 500000.1 -5000000 0\nv 500000 -5000000.1 0\nf 1 2 3\n";
  for (const Inspection& report : {inspectText(obj), inspect(save("a.ply", ply))}) {
    CHECK(report.problems.empty());
    CHECK(report.bounds.high == glm::vec3(500000.1F, -5000000, 0));
  }
  CHECK(inspectText(obj + "f 2 2 3\n").problems.at(0) ==
        "1 triangle is degenerate: triangle 1 at (500000.1, -5000000, 0)");
}

TEST_CASE_FIXTURE(Scratch, "nodes meet within the rounding of their own positions, and no farther") {
  const auto isWatertight = [](double distance, double gap) {
    Mesh lid = cubeFaces(0, 1), box = cubeFaces(1, 6);
    for (glm::vec3& position : lid.positions) position -= 0.3F;
    box.offset = glm::dvec3(distance);
    lid.offset = box.offset + 0.3 - gap;
    return inspectGlb({lid, box}).watertight;
  };
  for (const double distance : {0.0, 6378137.0}) {
    CHECK(isWatertight(distance, 0));
    CHECK_FALSE(isWatertight(distance, 1e-5));
  }
}

TEST_CASE_FIXTURE(Scratch, "a mesh without area is not watertight") {
  CHECK_FALSE(inspectText("v 0 0 0\nv 1 0 0\nf 1 1 2\n").watertight);
  CHECK_FALSE(inspectText("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\nf 3 2 1\n").watertight);
}

TEST_CASE_FIXTURE(Scratch, "colliders decide watertightness only when they are alone") {
  const auto isWatertight = [](const std::vector<std::pair<std::string, int>>& namesAndFaces) {
    std::vector<Mesh> meshes;
    for (const auto& [name, faces] : namesAndFaces) meshes.emplace_back(cubeFaces(0, faces)).name = name;
    return inspectGlb(meshes).watertight;
  };
  CHECK(isWatertight({{"a", 6}, {"a-colonly", 5}}));
  CHECK_FALSE(isWatertight({{"a", 5}, {"a-colonly", 6}}));
  CHECK(isWatertight({{"a-colonly", 6}}));
}

TEST_CASE_FIXTURE(Scratch, "a cube is counted, bounded and watertight") {
  const Inspection report = inspectText(objOf(cubeFaces(0, 6)));
  CHECK(report.path == "a.obj");
  CHECK(report.meshes == 1);
  CHECK(report.vertices == 24);
  CHECK(report.triangles == 12);
  CHECK(report.bounds.low == glm::vec3(0));
  CHECK(report.bounds.high == glm::vec3(1));
  CHECK(report.watertight);
  CHECK(report.problems.empty());
}

TEST_CASE_FIXTURE(Scratch, "watertight is judged across the file, and an open mesh is no fault") {
  const std::string lid = objOf(cubeFaces(0, 1));
  CHECK(inspectText(lid + objOf(cubeFaces(1, 6))).watertight);
  for (const std::string& open :
       {objOf(cubeFaces(1, 6)), lid + lid, std::string("v 0 0 0\nv 1 0 0\nl 1 2\n")}) {
    CHECK_FALSE(inspectText(open).watertight);
    CHECK(inspectText(open).problems.empty());
  }
}

TEST_CASE_FIXTURE(Scratch, "triangles without area are degenerate, and needles are not") {
  const Inspection report = inspectText(
      "v 0 0 0\nv .1 .2 .3\nv .3 .6 .9\nv 1e-4 1e5 0\nv 0 1e5 1e-4\nf 1 4 5\nf 1 2 3\nf 4 4 5\nf 1 2 9\n");
  REQUIRE(report.problems.size() == 2);
  CHECK(contains(report.problems[0], "1 face has an index out of range"));
  CHECK(report.problems[1] == "2 triangles are degenerate; the first: triangle 1 at (0, 0, 0)");
}

TEST_CASE_FIXTURE(Scratch, "wrong winding is found with normals and without") {
  Mesh cube = cubeFaces(0, 6);
  reverse(cube, 0, 12);
  CHECK(contains(onlyProblem(cube), "12 triangles have their winding against their normals"));
  reverse(cube, 0, 11);
  CHECK(contains(onlyProblem(cube),
                 "1 triangle has its winding against its normals: mesh \"part\", triangle 11"));
  cube.normals.clear();
  CHECK(contains(onlyProblem(cube), "3 edges lie between triangles of opposite winding"));
}

TEST_CASE_FIXTURE(Scratch, "one inverted normal is found") {
  std::mt19937 random(1);
  Mesh mesh = roughChunk(4, 1, 1, random);
  mesh.normals[24] *= -1;
  CHECK(contains(onlyProblem(mesh), "1 normal points against"));
}

TEST_CASE("rough ground is never faulty, whatever its steepness, chunk size or simplification") {
  std::mt19937 random(2);
  for (int round = 0; round < 3000; ++round) {
    const Mesh mesh = roughChunk(1 + round % 4, 1 + round % 3, round % 5 == 0 ? 1e6F : 30, random);
    const SurfaceMeasures surface = measureSurface(mesh);
    REQUIRE(surface.degenerate.count + surface.reversed.count + surface.clashes.count +
                surface.invertedNormals.count ==
            0);
  }
}

TEST_CASE("on rough ground every single reversed triangle is found, and so is a reversed chunk") {
  std::mt19937 random(3);
  Mesh mesh = roughChunk(12, 1, 30, random);
  for (std::size_t triangle = 0; triangle < mesh.elements(); ++triangle) {
    reverse(mesh, triangle);
    const SurfaceMeasures surface = measureSurface(mesh);
    CHECK(surface.reversed.count + surface.clashes.count > 0);
    CHECK(surface.reversed.count <= 1);
    reverse(mesh, triangle);
  }
  reverse(mesh, 0, mesh.elements());
  CHECK(measureSurface(mesh).reversed.count == mesh.elements());
}

}  // namespace
}  // namespace meshkiln::test
