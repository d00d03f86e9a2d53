#include "base/hash.hpp"
#include "cli/images.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

/// Rough, so that a sample out of place shows and the file does not shrink to nothing.
int codeAt(int x, int y) {
  return (x * x * 7919 + y * y * 104729 + x * y * 31) % 65536;
}

Words grey(int columns = 41, int rows = 21) {
  return {"terrain", "--heightmap",
          savePng("grey.png", {columns, rows, 1, 16}, [](int x, int y, int) { return codeAt(x, y); })};
}

Words ramp(bool holed) {
  return {"terrain", "--heightmap", saveRamp(holed)};
}

Json reportOf(const Words& words) {
  return Json::parse(runMeshkiln(words + Words{"--json"}).out);
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "an image keeps all 16 bits, with north at the top, whatever the chunks") {
  for (const Words& more : {Words{}, {"--chunk", "8"}, {"--chunk", "7", "--flat", "-j", "3"}}) {
    const std::vector<float> heights = heightsOf(built(grey() + Words{"--height", "65535"} + more));
    REQUIRE(heights.size() == 41 * 21);
    int wrong = 0;
    for (int i = 0; i < 41 * 21; ++i) wrong += std::abs(double{heights[i]} - codeAt(i % 41, i / 41)) > 0.01;
    CHECK(wrong == 0);
  }
  const std::vector<float> part =
      heightsOf(built(grey() + Words{"--height", "65535", "--set", "heightmap.crop=[3, 2, 4, 5]", "--set",
                                     "heightmap.flip=true"}));
  CHECK(part.size() == 20);
  CHECK(part.front() == doctest::Approx(codeAt(3, 6)));
}

TEST_CASE_FIXTURE(Scratch, "samples, spacing and size keep a heightmap's proportions") {
  struct Case {
    Words flags;
    int samples;
    glm::vec2 ground;
  };
  for (const Case& one : {Case{{}, 41 * 21, {40, 20}},
                          {{"--samples", "11"}, 11 * 6, {40, 20}},
                          {{"--samples", "81,5"}, 81 * 5, {40, 20}},
                          {{"--spacing", "3"}, 41 * 21, {120, 60}},
                          {{"--size", "100"}, 41 * 21, {100, 50}},
                          {{"--size", "100", "--spacing", "2"}, 51 * 26, {100, 50}},
                          {{"--size", "100", "--samples", "12"}, 12 * 7, {100, 50}}}) {
    INFO(Json(one.flags).dump());
    const Mesh mesh = built(grey() + one.flags + Words{"--no-center"}).at(0);
    CHECK(mesh.positions.size() == one.samples);
    const glm::vec3 corner = boundsOf(mesh.positions).high;
    CHECK(glm::vec2(corner.x, corner.z) == one.ground);
    checkRoundTrip(grey() + one.flags);
  }
  checkRefused(grey() + Words{"--size", "100", "--spacing", "2", "--samples", "9", "-o", "a.glb"},
               "disagrees");
}

TEST_CASE_FIXTURE(Scratch, "an elevation file keeps its metres unless it is shaped") {
  const auto edges = [](const Words& more) {
    const std::vector<float> heights = heightsOf(built(ramp(false) + more));
    return std::pair{heights.front(), heights.back()};
  };
  CHECK(edges({}) == std::pair{100.0F, 108.0F});
  CHECK(edges({"--exaggeration", "2"}) == std::pair{200.0F, 216.0F});
  CHECK(edges({"--height", "-1,1"}) == std::pair{-1.0F, 1.0F});
  CHECK(edges({"--set", "curve=[[0, 1], [1, 0]]"}) == std::pair{108.0F, 100.0F});
  CHECK(edges({"--set", "falloff=true"}) == std::pair{100.0F, 100.0F});
}

TEST_CASE_FIXTURE(Scratch, "voids are cut, filled or set to a height") {
  const Words words = ramp(true) + Words{"--chunk", "5"};
  const std::vector<Mesh> cut = built(words);
  CHECK(heightsOf(cut).size() == 81 - 25);
  for (const Mesh& mesh : cut) {
    for (const glm::vec3& normal : mesh.normals)
      CHECK(glm::dot(normal, glm::normalize(glm::vec3(-1, 1, 0))) == doctest::Approx(1));
  }
  CHECK(reportOf(words + Words{"-o", "tiles/"})["files"].size() == 3);
  CHECK(!fs::exists("tiles/terrain_0_0.glb"));

  const std::vector<float> filled = heightsOf(built(words + Words{"--set", "heightmap.holes=fill"}));
  CHECK(filled.size() == 81);
  CHECK(
      std::all_of(filled.begin(), filled.end(), [](float height) { return height >= 100 && height <= 108; }));
  CHECK(heightsOf(built(words + Words{"--set", "heightmap.holes=-7", "--exaggeration", "2"})).front() == -7);
  for (const std::string holes : {"cut", "fill", "-7"})
    checkRoundTrip(words + Words{"--set", "heightmap.holes=" + holes});
  checkRefused(words + Words{"--set", "heightmap.crop=[0, 0, 6, 5]", "-o", "none/"}, "touches a void");
}

