#include "config/built_ins.hpp"
#include "config/loading.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

TEST_CASE_FIXTURE(Loading, "later sources win, objects merge, and paths follow their file") {
  save("lib/root.json",
       R"({"name": "root", "seed": 1, "curve": [[0, 0], [0.5, 0.1], [1, 1]], "noise": {"warp": 5}})");
  save("lib/base.json",
       R"({"extends": "root.json", "samples": 9, "exaggeration": 2, "noise": {"scale": 7}})");
  request.overrides = {
      {"seed", "3"}, {"samples", "4,5"}, {"Noise.Octaves", "2", true}, {"exaggeration", "null", true}};
  const Preset loaded = preset(R"({"extends": "lib\\base.json", "seed": 2, "curve": [[0, 0], [1, 1]]})");
  const Terrain& terrain = *loaded.terrain;
  CHECK(loaded.name == "p");
  CHECK((terrain.noise.seed == 3 && terrain.noise.warp == 5 && terrain.noise.scale == 7 &&
         terrain.noise.octaves == 2));
  CHECK(terrain.lattice.whole() == Region{0, 0, 4, 5});
  CHECK(terrain.shaping.curve.size() == 2);
  CHECK(terrain.shaping.exaggeration == 1);
}

TEST_CASE_FIXTURE(Loading, "extends takes a built-in, and refuses a cycle or an absent file") {
  CHECK(preset(R"({"extends": "island"})").terrain->shaping.falloff);
  CHECK(preset(R"({"extends": "island", "falloff": true})").terrain->shaping.falloff->shape ==
        Falloff::Shape::Round);
  CHECK_FALSE(preset(R"({"extends": "island", "falloff": false})").terrain->shaping.falloff);
  CHECK(warnings.empty());
  save("q.json", R"({"extends": "./p.json"})");
  checkRefused(R"({"extends": "q.json"})", {"q.json: extends", "cycle"});
  checkRefused(R"({"extends": "absent.json"})", {"p.json: extends", "absent.json"});
  checkRefused(R"({"extends": "isle"})", {"island", "isle.json"});
  checkRefused(R"({"extends": "block"})", {"meshkiln cube"});
}

TEST_CASE_FIXTURE(Loading, "text on the command line stays text, and numbers are decimal") {
  request.overrides = {{"name", "1e3", true}, {"seed", "010"}, {"material.name", "null"}};
  const Preset loaded = preset("{}");
  CHECK(loaded.name == "1e3");
  CHECK(loaded.terrain->noise.seed == 10);
  CHECK(loaded.sheets[0].material->name == "null");
  request.overrides = {{"seed.low", "1", true}};
  checkRefused("{}", {"command line: seed", "holds no keys"});
}

TEST_CASE_FIXTURE(Loading, "any two of samples, spacing and size give the third") {
  const auto along = [&](std::string_view text) {
    const Axis axis = preset(text).terrain->lattice.z;
    return std::pair(axis.samples(), axis.spacing);
  };
  CHECK(along("{}") == std::pair(239, 1.0));
  CHECK(along(R"({"size": 119})") == std::pair(239, 0.5));
  CHECK(along(R"({"samples": [3, 11], "size": 5})") == std::pair(11, 0.5));
  CHECK(along(R"({"spacing": 0.1, "size": 0.3})") == std::pair(4, 0.1));
  CHECK(along(R"({"samples": 11, "spacing": 2, "size": 20})") == std::pair(11, 2.0));
  checkRefused(R"({"samples": 11, "spacing": 2, "size": 22})", {"p.json: size", "disagrees"});
  checkRefused(R"({"spacing": 3, "size": 100})", {"use 99"});
  checkRefused(R"({"spacing": 0.001, "size": 1e9})", {"262,145"});
}

