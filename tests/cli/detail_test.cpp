#include <fmt/format.h>

#include <regex>

#include "cli/images.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

constexpr int kSide = 25;

/// Vertices lie at whole x and z from 0, in 2 x 2 chunks.
Words hills(const Words& more = {}) {
  return Words{"terrain", "--samples", std::to_string(kSide), "--no-center", "--chunk",
               "13",      "--set",     "noise.scale=12"} +
         more;
}

Words holedRamp(const Words& more) {
  return Words{"terrain", "--heightmap", saveRamp(true), "--no-center", "--chunk", "4"} + more;
}

Json reportOf(const Words& words, const std::string& path) {
  return Json::parse(runMeshkiln(words + Words{"--json", "-o", path}).out);
}

/// Fails the test if `inspect` finds a fault.
Json inspected(const std::string& path) {
  return Json::parse(runMeshkiln({"inspect", "--json", path}).out).at(0);
}

/// The number that a refusal gives after `lead`.
std::string adviceOf(const Words& words, const std::string& lead) {
  checkRefused(words + Words{"-o", "refused.glb"}, lead);
  const std::string message = runMeshkiln(words + Words{"-o", "refused.glb"}, 2).err;
  std::smatch found;
  REQUIRE(std::regex_search(message, found, std::regex(lead + " ([0-9.e+-]+)")));
  return found[1];
}

double areaFromAbove(const std::vector<Mesh>& meshes) {
  double area = 0;
  for (const Triangle& triangle : trianglesOf(meshes)) area += areaVector(triangle).y;
  return area;
}

/// NaN where no triangle covers the place.
double heightAt(const std::vector<Triangle>& triangles, const glm::dvec3& place) {
  for (const auto& [a, b, c] : triangles) {
    const glm::dvec3 shares(areaVector({place, b, c}).y, areaVector({a, place, c}).y,
                            areaVector({a, b, place}).y);
    if (std::min({shares.x, shares.y, shares.z}) >= 0)
      return glm::dot(shares, {a.y, b.y, c.y}) / (shares.x + shares.y + shares.z);
  }
  return NAN;
}

double errorAgainstHills(const std::vector<Mesh>& meshes) {
  const std::vector<Triangle> triangles = trianglesOf(meshes);
  double error = 0;
  for (const Mesh& chunk : built(hills(), "full.glb")) {
    for (const glm::dvec3 sample : chunk.positions) {
      const double height = heightAt(triangles, sample);
      error = std::max(error, std::isnan(height) ? INFINITY : std::abs(height - sample.y));
    }
  }
  return error;
}

/// An edge is open either on the rim of the hills, or at a crack.
bool hasCracks(const std::vector<Mesh>& meshes) {
  const auto onRim = [](double one, double other) { return one == other && (one == 0 || one == kSide - 1); };
  std::size_t rim = 0;
  for (const Triangle& triangle : trianglesOf(meshes)) {
    for (std::size_t k = 0; k < 3; ++k) {
      const glm::dvec3 &from = triangle[k], &to = triangle[(k + 1) % 3];
      if (onRim(from.x, to.x) || onRim(from.z, to.z)) ++rim;
    }
  }
  return openEdges(meshes) != rim;
}

Words painted(const std::string& paint) {
  return {"--set", R"(layers=[{"name": "low", "tint": "#ff0000"}, {"name": "high", "startHeight": 0.5}])",
          "--set", "paint=" + paint};
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "maxError holds at every sample, without cracks, and is reported as measured") {
  for (const Words& more : {Words{},
                            {"--flat"},
                            {"--chunk", "none"},
                            {"--chunk", "6"},
                            painted("vertex"),
                            painted("submesh"),
                            painted("texture") + Words{"--set", "textureSize=16"}}) {
    INFO(Json(more).dump());
    const Json report = reportOf(hills({"--max-error", "1"}) + more, "a.glb");
    const std::vector<Mesh> meshes = meshesIn("a.glb");
    const double error = errorAgainstHills(meshes);
    CHECK(error <= 1);
    CHECK(report["files"][0]["error"].get<double>() == doctest::Approx(error));
    CHECK(report["triangles"] < (kSide - 1) * (kSide - 1) * 2);
    CHECK_FALSE(hasCracks(meshes));
  }
}

TEST_CASE_FIXTURE(Scratch, "holes keep their shape at any error") {
  CHECK(areaFromAbove(built(holedRamp({"--max-error", "50"}))) == areaFromAbove(built(holedRamp({}))));
}

TEST_CASE_FIXTURE(Scratch, "adaptive bytes do not depend on threads or instruction set") {
  const Words words = hills({"--max-triangles", "400", "--set", "lods=[20]"});
  runMeshkiln(words + Words{"-j", "3", "-o", "a/"});
  runMeshkiln(words + Words{"-j", "1", "--simd", "scalar", "-o", "b/"});
  CHECK(contents("a") == contents("b"));
}