TEST_CASE_FIXTURE(Scratch, "the summary says what was understood, and the manifest what was read") {
  const std::string summary = runMeshkiln(ramp(true) + Words{"-o", "a.glb", "--map", "height=a.r32"}).err;
  for (const char* fact : {"ramp.r32: 9 x 9 samples", "heights 100 to 108 m", "25 voids", "spans 100 to 108"})
    CHECK_MESSAGE(contains(summary, fact), summary);
  CHECK(std::count(summary.begin(), summary.end(), '\n') == 1);

  savePlainPng("art/moss.png", {1, 2, 3});
  const Json report =
      reportOf(ramp(true) + Words{"--set", R"(layers=[{"texture": "art/moss.png"}])", "--set", "paint=vertex",
                                  "-o", "tiles/", "--map", "height=tiles/m/h.r32"});
  const auto input = [](const char* key, const fs::path& path) {
    return Json{{"key", key}, {"name", path.filename().string()}, {"xxh128", hashOfFile(path)}};
  };
  CHECK(report["inputs"] ==
        Json{input("heightmap.path", "ramp.r32"), input("layers.0.texture", "art/moss.png")});
  CHECK(report["files"].back()["path"] == "m/h.r32");
  CHECK(!contains(report.dump(), fs::current_path().string()));
}

TEST_CASE_FIXTURE(Scratch, "what has no effect on a heightmap, and 8 bits, get a warning") {
  const auto messages = [](const Words& words) { return runMeshkiln(words + Words{"-o", "a.glb"}).err; };
  CHECK(!contains(messages(grey()), "warning"));
  for (const std::string key : {"seed=3", "heightmap.unit=ft", "heightmap.holes=fill"})
    CHECK(contains(messages(grey() + Words{"--set", key}), key.substr(0, key.find('=')) + ": has no effect"));
  CHECK(contains(messages({"terrain", "--heightmap", savePlainPng("a.png", {9, 9, 9})}), "terracing"));
}

TEST_CASE_FIXTURE(Scratch, "a height map that is read back gives the same ground") {
  // Tall enough to be written in several bands.
  const Words noise{"terrain", "--samples", "300,450", "--height", "-10,50", "--exaggeration", "2"};
  const std::vector<float> heights = heightsOf(built(noise));
  const Json report =
      reportOf(noise + Words{"--map", "height=a.png", "--map", "height=a.r16", "--map", "height=a.r32"});
  CHECK((report["low"] == -20 && report["high"] == 100));
  for (const std::string file : {"a.png", "a.r16", "a.r32"}) {
    const std::vector<float> again = heightsOf(built(
        {"terrain", "--heightmap", file, "--height", "-20,100", "--set", "heightmap.pixels=[300, 450]"}));
    const auto near = [](float one, float other) { return std::abs(one - other) < 120.0 / 65535; };
    CHECK_MESSAGE(std::equal(heights.begin(), heights.end(), again.begin(), again.end(), near), file);
  }
  checkRefused({"terrain", "--heightmap", "a.png", "--map", "height=a.png"}, "another name");
}

TEST_CASE_FIXTURE(Scratch, "damage that shows late leaves nothing new, and the old files as they were") {
  const Words words =
      grey(120, 120) + Words{"--chunk", "30", "--set", "material.texture=" + savePlainPng("t.png", {})};
  runMeshkiln(words + Words{"--height", "5", "--format", "gltf", "-o", "old/"});
  const std::string whole = load("grey.png");
  save("grey.png", whole.substr(0, whole.size() * 9 / 10));
  for (const Words& output : {Words{"-o", "new/a.obj", "--preview", "new/a.png"},
                              {"-o", "new/tiles/", "--map", "height=new/a.png"},
                              {"-o", "new/", "--set", "heightmap.crop=[0, 0, 9, 9]"},
                              {"-o", "old/", "--format", "gltf"}}) {
    checkRefused(words + output, "grey.png");
    CHECK(!fs::exists("new"));
  }
  checkRefused({"terrain", "--heightmap", "grey.png", "--map", "height=new/a.r16"}, "truncated");
}

TEST_CASE_FIXTURE(Scratch, "a file that is no heightmap is refused with a remedy") {
  const auto refused = [](const std::string& file, std::string_view remedy) {
    checkRefused({"terrain", "--heightmap", file, "-o", "tiles/"}, remedy);
  };
  refused(savePlainPng("color.png", {1, 134, 170}), "terrain-rgb");
  refused(save("odd.r16", std::string(30, 'x')), "pixels");
  refused(save("huge.pgm", "P5 2000000000 2000000000 255 x"), "huge.pgm");
  refused("absent.png", "absent.png");
  CHECK(heightsOf(built({"terrain", "--heightmap", "color.png", "--set",
                         "heightmap.encoding=terrain-rgb"})) == std::vector<float>(4, 1));
}
