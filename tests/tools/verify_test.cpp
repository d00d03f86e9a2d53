#include "tools/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "format/formats.hpp"
#include "mesh/cube.hpp"
#include "mesh/grid.hpp"
#include "mesh/subset.hpp"
#include "support/scratch.hpp"
#include "target/manifest.hpp"

namespace meshkiln::test {
namespace {

/// Writes a folder of 3 x 3 chunks with true hashes, whatever `alter` does to the chunk in the middle.
struct World : Scratch {
  Workers workers{2};
  SharedMaterial material = std::make_shared<Material>(Material{.name = "m"});
  Lattice lattice{{12, 0.3}, {12, 0.3}};
  std::vector<Sheet> sheets{groundSheet(lattice, material)};
  MeshStyle style;
  std::string extension = "glb";
  int precision = 6;
  Tally total;
  std::string keys = R"("samples": [13, 13], "spacing": [0.3, 0.3])";
  std::vector<std::pair<std::string, int>> kinds{{"mesh", 0}};  // The role and level of a chunk's files.
  std::function<bool(int, int)> isVoid = [](int, int) { return false; };
  std::function<void(Mesh&, const ManifestEntry&)> shape = [](Mesh&, const ManifestEntry&) {};
  std::function<void(Mesh&, const ManifestEntry&)> alter = shape;

  Mesh meshOf(const Chunk& chunk) const {
    HeightWindow heights;
    heights.moveTo(lattice.whole().grown(1), lattice.whole());
    for (int row = 0; row < 13; ++row) {
      for (int column = 0; column < 13; ++column)
        heights.at(column, row) = isVoid(column, row) ? kVoid : 1 + float((column * 7 + row * row) % 11) / 9;
    }
    Mesh grid, mesh;
    meshGrid(chunk, sheets.size() == 1 ? &heights : nullptr, style, grid);
    takeElementsOffVoids(grid, mesh);
    if (style.flat) {
      takeFlatVertices(grid, true, {}, mesh);
    } else {
      takeSharedVertices(grid, VertexOrder::Grid, mesh);
    }
    return mesh;
  }

  void write(Mesh mesh, ManifestEntry entry, ManifestWriter& manifest) {
    shape(mesh, entry);
    if (entry.chunk->place == glm::ivec2(1, 1)) alter(mesh, entry);
    if (style.zUp) turnZUp(mesh);
    if (style.chunkOrigin) entry.chunk->offset = mesh.offset;
    FileSet files(fmt::format("t/{}{}_{}_{}_{}.{}", entry.chunk->face, entry.file.role, entry.chunk->place.x,
                              entry.chunk->place.y, entry.level, extension),
                  entry.file.role, true);
    const auto writer =
        findFormat(extension)->startWriter({files, workers, {.longestName = 9}, "test", precision});
    writer->add(mesh, boundsOf(mesh.positions));
    writer->finish();
    entry.tally = tallyOf(mesh, boundsOf(mesh.positions), 0);
    for (const WrittenFile& file : files.close()) manifest.add({file, entry.tally, entry.chunk, entry.level});
    if (entry.isFinestMesh()) total += *entry.tally;
    files.commit();
  }

  Verification build() {
    std::filesystem::create_directory("t");
    std::string text;
    const std::string preset =
        fmt::format(R"({{{}, "shading": "{}", "output": {{"up": "{}", "precision": {}}}}})", keys,
                    style.flat ? "flat" : "smooth", style.zUp ? "z" : "y", precision);
    ManifestWriter manifest([&](std::string_view part) { text += part; }, headerText({"test", preset}));
    const ChunkGrid plan(sheets, 5);
    for (std::uint64_t index = 0; index < plan.count(); ++index) {
      const Chunk chunk = plan.at(index);
      const Mesh mesh = meshOf(chunk);
      if (mesh.indices.empty()) continue;
      const ChunkPlace place{std::string(chunk.face), {chunk.x, chunk.z}, {}};
      for (const auto& [role, level] : kinds) write(mesh, {{"", role, 0, ""}, {}, place, level}, manifest);
    }
    manifest.finish(std::exchange(total, {}));
    save("t/w.manifest.json", text);
    return verifyFolder("t", workers);
  }