TEST_CASE_FIXTURE(Scratch, "a budget is kept and used, and the least that a refusal names is the least") {
  for (const Words& more : {Words{}, {"--base", "2"}}) {
    const std::size_t triangles = trianglesOf(built(hills({"--max-triangles", "400"}) + more)).size();
    CHECK(triangles <= 400);
    CHECK(triangles >= 360);
    const int least = std::stoi(adviceOf(hills({"--max-triangles", "2"}) + more, "the least is"));
    CHECK(trianglesOf(built(hills({"--max-triangles", std::to_string(least)}) + more)).size() == least);
    checkRefused(hills({"--max-triangles", std::to_string(least - 1), "-o", "b/"}) + more, "maxTriangles");
  }
}

TEST_CASE_FIXTURE(Scratch, "any two levels meet, and each keeps its error") {
  runMeshkiln(hills({"--max-error", "0.5", "--set", "lods=[2, 6]", "-o", "t/"}));
  runMeshkiln({"verify", "t"});
  for (const std::array<int, 4>& levels : {std::array{1, 1, 1, 1}, {0, 2, 1, 0}, {2, 1, 0, 2}}) {
    std::vector<Mesh> meshes;
    meshes.reserve(levels.size());
    for (int i = 0; i < 4; ++i)
      meshes.push_back(meshesIn(fmt::format("t/terrain_{}_{}_LOD{}.glb", i % 2, i / 2, levels[i])).at(0));
    CHECK_FALSE(hasCracks(meshes));
    CHECK(errorAgainstHills(meshes) <= (std::ranges::max(levels) == 1 ? 2 : 6));
  }
  CHECK(inspected("t/terrain_0_0_LOD2.glb")["triangles"] < inspected("t/terrain_0_0_LOD0.glb")["triangles"]);
}

TEST_CASE_FIXTURE(Scratch, "one glTF file holds all levels and shows the finest") {
  CHECK(trianglesOf(built(hills({"--set", "lods=[2, 6]"}), "a.gltf")) == trianglesOf(built(hills())));
  const Json document = Json::parse(load("a.gltf"));
  CHECK(document["nodes"].size() == 12);
  CHECK(document["nodes"][0]["extensions"]["MSFT_lod"]["ids"].size() == 2);
}

TEST_CASE_FIXTURE(Scratch, "levels that do not rise are refused with an error that would") {
  for (const Words& finest : {Words{"--max-error", "2"}, {"--max-triangles", "100"}}) {
    const std::string error = adviceOf(hills({"--set", "lods=[0.1]"}) + finest, "such as");
    runMeshkiln(hills({"--set", "lods=[" + error + "]", "-o", "a.glb"}) + finest);
  }
  checkRefused(hills({"--set", "lods=[1, 3, 3]", "-o", "b.glb"}), "level 3");
}

TEST_CASE_FIXTURE(Scratch, "a collider is bare, within its own error, and tells its friction") {
  runMeshkiln(hills({"--flat", "--set", R"(collider={"maxError": 2, "friction": 0.25})", "-o", "a.gltf"}));
  const std::vector<Mesh> meshes = meshesIn("a_collider.gltf");
  CHECK(errorAgainstHills(meshes) <= 2);
  CHECK(errorAgainstHills(meshes) > 1);
  CHECK_FALSE(hasCracks(meshes));
  const Json document = Json::parse(load("a_collider.gltf"));
  CHECK(document["meshes"][0]["primitives"][0]["attributes"].size() == 1);
  CHECK(document["nodes"][0]["extras"]["friction"] == 0.25);
}

TEST_CASE_FIXTURE(Scratch, "every shape can hold a Godot collider") {
  for (const Words& shape : {Words{"plane"}, {"cube"}, hills({"--chunk", "none"})}) {
    const std::vector<Mesh> meshes = built(shape + Words{"--set", "collider.style=godot"});
    REQUIRE(meshes.size() == 2);
    CHECK(meshes[1].name == shape[0] + "-colonly");
    CHECK(areaOf({meshes[1]}) == doctest::Approx(areaOf({meshes[0]})));
  }
}

