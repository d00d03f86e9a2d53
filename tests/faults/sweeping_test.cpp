// Every run clears up after killed ones, so it must tell their files from those of its neighbours.

#include "base/file_set.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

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