  /// The vertex in the middle of the east border of a smooth, whole chunk.
  static constexpr std::uint32_t kEast = 14;

  void checkSound(std::uint64_t seams) {
    const Verification result = build();
    CHECK_MESSAGE(result.faults.empty(), result.faults.front());
    CHECK(result.seams == seams);
  }

  void checkEastFault(std::string_view what, std::size_t count = 1) {
    const std::vector<std::string> faults = build().faults;
    REQUIRE(faults.size() == count);
    for (const std::string_view part : {what, std::string_view("_1_1_"), std::string_view("_2_1_")})
      CHECK_MESSAGE(contains(faults.front(), part), faults.front());
  }
};

/// Hangs a wall with normals of its own from every edge, which includes those of the border.
void addWalls(Mesh& mesh, const ManifestEntry& entry) {
  const std::vector<std::uint32_t> top = mesh.indices;
  for (std::size_t i = 0; i < top.size(); ++i) {
    const glm::vec3 from = mesh.positions[top[i]], to = mesh.positions[top[i - i % 3 + (i + 1) % 3]];
    for (const glm::vec3& corner : {from, glm::vec3(from.x, -1, from.z), to}) {
      mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()));
      mesh.positions.push_back(corner);
      mesh.normals.emplace_back(entry.chunk->place.x % 2 == 0 ? 1 : -1, 0, 0);
    }
  }
  mesh.uvs.clear();
  mesh.submeshes.front().count = mesh.indices.size();
}

TEST_CASE_FIXTURE(World, "sound seams pass and a lifted chunk is caught, in every style") {
  SUBCASE("smooth") {}
  SUBCASE("flat") {
    style.flat = true;
  }
  SUBCASE("Z up") {
    style.zUp = true;
  }
  SUBCASE("lines") {
    style.topology = Topology::Lines;
  }
  SUBCASE("points") {
    style.topology = Topology::Points;
  }
  SUBCASE("a translation") {
    style.chunkOrigin = true;
  }
  SUBCASE("one chunk at the origin, and normals that are not quite unit") {
    style.chunkOrigin = true;
    lattice.x.centered = lattice.z.centered = false;
    sheets = {groundSheet(lattice, material)};
    shape = [](Mesh& mesh, auto&) {
      for (glm::vec3& normal : mesh.normals) normal *= 1.0001F;
    };
  }
  SUBCASE("a solid") {
    keys += R"(, "base": 1)";
    shape = addWalls;
  }
  SUBCASE("OBJ") {
    extension = "obj";
    style.topology = Topology::Quads;
    SUBCASE("with one decimal") {
      precision = 1;
    }
    SUBCASE("with an offset") {
      style.chunkOrigin = style.zUp = true;
    }
  }
  checkSound(12);
  alter = [](Mesh& mesh, auto&) {
    for (glm::vec3& position : mesh.positions) position.y += 0.1F;
  };
  CHECK(build().faults.size() == 4);
}

TEST_CASE_FIXTURE(World, "each kind of flaw is named, with both files") {
  SUBCASE("the last bit of a position") {
    alter = [](Mesh& mesh, auto&) {
      mesh.positions[kEast].y = std::nextafter(mesh.positions[kEast].y, 9.0F);
    };
    checkEastFault("a crack");
  }
  SUBCASE("a vertex drawn inward") {
    alter = [](Mesh& mesh, auto&) { mesh.positions[kEast].x -= 0.01F; };
    checkEastFault("a crack");
  }
  SUBCASE("a normal") {
    alter = [](Mesh& mesh, auto&) { mesh.normals[kEast] = {0, 1, 0}; };
    checkEastFault("unequal normals");
  }
  SUBCASE("a vertex that one side passes by") {
    SUBCASE("without holes") {}
    SUBCASE("where there may be holes") {
      keys += R"(, "heightmap": {"holes": "cut"})";
    }
    alter = [](Mesh& mesh, auto&) { std::ranges::replace(mesh.indices, kEast, kEast + 5); };
    checkEastFault("a T-junction");
  }
  SUBCASE("a triangle that is gone") {
    alter = [](Mesh& mesh, auto&) { std::fill_n(mesh.indices.begin() + 45, 3, 0); };
    checkEastFault("a crack");
  }
}

