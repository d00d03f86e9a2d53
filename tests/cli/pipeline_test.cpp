#include <fmt/format.h>
#include <sys/xattr.h>

#include <csignal>
#include <deque>
#include <thread>

#include "cli/images.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

/// Four chunks.
Words world() {
  return {"terrain", "--samples", "9", "--chunk", "5"};
}

/// Its first chunk is all void.
Words holedWorld() {
  return {"terrain", "--heightmap", saveRamp(true), "--chunk", "5"};
}

Outcome buildIn(const std::string& folder, const Words& words) {
  return runMeshkiln(words + Words{"-o", folder + "/"});
}

/// All at once.
void runShards(const std::string& folder, const Words& words, int count) {
  std::deque<Process> shards;
  for (int index = 1; index <= count; ++index) {
    const Words share{"--shard", fmt::format("{}/{}", index, count), "-o", folder + "/"};
    shards.emplace_back(Words{MESHKILN_BINARY} + words + share);
  }
  for (const Process& shard : shards) CHECK(shard.wait().status == 0);
}

/// `folder` must be what a single run into an empty one gives.
void checkAsNew(const std::string& folder, const Words& words) {
  buildIn("new", words);
  CHECK(contents(folder) == contents("new"));
  fs::remove_all("new");
}

/// Dates every file far back, to tell it from those that are written afterwards.
void age(const std::string& folder) {
  const auto then = fs::file_time_type::clock::now() - std::chrono::hours(48);
  for (const auto& entry : fs::directory_iterator(folder)) fs::last_write_time(entry, then);
}

Words writtenSinceAging(const std::string& folder) {
  const auto then = fs::file_time_type::clock::now() - std::chrono::hours(24);
  Words names;
  for (const auto& [name, bytes] : contents(folder)) {
    if (fs::last_write_time(fs::path(folder) / name) > then) names.push_back(name);
  }
  return names;
}

void flipLastByte(const std::string& path) {
  std::string bytes = load(path);
  bytes.back() ^= 1;
  save(path, bytes);
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a batch goes on past bad presets, and lists them last") {
  const Words presets{save("a b.json", R"({"type": "cube"})"), save("broken.json", "{"),
                      save("untyped.json", "{}"), save("z.json", R"({"type": "plane"})")};
  const Outcome outcome = runMeshkiln(Words{"batch", "-o", "out"} + presets, 2);
  const std::string list = outcome.err.substr(outcome.err.find("2 of 4 jobs failed"));
  CHECK((contains(list, "broken.json") && contains(list, "untyped.json")));
  runMeshkiln({"cube", "a b.json", "-o", "single/a b.glb"});
  runMeshkiln({"plane", "z.json", "-o", "single/z.glb"});
  CHECK(contents("out") == contents("single"));
  fs::create_directories("blocked/z.glb");
  CHECK(contains(runMeshkiln({"batch", "z.json", "a b.json", "-o", "blocked"}, 1).err,
                 "z.json: blocked/z.glb"));
  CHECK(fs::exists("blocked/a b.glb"));
}

TEST_CASE_FIXTURE(Scratch, "a sweep gives the single runs' files, and colliding jobs are refused") {
  save("t.json", R"({"type": "terrain", "samples": 9, "chunk": 5})");
  runMeshkiln({"batch", "t.json", "--seeds", "7..8", "--split", "-o", "out"});
  for (const std::string seed : {"7", "8"})
    buildIn("single", {"terrain", "t.json", "--seed", seed, "--name", "t_s" + seed});
  CHECK(contents("out") == contents("single"));
  checkRefused({"batch", "t.json", save("other/t.json", R"({"type": "cube"})"), "-o", "no"}, "t.glb");
  checkRefused({"batch", "t.json", "--seeds", "8..7", "-o", "no"}, "--seeds");
}

TEST_CASE_FIXTURE(Scratch, "a rerun writes only what is missing or damaged, unless it is forced") {
  const Words words = holedWorld() + Words{"--format", "gltf", "--set", "collider=true"};
  buildIn("out", words);
  flipLastByte("out/terrain_1_0.bin");
  age("out");
  fs::remove("out/terrain_1_1_collider.gltf");
  CHECK(contains(buildIn("out", words).err, "1 up to date"));
  CHECK(writtenSinceAging("out") == Words{"terrain_1_0.bin", "terrain_1_1_collider.gltf"});
  fs::resize_file("out/terrain.manifest.json", 100);
  age("out");
  buildIn("out", words);
  CHECK(writtenSinceAging("out") == Words{"terrain.manifest.json"});
  checkAsNew("out", words);
  buildIn("out", words + Words{"--force"});
  CHECK(writtenSinceAging("out").size() == contents("out").size());
}