TEST_CASE_FIXTURE(Loading, "a key with no effect gets one warning") {
  const std::map<std::string, std::string> cases{
      {R"({"resolution": 4})", "p.json: resolution: has no effect on a terrain"},
      {R"({"faces": {"top": {"color": "#fff"}}})", "p.json: faces: has no effect"},
      {R"({"noise": {"type": "random", "scale": 3}})",
       "noise.scale: has no effect because noise.type is random"},
      {R"({"noise": {"octaves": 1, "lacunarity": 3}})", "noise.lacunarity"},
      {R"({"topology": "lines", "shading": "flat"})", "shading"},
      {R"({"output": {"precision": 3}})", "output.precision"},
      {R"({"output": {"format": "obj"}})", "output.format"}};
  for (const auto& [text, warning] : cases) {
    preset(text);
    CHECK_MESSAGE(contains(warnings, warning), warnings);
    CHECK(std::count(warnings.begin(), warnings.end(), '\n') == 1);
  }
}

TEST_CASE_FIXTURE(Loading, "outputs that cannot be made are refused") {
  checkRefused(R"({"topology": "quads"})", {"p.json: topology", "obj"});
  checkRefused(R"({"output": {"scale": 2, "fit": 3}})", {"output.fit", "output.scale"});
  request.destination.path = "a.OBJ";
  checkRefused(R"({"output": {"origin": "chunk"}})", {"output.origin", "folder"});
  request.destination.path = "a.fbx";
  checkRefused("{}", {"a.fbx", "glb"});
  request.destination = {Destination::Kind::Stream, "-"};
  checkRefused("{}", {"--format"});
  request.destination = {Destination::Kind::File, "a.glb"};
  request.overrides = {{"output.format", "obj"}};
  checkRefused("{}", {"disagrees"});
}

TEST_CASE_FIXTURE(Loading, "fit sets the longer ground side, and the default precision follows the grid") {
  request.destination.path = "a.obj";
  CHECK(preset(R"({"size": [10, 40], "output": {"fit": 100}})").style.scale == 2.5);
  CHECK(preset(R"({"spacing": 0.001})").precision == 6);
  CHECK(preset(R"({"spacing": 0.00001})").precision == 8);
  CHECK(preset(R"({"spacing": 0.00001, "output": {"precision": 4}})").precision == 4);
  CHECK(contains(warnings, "use 7"));
}

TEST_CASE_FIXTURE(Loading, "faces that ask for the same material share it") {
  request.type = ShapeType::Cube;
  const auto names = [&](std::string_view text) {
    std::string list;
    for (const Sheet& face : preset(text).sheets) list += face.material->name + " ";
    return list;
  };
  CHECK(names(R"({"faces": {"east": {"color": "#f00"}, "west": {"color": [1, 0, 0]}}})") ==
        "p p p p east east ");
  CHECK(names(R"({"faces": {"top": {"color": "#f00"}, "west": {"name": "top"}}})") == "top_ p p p p top ");
  checkRefused(R"({"faces": {"top": {"name": "a"}, "west": {"name": "a", "metallic": 1}}})",
               {"faces.west.name"});
}

TEST_CASE_FIXTURE(Loading, "a resolved preset resolves to itself, with no warning") {
  const auto checkStable = [&](std::string_view text) {
    std::string resolved = preset(text).resolved;
    CHECK(preset(resolved).resolved == resolved);
    CHECK_MESSAGE(warnings.empty(), warnings);
    return resolved;
  };
  CHECK(contains(checkStable(R"({"seed": 18446744073709551615})"), R"("seed": "18446744073709551615")"));
  checkStable(
      R"({"size": 100, "resolution": 3, "topology": "points", "noise": {"type": "random", "warp": 1}})");
  for (const BuiltIn& builtIn : builtIns()) {
    const auto* const type = std::find(kShapeNames.begin(), kShapeNames.end(), builtIn.field("type"));
    request.type = ShapeType(type - kShapeNames.begin());
    preset(builtIn.text);
    CHECK_MESSAGE(warnings.empty(), warnings);
    checkStable(builtIn.text);
  }
}

TEST_CASE_FIXTURE(Loading, "a survey is put off only where no mesh depends on the range") {
  save("a.r8", "\1\2\3\4");
  const auto with = [&](std::string_view more) {
    return preset(fmt::format(R"({{"heightmap": {{"path": "a.r8", "encoding": "meters"}}{}}})", more));
  };
  CHECK_FALSE(with("").surveyed);
  request.mayPutOffSurvey = true;
  const Preset pending = with("");
  REQUIRE(pending.surveyed);
  CHECK_FALSE(pending.terrain->heightmap->facts());
  Workers workers(1);
  CHECK(heightMapRange(pending.surveyed(workers)) == glm::dvec2(1, 4));
  for (const char* more : {R"(, "height": 5)", R"(, "falloff": true)", R"(, "curve": [[0, 0], [1, 1]])",
                           R"(, "layers": [{}])", R"(, "base": 1)", R"(, "samples": 3)"}) {
    CHECK_FALSE_MESSAGE(with(more).surveyed, more);
  }
}