TEST_CASE_FIXTURE(World, "every pair of levels meets, and colliders meet only each other") {
  kinds = {{"mesh", 0}, {"mesh", 1}, {"collider", 0}};
  shape = [](Mesh& mesh, const ManifestEntry& entry) {
    for (glm::vec3& position : mesh.positions) position.y += entry.file.role == "collider" ? 1 : 0;
  };
  checkSound(60);
  alter = [](Mesh& mesh, const ManifestEntry& entry) { mesh.positions[kEast].y += float(entry.level); };
  checkEastFault("mesh_1_1_1", 2);
  alter = [](Mesh& mesh, const ManifestEntry& entry) {
    if (entry.file.role == "collider") mesh.positions[kEast].y += 1;
  };
  checkEastFault("colliders");
}

TEST_CASE_FIXTURE(World, "a border may be one-sided only where holes are cut") {
  // A corner chunk, a speck beside a border, and a strip along one.
  isVoid = [](int x, int z) { return (x < 4 && z < 4) || (x == 7 && z == 6) || (x == 9 && z > 7); };
  CHECK_FALSE(build().faults.empty());
  keys += R"(, "heightmap": {"holes": "cut"})";
  checkSound(9);
}

TEST_CASE_FIXTURE(World, "a cube's faces meet across its edges") {
  Cube cube{{lattice.x, lattice.x, lattice.x}, Cube::Uv::Face, {}};
  cube.materials.fill(material);
  sheets = facesOf(cube);
  keys = R"("size": [3.6, 3.6, 3.6], "resolution": [12, 12, 12])";
  checkSound(6 * 12 + 12 * 3);
  shape = [](Mesh& mesh, const ManifestEntry& entry) {
    for (glm::vec3& position : mesh.positions) position.y += entry.chunk->face == "top" ? 0.001F : 0;
  };
  CHECK(build().faults.size() == 12);
}

TEST_CASE_FIXTURE(World, "decimals too few to tell samples apart raise no alarm") {
  extension = "obj";
  precision = 0;
  checkSound(0);
}

TEST_CASE_FIXTURE(World, "missing, cut and changed files, and a damaged manifest, are each one fault") {
  build();
  std::filesystem::remove("t/mesh_0_0_0.glb");
  std::filesystem::resize_file("t/mesh_1_0_0.glb", 100);
  std::string bytes = load("t/mesh_2_0_0.glb");
  bytes.back() ^= 1;
  save("t/mesh_2_0_0.glb", bytes);
  save("t/x.manifest.json", load("t/w.manifest.json").substr(0, 300));
  const Verification result = verifyFolder("t", workers);
  CHECK(result.manifests == 2);
  CHECK(result.files == 9);
  REQUIRE(result.faults.size() == 4);
  CHECK(contains(result.faults[0], "mesh_0_0_0.glb: missing"));
  CHECK(contains(result.faults[1], "mesh_1_0_0.glb: has 100 bytes"));
  CHECK(contains(result.faults[2], "mesh_2_0_0.glb: its hash"));
  CHECK(contains(result.faults[3], "x.manifest.json: damaged"));
}

TEST_CASE_FIXTURE(World, "a folder with no whole manifest is refused") {
  const auto refusal = [&] { return messageOf<InputError>([&] { verifyFolder("t", workers); }); };
  CHECK(contains(refusal(), "cannot read as a folder"));
  save("t/a.glb", "");
  CHECK(contains(refusal(), "no NAME.manifest.json"));
  save("t/w.manifest.1-of-2.json", "{}");
  CHECK(contains(refusal(), "merge"));
}

}  // namespace
}  // namespace meshkiln::test
