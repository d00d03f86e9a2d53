// Every run clears up after killed ones, so it must tell their files from those of its neighbours.

#include <csignal>

#include "base/file_set.hpp"
#include "faults/trial.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

Words world(const Words& more) {
  return Words{"terrain", "--samples", "7,3", "--chunk", "3", "--format", "gltf", "-j", "1", "-o", "out/"} +
         more;
}

Words temporaries() {
  Words names;
  for (const auto& [name, bytes] : contents("out")) {
    if (name.ends_with(".tmp")) names.push_back(name);
  }
  return names;
}

/// Nothing holds their locks, which is also how a live shard's files look from a node with locks of its own.
Words leftByKilling(const FaultTrial& shard) {
  REQUIRE(shard.run({call::kRename, Fault::Effect::Signal, SIGKILL}).status == 128 + SIGKILL);
  REQUIRE(temporaries().size() == 5);  // The lock, depfile, manifest, mesh and buffer.
  return temporaries();
}

OutputMode firstShard() {
  return {"a shard", world({"--shard", "1/2", "--depfile", "out/1.d"})};
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a shard's temporaries are safe from other runs even if their locks seem free") {
  const Words left = leftByKilling(FaultTrial(firstShard()));
  for (const Words& words :
       {world({"--shard", "2/2", "--depfile", "out/2.d"}), world({"--shard", "1/20"}),
        world({"--name", "other"}), world({"--name", "other", "--shard", "1/1"}),
        Words{"cube", "-o", "out/a.glb"}, Words{"terrain", "--samples", "7,3", "--map", "height=out/h.png"},
        Words{"batch", "block", "-o", "out"}}) {
    runMeshkiln(words);
    CHECK(temporaries() == left);
  }
}

TEST_CASE_FIXTURE(Scratch, "a killed shard's temporaries go with its rerun, a merge or a whole run") {
  const FaultTrial shard(firstShard());
  for (const unsigned unsupported : {0U, call::kLock}) {
    leftByKilling(shard);
    shard.checkDone(shard.runAgain({.unsupported = unsupported}));
  }

  leftByKilling(shard);
  runMeshkiln(world({}));
  CHECK(temporaries().empty());

  const Words left = leftByKilling(shard);
  runMeshkiln(world({"--shard", "1/1"}));
  CHECK(temporaries() == left);
  runMeshkiln({"merge", "out"});
  CHECK(temporaries().empty());
}

TEST_CASE_FIXTURE(Scratch, "a run spares a live set, even one that a link leads into two folders") {
  save("store/real", "old");
  fs::create_symlink("store/real", "a.obj");
  FileSet live("a.obj", "mesh", false);
  live.main().write("mesh");
  live.add("a.mtl", "material").write("material");
  live.close();
  for (const char* out : {"b.glb", "store/b.glb", "./", "store/"}) runMeshkiln({"cube", "-o", out});
  live.commit();
  CHECK(load("store/real") == "mesh");
  CHECK(load("a.mtl") == "material");
}

TEST_CASE_FIXTURE(Scratch,
                  "in a crowded folder a small file's run looks at some names, and a large one's at all") {
  const auto litter = [] {
    for (int number = 0; number < 600; ++number) save(temporaryName("dead", number), "");
  };
  litter();
  runMeshkiln({"cube", "-o", "a.glb"});
  CHECK(contents().size() > 1);
  CHECK(contents().size() < 600);
  litter();
  runMeshkiln({"plane", "--resolution", "200", "-o", "a.glb"});
  CHECK(contents().size() == 1);
}

TEST_CASE_FIXTURE(Scratch, "runs side by side in one folder all succeed") {
  for (int round = 0; round < 10; ++round) {
    std::vector<Process> runs;
    for (const std::string name : {"a", "b", "c", "d", "e", "f"})
      runs.emplace_back(Words{MESHKILN_BINARY, "plane", "--resolution", "40", "-o", name + ".gltf"});
    for (const Process& run : runs) {
      const Outcome outcome = run.wait();
      CHECK_MESSAGE(outcome.status == 0, outcome.err);
    }
    CHECK(contents().size() == 12);
  }
}