TEST_CASE_FIXTURE(Scratch, "a rerun notices an input by content, and removes only its own stale files") {
  const Words words{"terrain", "--heightmap", saveRamp(false), "--chunk", "5"};
  buildIn("out", words);
  buildIn("out", {"cube"});
  save("out/terrain_7_7.glb", "the user's");
  const auto written = fs::last_write_time("ramp.r32");
  fs::last_write_time(saveRamp(true), written);
  buildIn("out", words);
  for (const char* other : {"out/terrain_7_7.glb", "out/cube_0_0.glb", "out/cube.manifest.json"})
    CHECK(fs::remove(other));
  checkAsNew("out", words);
}

TEST_CASE_FIXTURE(Scratch, "a stopped run resumes, and keeps its finished chunks") {
  const Words words{"terrain", "--samples", "500", "--chunk", "50", "--max-error", "0.2", "-j", "1"};
  const bool hasAttributes = setxattr(save("probe", "").c_str(), "user.probe", "1", 1, 0) == 0;
  for (const int signal : {SIGTERM, SIGKILL}) {
    const Process run(Words{MESHKILN_BINARY} + words + Words{"-o", "out/"});
    for (int tries = 0; tries < 60'000 && !fs::exists("out/terrain_2_0.glb"); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    run.signal(signal);
    run.wait();
    age("out");
    const Outcome resumed = buildIn("out", words);
    if (hasAttributes) CHECK(contains(resumed.err, "up to date"));
    CHECK(std::ranges::count(writtenSinceAging("out"), "terrain_0_0.glb") == 0);
    checkAsNew("out", words);
    fs::remove_all("out");
  }
}

TEST_CASE_FIXTURE(Scratch, "runs that write the same files at once leave one run's folder") {
  const Words words{"terrain", "--samples", "200", "--chunk", "50", "--format", "gltf"};
  std::deque<Process> runs;
  for (const char* seed : {"1", "2", "3"})
    runs.emplace_back(Words{MESHKILN_BINARY} + words + Words{"--seed", seed, "-o", "out/"});
  for (const Process& run : runs) CHECK(run.wait().status == 0);
  const Json last = Json::parse(load("out/terrain.manifest.json"))["preset"]["seed"];
  checkAsNew("out", words + Words{"--seed", last.dump()});
}

TEST_CASE_FIXTURE(Scratch, "merged shards are a single run's folder, which verifies") {
  const std::string texture = savePlainPng("red.png", {255, 0, 0});
  for (const Words& words : {
           world() + Words{"--max-triangles", "90", "--set", "lods=[20]", "--set", "collider=true"},
           world() + Words{"--set", R"(layers=[{"texture": "red.png"}])", "--set", "textureSize=8"},
           holedWorld() + Words{"--base", "1", "--format", "gltf", "--set", "output.origin=chunk"},
           Words{"cube", "--name", "terrain", "--resolution", "4", "--chunk", "3", "--format", "obj", "--set",
                 "material.texture=" + texture, "--force"},
       }) {
    for (const int count : {2, 5}) {
      runShards("out", words, count);
      runMeshkiln({"merge", "out"});
      checkAsNew("out", words);
      runMeshkiln({"verify", "out"});
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "merge refuses a shard that is missing, different or incomplete") {
  buildIn("out", world() + Words{"--shard", "1/2"});
  checkRefused({"merge", "out"}, "2/2");
  checkRefused({"verify", "out"}, "merge");
  buildIn("out", world() + Words{"--shard", "2/2", "--seed", "1"});
  checkRefused({"merge", "out"}, "differs");
  runShards("out", world(), 2);
  fs::remove("out/terrain_1_1.glb");
  checkRefused({"merge", "out"}, "terrain_1_1.glb");
  checkRefused(world() + Words{"--shard", "0/2", "-o", "out/"}, "--shard");
  checkRefused(world() + Words{"--shard", "1/2", "-o", "out.glb"}, "--shard");
}

TEST_CASE_FIXTURE(Scratch, "verify names each faulty file") {
  buildIn("out", world());
  flipLastByte("out/terrain_0_0.glb");
  fs::remove("out/terrain_1_1.glb");
  const std::string faults = runMeshkiln({"verify", "out"}, 1).err;
  CHECK((contains(faults, "terrain_0_0.glb") && contains(faults, "terrain_1_1.glb")));
  CHECK(contains(faults, "2 faults"));
}

TEST_CASE_FIXTURE(Scratch, "a dry run writes nothing, and is exact where it marks no estimate") {
  for (const Words& words : {world(), world() + Words{"--max-error", "0.1"},
                             Words{"plane", "--resolution", "21", "--chunk", "5", "--flat"}}) {
    const Json plan = Json::parse(buildIn("out", words + Words{"--dry-run", "--json", "--depfile", "d"}).out);
    CHECK(fs::is_empty("."));
    const Json real = Json::parse(buildIn("out", words + Words{"--json"}).out);
    CHECK(plan["chunks"] == real["files"].size());
    CHECK(plan["triangles"] == real["triangles"]);
    double bytes = 0;
    for (const Json& file : real["files"]) bytes += file["bytes"].get<double>();
    CHECK(std::abs(plan["bytes"].get<double>() - bytes) <= (plan["estimated"].empty() ? 0 : bytes / 2));
    fs::remove_all("out");
  }
}

TEST_CASE_FIXTURE(Scratch, "a depfile names every input, escaped") {
  savePlainPng("in/c$d.png", {1, 2, 3});
  save("in/a b#.json", R"({"material": {"texture": "c$d.png"}})");
  save("p.json", R"({"extends": "in/a b#.json"})");
  runMeshkiln({"cube", "p.json", "-o", "my out/", "--depfile", "p.d"});
  const std::string rules = load("p.d");
  CHECK(rules.starts_with(R"(my\ out/p.manifest.json:)"));
  for (const std::string input : {"p.json", R"(in/a\ b\#.json)", "in/c$$d.png"})
    CHECK_MESSAGE((contains(rules, "  " + input) && contains(rules, "\n" + input + ":")), rules);
  checkRefused({"cube", "p.json", "-o", "a.glb", "--depfile", "p.json"}, "p.json");
}

TEST_CASE_FIXTURE(Scratch, "a depfile never replaces the mesh") {
  checkRefused({"cube", "-o", "a.glb", "--depfile", "a.glb"}, "a.glb");
}

TEST_CASE_FIXTURE(Scratch, "merge never removes an input that an earlier run wrote") {
  buildIn("out", world() + Words{"--map", "height=out/height.png"});
  runShards("out", {"terrain", "--heightmap", "out/height.png", "--chunk", "5"}, 2);
  runMeshkiln({"merge", "out"});
  CHECK(fs::exists("out/height.png"));
}

TEST_CASE_FIXTURE(Scratch, "shards that a later run overwrote are not merged over its manifest") {
  const Words words = world() + Words{"--format", "stl"};  // Its sizes do not depend on the seed.
  runShards("out", words, 2);
  buildIn("out", words + Words{"--seed", "1"});
  runMeshkiln({"merge", "out"});
  checkAsNew("out", words + Words{"--seed", "1"});
  runShards("out", words, 2);
  fs::rename(save("copy", std::string(fs::file_size("out/terrain_1_1.stl"), 'x')), "out/terrain_1_1.stl");
  checkRefused({"merge", "out"}, "terrain_1_1.stl");
}

TEST_CASE_FIXTURE(Scratch, "the files of shards that were never merged go when they are stale") {
  runShards("out", {"terrain", "--samples", "13", "--chunk", "5"}, 2);
  runShards("out", world(), 2);
  runMeshkiln({"merge", "out"});
  checkAsNew("out", world());
}

TEST_CASE_FIXTURE(Scratch, "a manifest that lost a line fails verify, and a rerun mends it") {
  buildIn("out", holedWorld());
  std::string manifest = load("out/terrain.manifest.json");
  const std::size_t start = manifest.rfind('\n', manifest.find("terrain_1_0.glb"));
  save("out/terrain.manifest.json", manifest.erase(start, manifest.find('\n', start + 1) - start));
  fs::remove("out/terrain_1_0.glb");
  CHECK(contains(runMeshkiln({"verify", "out"}, 1).err, "its files do not add up"));
  buildIn("out", holedWorld());
  checkAsNew("out", holedWorld());
}

TEST_CASE_FIXTURE(Scratch, "a batch run again keeps equal files, and clears what a killed one left") {
  const Words words{"batch", save("a.json", R"({"type": "cube"})"), "-o", "out"};
  runMeshkiln(words);
  age("out");
  save("out/.meshkiln-1-1-0-0.tmp", "half a mesh");
  runMeshkiln(words);
  CHECK(writtenSinceAging("out") == Words{});
}

TEST_CASE_FIXTURE(Scratch, "a batch refuses two textures that would get one name") {
  savePlainPng("b_c.png", {255, 0, 0});
  savePlainPng("c.png", {0, 0, 255});
  save("a.json", R"({"type": "cube", "material": {"texture": "b_c.png"}})");
  save("a_b.json", R"({"type": "cube", "material": {"texture": "c.png"}})");
  const Outcome outcome =
      runMeshkiln({"batch", "a.json", "a_b.json", "--format", "gltf", "-j", "1", "-o", "out"}, 2);
  CHECK(contains(outcome.err, "a.json and a_b.json: both would write out/a_b_c.png"));
  CHECK(load("out/a_b_c.png") == load("b_c.png"));
  CHECK_FALSE(fs::exists("out/a_b.gltf"));
}
