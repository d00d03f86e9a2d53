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
  const Config loaded = preset(R"({"extends": "lib\\base.json", "seed": 2, "curve": [[0, 0], [1, 1]]})");
  const TerrainConfig& terrain = *loaded.terrain;
  CHECK(loaded.name == "p");
  CHECK((terrain.noise.seed == 3 && terrain.noise.warp == 5 && terrain.noise.scale == 7 &&
         terrain.noise.octaves == 2));
  CHECK(terrain.grid.samples->value == glm::dvec2(4, 5));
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
  const Config loaded = preset("{}");
  CHECK(loaded.name == "1e3");
  CHECK(loaded.terrain->noise.seed == 10);
  CHECK(loaded.materials[0].material.name == "null");
  request.overrides = {{"seed.low", "1", true}};
  checkRefused("{}", {"command line: seed", "holds no keys"});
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

TEST_CASE_FIXTURE(Loading, "a config opens no heightmap or texture") {
  save("a.png", "not an image");
  const Config loaded = preset(R"({"heightmap": "a.png", "layers": [{"texture": "a.png"}]})");
  CHECK(loaded.terrain->heightmap->path == "a.png");
  CHECK(loaded.textures().at(0).key == "layers.0.texture");
  checkRefused(R"({"layers": [{"name": "sand", "texture": "b.png"}]})",
               {"p.json: layers.0.texture: layer \"sand\": there is no file"});
}
