#include <fcntl.h>
#include <pty.h>

#include "base/hash.hpp"
#include "cli/building.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
using doctest::Approx;

TEST_CASE_FIXTURE(Scratch,
                  "every subcommand has help with examples, and the version names the instruction set") {
  for (const std::string command : {"plane", "cube", "terrain", "inspect", "presets"}) {
    CHECK(contains(runMeshkiln({command, "--help"}).out, "Examples:\n  meshkiln " + command));
    CHECK(contains(runMeshkiln({"--help"}).out, command));
  }
  CHECK(contains(runMeshkiln({"terrain", "-h"}).out, "--seed"));
  CHECK_FALSE(contains(runMeshkiln({"cube", "-h"}).out, "--seed"));
  CHECK(runMeshkiln({"--simd", "scalar", "--version"}).out.ends_with(" (scalar)\n"));
}

TEST_CASE_FIXTURE(Scratch, "a run prints one line on standard error, or with -q nothing") {
  const Outcome outcome = runMeshkiln({"cube", "-o", "new/a.glb"});
  CHECK(outcome.out.empty());
  CHECK(outcome.err.starts_with("new/a.glb: 1 chunk, 24 vertices, 12 triangles"));
  CHECK(outcome.err.find('\n') + 1 == outcome.err.size());
  CHECK(contains(runMeshkiln({"cube", "--seed", "1", "-o", "a.glb"}).err,
                 "warning: command line: seed: has no effect"));
  CHECK(runMeshkiln({"cube", "--seed", "1", "-q", "-o", "a.glb"}).err.empty());
}

TEST_CASE_FIXTURE(Scratch, "the progress bar shows on a terminal only") {
  const Words job{"terrain", "--samples", "20", "--chunk", "5", "-o", "a.glb"};
  CHECK_FALSE(contains(runMeshkiln(job).err, "%"));
  int screen = -1;
  int terminal = -1;
  REQUIRE(openpty(&screen, &terminal, nullptr, nullptr, nullptr) == 0);
  const Descriptor screenOwner(screen), terminalOwner(terminal);
  runMeshkiln(job, 0, [&] { dup2(terminal, STDERR_FILENO); });
  std::string shown;
  for (char letter = 0; letter != '\n' && read(screen, &letter, 1) == 1;) shown += letter;
  CHECK((shown.starts_with("\r[") && contains(shown, "%") && contains(shown, "\ra.glb: 25 chunks")));
}

TEST_CASE_FIXTURE(Scratch, "a wrong command line gets status 2 and one line") {
  checkRefused({}, "subcommand");
  checkRefused({"terain", "-o", "a.glb"}, "terain: unknown subcommand (did you mean terrain?)");
  checkRefused({"cube", "--sise", "2", "-o", "a.glb"}, "did you mean --size?");
  checkRefused({"cube", "--name", "-o", "a.glb"}, "--name: needs a value");
  checkRefused({"cube", "--set", "faces.front.color=#0f0", "-o", "a.glb"}, "north, south, east or west");
  checkRefused({"cube", "-o", "/dev/fd/1", "--format", "glb", "--json"}, "--json");
  checkRefused({"cube"}, "-o");
  checkRefused({"cube", "--colour", "red", "-o", "a.glb"}, "--colour");
  checkRefused({"cube", "", "-o", "a.glb"}, "empty");
  checkRefused({"cube", "-o", "."}, "-o ./");
  checkRefused({"cube", "-j", "0", "-o", "a.glb"}, "-j");
  checkRefused({"cube", "--simd", "mmx", "-o", "a.glb"}, "avx2");
  checkRefused({"cube", "--set", "size", "-o", "a.glb"}, "KEY=VALUE");
  checkRefused({"cube", "--name", "a\nb", "-o", "a.glb"}, "name");
  checkRefused({"cube", "-o", "-", "--format", "glb", "--json"}, "--json");
  checkRefused({"presets", "absent"}, "island");
  checkRefused({"inspect", "absent.glb"}, "absent.glb");
}

TEST_CASE_FIXTURE(Scratch, "a job over a limit is refused before it starts") {
  checkRefused({"terrain", "--samples", "20000", "-o", "a.glb"}, "4 GiB");
  checkRefused({"terrain", "--samples", "20000", "--chunk", "none", "-o", "a/"}, "4 GiB");
  checkRefused({"terrain", "--samples", "9000", "--chunk", "3", "-o", "a/"}, "10,000,000");
  checkRefused({"terrain", "--samples", "262145", "--chunk", "none", "-o", "a.obj"}, "memory");
  const Outcome outcome =
      runMeshkiln({"cube", "--resolution", "262144", "--flat", "--chunk", "300", "-o", "a/"}, 1);
  CHECK(contains(outcome.err, "free some space"));
  CHECK(std::filesystem::is_empty("."));
}

TEST_CASE_FIXTURE(Scratch,
                  "of two flags the later wins, --set wins over both, and none swallows the preset") {
  const auto resolved = [](const Words& words) {
    return Json::parse(runMeshkiln(words + Words{"--print-preset"}).out);
  };
  CHECK(resolved({"plane", "--flat", "--smooth"})["shading"] == "smooth");
  CHECK(resolved({"plane", "--smooth", "--flat"})["shading"] == "flat");
  CHECK(resolved({"terrain", "--seed", "1", "--seed", "2"})["seed"] == 2);
  CHECK(resolved({"terrain", "--height", "-5,10"})["height"] == Json{-5, 10});
  const Json ground =
      resolved({"plane", "--set", "center=false", "--set", "size=[1,2]", "ground", "--size", "3"});
  CHECK((ground["name"] == "ground" && ground["size"] == Json{1, 2} && ground["center"] == false));
}