TEST_CASE_FIXTURE(Scratch, "a solid is closed down to its floor, whole or in tiles, with holes or without") {
  const std::vector<Mesh> ramp = built({"terrain", "--heightmap", saveRamp(false), "--base", "3"}, "a.stl");
  CHECK(signedVolume(ramp) == doctest::Approx(8 * 8 * (3 + 4)));
  CHECK(inspected("a.stl")["bounds"][0][2] == 97);
  for (const Words& words :
       {hills(), hills({"--max-error", "2", "--flat"}), holedRamp({}), holedRamp({"--max-error", "1"})}) {
    INFO(Json(words).dump());
    const std::vector<Mesh> whole = built(words + Words{"--base", "3"});
    CHECK(openEdges(whole) == 0);
    const Json report = reportOf(words + Words{"--base", "3"}, "t/");
    double volume = 0;
    for (const Json& file : report["files"]) {
      const std::vector<Mesh> tile = meshesIn("t/" + file["path"].get<std::string>());
      CHECK(openEdges(tile) == 0);
      volume += signedVolume(tile);
    }
    CHECK(volume == doctest::Approx(signedVolume(whole)));
  }
}

TEST_CASE_FIXTURE(Scratch, "a floor above a filled hole is refused with a base that works") {
  const Words words = holedRamp({"--set", "heightmap.holes=90"});
  runMeshkiln(words + Words{"--base", adviceOf(words + Words{"--base", "3"}, "use"), "-o", "a.stl"});
  CHECK(inspected("a.stl")["watertight"] == true);
}

TEST_CASE_FIXTURE(Scratch, "STL, PLY and meshopt hold each shape, and inspect and preview read them") {
  const std::map<std::string, Words> files{
      {"a.stl", {"--set", "output.up=y"}}, {"a.ply", {}}, {"a.glb", {"--set", "output.compress=meshopt"}}};
  for (const Words& shape : {Words{"plane", "--resolution", "3"}, {"cube"}, hills({"--max-error", "1"})}) {
    const std::vector<Mesh> plain = built(shape);
    for (const auto& [path, flags] : files) {
      const std::vector<Mesh> meshes = built(shape + flags, path);
      CHECK(heightsOf(meshes).size() == heightsOf(plain).size());
      CHECK(areaOf(meshes) == doctest::Approx(areaOf(plain)).epsilon(1e-12));
      CHECK(inspected(path)["triangles"] == trianglesOf(plain).size());
      runMeshkiln({"preview", path, "-o", "a.png"});
    }
    CHECK(contains(load("a.glb"), "EXT_meshopt_compression"));
  }
}

TEST_CASE_FIXTURE(Scratch, "PLY keeps quads and colours, in a pipe too") {
  const Words words = hills({"--topology", "quads"}) + painted("vertex");
  CHECK_FALSE(built(words, "a.ply").at(0).colors.empty());
  CHECK(contains(load("a.ply"), "element face 576\n"));
  CHECK(runMeshkiln(words + Words{"--format", "ply", "-o", "-"}).out == load("a.ply"));
}

TEST_CASE_FIXTURE(Scratch, "inspect finds closed shapes closed when each chunk has its own origin") {
  for (const Words& shape :
       {Words{"cube", "--resolution", "10", "--chunk", "4"}, hills({"--base", "1", "--spacing", "0.3"})}) {
    runMeshkiln(shape + Words{"--set", "output.origin=chunk", "-o", "a.glb"});
    CHECK(inspected("a.glb")["watertight"] == true);
  }
}

TEST_CASE_FIXTURE(Scratch, "inspect finds no fault on cliffs whose normals are rounded to level") {
  for (const Words& more : {Words{"--chunk", "2"},
                            {"--base", "1"},
                            {"--base", "1", "--max-triangles", "200", "--set", "output.up=z"}}) {
    runMeshkiln(hills({"--set", "noise.type=random", "--height", "1e5", "--set", "output.compress=meshopt",
                       "-o", "a.glb"}) +
                more);
    CHECK(inspected("a.glb")["problems"].empty());
  }
}

TEST_CASE_FIXTURE(Scratch, "what cannot go together is refused") {
  checkRefused(hills({"--max-error", "1", "--max-triangles", "99", "-o", "a.glb"}), "cannot go with");
  checkRefused(hills({"--max-error", "-1", "-o", "a.glb"}), "maxError");
  checkRefused(hills({"--base", "0", "-o", "a.stl"}), "base");
  checkRefused(hills({"--max-error", "1", "--topology", "quads", "-o", "a.obj"}), "needs triangles");
  checkRefused(hills({"--set", "lods=[1]", "-o", "a.obj"}), "levels of detail");
  checkRefused({"cube", "--topology", "quads", "-o", "a.stl"}, "quads");
  checkRefused({"cube", "--set", "collider.style=godot", "-o", "a.obj"}, "Godot");
  checkRefused({"cube", "--set", "collider=true", "--format", "glb", "-o", "-"}, "second file");
}

TEST_CASE_FIXTURE(Scratch, "the printed preset rebuilds levels, colliders and solids") {
  checkRoundTrip(hills({"--max-triangles", "500", "--base", "2", "--set", "lods=[20]", "--set",
                        "collider.maxError=3", "--set", "output.compress=meshopt"}));
}
