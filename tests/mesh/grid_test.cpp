#include "mesh/grid.hpp"

#include <doctest/doctest.h>

#include <random>

#include "mesh/cube.hpp"
#include "mesh/subset.hpp"
#include "support/geometry.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
using doctest::Approx;

namespace {

/// Reuses one mesh and one window for all chunks, as the pipeline does.
std::vector<Mesh> meshAll(const ChunkGrid& plan, const MeshStyle& style = {},
                          const HeightWindow* whole = nullptr) {
  std::vector<Mesh> meshes;
  Mesh grid;
  Mesh flat;
  for (std::uint64_t index = 0; index < plan.count(); ++index) {
    meshGrid(plan.at(index), whole, style, grid);
    takeElements(grid, flat);
    if (style.flat) takeFlatVertices(grid, style.normals, {}, flat);
    meshes.push_back(style.flat ? flat : grid);
  }
  return meshes;
}

ChunkGrid planeOf(const Lattice& lattice, int side = kSmoothChunkSide) {
  return {{groundSheet(lattice, nullptr)}, side};
}

HeightWindow randomHeights(const Lattice& lattice, std::mt19937& random) {
  HeightWindow heights;
  heights.moveTo(lattice.whole().grown(1), lattice.whole());
  for (int row = 0; row <= lattice.z.cells; ++row) {
    for (int column = 0; column <= lattice.x.cells; ++column)
      heights.at(column, row) = float(random() % 1000) / 300;
  }
  return heights;
}

Axis randomAxis(std::mt19937& random) {
  return {int(1 + random() % 20), double(1 + random() % 300) / 70, random() % 2 == 0};
}

}  // namespace

TEST_CASE("a plane has the documented layout") {
  const Mesh plane = meshAll(planeOf({{6, 0.5, false}, {6, 2, false}}))[0];
  CHECK(std::vector(plane.indices.begin(), plane.indices.begin() + 6) ==
        std::vector<std::uint32_t>{0, 7, 8, 8, 1, 0});
  CHECK(plane.positions[9] == glm::vec3(1, 0, 2));
  CHECK(plane.uvs[9] == glm::vec2(2 / 6.0, 1 / 6.0));
  CHECK(plane.normals[9] == glm::vec3(0, 1, 0));
}

TEST_CASE("each topology joins a grid in its own way") {
  const auto indices = [](Topology topology) { return meshAll(planeOf({{2}, {1}}), {topology})[0].indices; };
  using Indices = std::vector<std::uint32_t>;
  CHECK(indices(Topology::Quads) == Indices{0, 3, 4, 1, 1, 4, 5, 2});
  CHECK(indices(Topology::Lines) == Indices{0, 1, 0, 3, 1, 2, 1, 4, 2, 5, 3, 4, 4, 5});
  CHECK(indices(Topology::Points) == Indices{0, 1, 2, 3, 4, 5});
}

TEST_CASE("the last chunk holds what is left") {
  CHECK(planeOf({{238}, {238}}).count() == 1);
  CHECK(planeOf({{476}, {238}}).count() == 2);
  const ChunkGrid plan = planeOf({{477}, {239}});
  REQUIRE(plan.count() == 6);
  CHECK(plan.at(5).patches[0].region == Region{476, 238, 2, 2});
  CHECK(planeOf({{262'144}, {262'144}}, 2).count() == std::uint64_t{1} << 36);
  CHECK(planeOf({{262'144}, {262'144}}, kUnlimitedChunkSide).count() == 1);
}

TEST_CASE("any plane has its exact area, and the size that was forecast") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Lattice lattice{randomAxis(random), randomAxis(random)};
    const auto topology = Topology(trial % 4);
    const MeshStyle style{topology, hasFaces(topology) && random() % 2 == 0};
    const ChunkGrid plan = planeOf(lattice, int(2 + random() % 12));
    const std::vector<Mesh> meshes = meshAll(plan, style);
    MeshSize size = meshSizeOf(plan.total(), style);
    for (const Mesh& mesh : meshes) {
      size.vertices -= mesh.positions.size();
      size.indices -= mesh.indices.size();
    }
    CHECK((size.vertices == 0 && size.indices == 0));
    if (hasFaces(topology)) CHECK(areaOf(meshes) == Approx(lattice.x.length() * lattice.z.length()));
  }
}

TEST_CASE("any cube is closed and faces outward, at any chunk size") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const Cube cube{{randomAxis(random), randomAxis(random), randomAxis(random)}, {}, {}};
    const MeshStyle style{Topology(trial % 2), trial % 3 == 0};
    const auto meshes = meshAll({facesOf(cube), int(2 + random() % 40)}, style);
    CHECK(openEdges(meshes) == 0);
    CHECK(signedVolume(meshes) ==
          Approx(cube.axes[0].length() * cube.axes[1].length() * cube.axes[2].length()));
    for (const Mesh& mesh : meshes) {
      const glm::dvec3 facing = glm::normalize(areaVector(trianglesOf({mesh}).back()));
      CHECK(glm::dot(facing, glm::dvec3(mesh.normals.back())) == Approx(1));
    }
  }
}