TEST_CASE_FIXTURE(Scratch, "the printed preset rebuilds the same bytes") {
  const Words job{"terrain", "island", "--samples", "50", "--size", "1000", "--seed", "18446744073709551615"};
  save("resolved.json", runMeshkiln(job + Words{"--print-preset"}).out);
  runMeshkiln(job + Words{"-o", "a/x.obj"});
  CHECK_FALSE(contains(runMeshkiln({"terrain", "resolved.json", "-o", "b/x.obj"}).err, "warning"));
  CHECK(contents("a") == contents("b"));
}

TEST_CASE_FIXTURE(Scratch, "a pipe gets the file's bytes and nothing is written beside it") {
  const auto fromPreset = [] { dup2(open("in/terrain.json", O_RDONLY), STDIN_FILENO); };
  runMeshkiln({"terrain", save("in/terrain.json", R"({"samples": [300, 9]})"), "-o", "in/a.glb"});
  const auto before = contents();
  CHECK(runMeshkiln({"terrain", "-", "-o", "-", "--format", "glb"}, 0, fromPreset).out == load("in/a.glb"));
  CHECK_FALSE(contains(runMeshkiln({"cube", "-o", "-", "--format", "obj"}).out, "mtllib"));
  const std::string gltf = runMeshkiln({"cube", "-o", "-", "--format", "gltf"}).out;
  runMeshkiln({"cube", "-o", "/dev/null", "--format", "gltf"});
  CHECK(contents() == before);
  save("log", "kept\n");
  runMeshkiln({"cube", "-o", "/dev/fd/1", "--format", "obj"}, 0,
              [] { dup2(open("log", O_WRONLY | O_APPEND), STDOUT_FILENO); });
  CHECK(load("log").starts_with("kept\n#"));
  CHECK(signedVolume(meshesIn(save("piped.gltf", gltf))) == Approx(1));
}

TEST_CASE_FIXTURE(Scratch, "a folder's manifest lists every file truly, and is what --json prints") {
  for (const std::string format : {"glb", "gltf", "obj"}) {
    const std::string folder = format + "/";
    const Outcome outcome = runMeshkiln({"terrain", "--samples", "12,20", "--chunk", "8", "--format", format,
                                         "--set", "output.origin=chunk", "--json", "-o", folder});
    CHECK(outcome.out == load(folder + "terrain.manifest.json"));
    const Json manifest = Json::parse(outcome.out);
    CHECK(manifest["triangles"] == 2 * 11 * 19);
    CHECK(manifest["files"].size() + 1 == contents(folder).size());
    for (const Json& entry : manifest["files"]) {
      const std::string path = folder + entry["path"].get<std::string>();
      CHECK((entry["xxh128"] == hashOf(load(path)) && entry["bytes"] == load(path).size()));
      if (entry["role"] != "mesh") continue;
      const int x = entry["chunk"][0], z = entry["chunk"][1];
      CHECK(entry["path"] == "terrain_" + std::to_string(x) + "_" + std::to_string(z) + "." + format);
      CHECK(entry["offset"] == Json{7 * x - 5.5, 0, 7 * z - 9.5});
      CHECK(entry["bounds"][0][2] == entry["offset"][2]);
      CHECK(entry["triangles"] == trianglesOf(meshesIn(path)).size());
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "a single file's report has its hash, and chunks have their documented names") {
  const Json report =
      Json::parse(runMeshkiln({"cube", "--resolution", "2", "--chunk", "2", "--json", "-o", "d/a.glb"}).out);
  CHECK((report["files"][0]["path"] == "a.glb" && report["files"][0]["xxh128"] == hashOf(load("d/a.glb"))));
  CHECK(meshesIn("d/a.glb")[1].name == "cube_top_1_0");
  CHECK(built({"plane"})[0].name == "plane");
  runMeshkiln({"cube", "-o", "t/"});
  CHECK(std::filesystem::exists("t/cube_0_0.glb"));
}

TEST_CASE_FIXTURE(Scratch,
                  "no byte depends on threads or instruction set, and no height on chunks or shading") {
  const Words job{"terrain", "island", "--samples", "150,90", "--spacing", "7"};
  const std::vector<Words> settings{{"-j", "1"}, {"-j", "5"}, {"--simd", "scalar"}, {"--simd", "sse4"}};
  for (std::size_t i = 0; i < settings.size(); ++i) {
    for (const char* out : {"/a.glb", "/a.obj", "/tiles/"}) {
      runMeshkiln(job + settings[i] + Words{"--chunk", "70", "-o", std::to_string(i) + out});
    }
    CHECK(contents(std::to_string(i)) == contents("0"));
  }
  const std::vector<float> heights = heightsOf(built(job));
  CHECK(heightsOf(built(job + Words{"--chunk", "17"})) == heights);
  CHECK(heightsOf(built(job + Words{"--flat"})) == heights);
}

TEST_CASE_FIXTURE(Scratch, "inspect passes our files and fails a broken one") {
  built({"cube", "block"}, "a.obj");
  built({"terrain", "--samples", "40", "--chunk", "9", "--set", "noise.type=random"}, "b.glb");
  const Json reports = Json::parse(runMeshkiln({"inspect", "a.obj", "b.glb", "--json"}).out);
  CHECK((reports[0]["vertices"] == 24 && reports[0]["watertight"] == true &&
         reports[0]["bounds"][1][0] == 0.5));
  CHECK((reports[1]["meshes"] == 25 && reports[1]["watertight"] == false));
  save("c.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
  CHECK(contains(runMeshkiln({"inspect", "c.obj", "a.obj"}, 1).out, "fault: "));
  CHECK(contains(runMeshkiln({"inspect", "absent.glb", "a.obj"}, 2).out, "a.obj: 1 mesh"));
}