TEST_CASE("a cube is one mesh while its vertices fit a chunk") {
  const Cube cube{{Axis{4}, Axis{4}, Axis{4}}, {}, {}};  // 150 vertices.
  CHECK(ChunkGrid(facesOf(cube), 13).count() == 1);
  CHECK(ChunkGrid(facesOf(cube), 12).count() == 6);
  CHECK(ChunkGrid(facesOf(cube), 12).at(1).face == "bottom");
}

TEST_CASE("a cube's sides are upright, its top has north up, and the cross unfolds it") {
  const Mesh plain = meshAll({facesOf({}), kSmoothChunkSide})[0];
  REQUIRE(plain.positions.size() == 24);
  for (std::size_t i = 0; i < 24; ++i) {
    if (plain.normals[i].y == 0) CHECK(plain.uvs[i].y == 0.5F - plain.positions[i].y);
    if (plain.normals[i].y == 1)
      CHECK(plain.uvs[i] == glm::vec2(plain.positions[i].x, plain.positions[i].z) + 0.5F);
  }
  const Mesh cross = meshAll({facesOf({{}, Cube::Uv::Cross, {}}), kSmoothChunkSide})[0];
  std::map<std::pair<long, long>, glm::vec3> corners;
  for (std::size_t i = 0; i < 24; ++i) {
    const std::pair place(std::lround(cross.uvs[i].x * 4), std::lround(cross.uvs[i].y * 3));
    CHECK(corners.emplace(place, cross.positions[i]).first->second == cross.positions[i]);
  }
  CHECK(corners.size() == 14);
  CHECK(corners[{1, 1}] == glm::vec3(-0.5, 0.5, 0.5));
}

TEST_CASE("faces of one material form one submesh") {
  const auto red = std::make_shared<Material>(), blue = std::make_shared<Material>();
  const Mesh cube = meshAll({facesOf({{}, {}, {red, blue, red, blue, blue, blue}}), kSmoothChunkSide})[0];
  REQUIRE(cube.submeshes.size() == 2);
  CHECK((cube.submeshes[0].material == red && cube.submeshes[0].count == 12));
  CHECK((cube.submeshes[1].first == 12 && cube.submeshes[1].count == 24));
}

TEST_CASE("at any chunk size, seams are exact and normals are the area-weighted means") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 60; ++trial) {
    const Lattice lattice{randomAxis(random), randomAxis(random)};
    const HeightWindow heights = randomHeights(lattice, random);
    const auto meshes = meshAll(planeOf(lattice, int(2 + random() % 9)), {}, &heights);
    CHECK(openEdges(meshes) == 2 * std::size_t(lattice.x.cells + lattice.z.cells));
    std::map<Point, glm::dvec3> sums;
    for (const Triangle& triangle : trianglesOf(meshes)) {
      for (const glm::dvec3& corner : triangle) sums[pointOf(corner)] += areaVector(triangle);
    }
    std::map<Point, glm::vec3> stored;
    for (const Mesh& mesh : meshes) {
      for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        const Point point = pointOf(mesh.positions[i]);
        REQUIRE(stored.emplace(point, mesh.normals[i]).first->second == mesh.normals[i]);
        REQUIRE(glm::distance(glm::normalize(sums[point]), glm::dvec3(mesh.normals[i])) < 1e-4);
      }
    }
  }
}

TEST_CASE("a flat face has its own vertices and its true normal") {
  std::mt19937 random(4);
  const Lattice lattice{{5, 0.5}, {4, 2}};
  const HeightWindow heights = randomHeights(lattice, random);
  const Mesh flat = meshAll(planeOf(lattice), {.flat = true}, &heights)[0];
  const std::vector<Triangle> triangles = trianglesOf({flat});
  CHECK(triangles == trianglesOf(meshAll(planeOf(lattice), {}, &heights)));
  REQUIRE(flat.normals.size() == 3 * triangles.size());
  for (std::size_t i = 0; i < flat.normals.size(); ++i) {
    CHECK(glm::distance(glm::dvec3(flat.normals[i]), glm::normalize(areaVector(triangles[i / 3]))) < 1e-6);
  }
}

TEST_CASE("a chunk's own origin, a scale and Z up move it as documented") {
  Mesh east = meshAll(planeOf({{4}, {2}}, 3), {.scale = 10, .chunkOrigin = true})[1];
  CHECK(east.offset == glm::dvec3(0, 0, -10));
  CHECK(boundsOf(east.positions).low == glm::vec3(0));
  CHECK(boundsOf(east.positions).high == glm::vec3(20, 0, 20));
  turnZUp(east);
  CHECK(east.offset == glm::dvec3(0, 10, 0));
  CHECK(east.positions.back() == glm::vec3(20, -20, 0));
  CHECK(east.normals[0] == glm::vec3(0, 0, 1));
}
