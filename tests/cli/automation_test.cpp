// What build systems and schedulers rely on, and what summaries claim.

#include <fmt/format.h>

#include <cstdlib>

#include "cli/building.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

void makeOld(const fs::path& folder) {
  for (const auto& entry : fs::directory_iterator(folder))
    fs::last_write_time(entry, fs::last_write_time(entry) - std::chrono::hours(1));
}

/// The arguments that submit.sh gives a stand-in for sbatch: those of the shards' job, then the merge's.
std::pair<std::string, std::string> submitted(const Words& options) {
  fs::permissions(save("bin/sbatch", "#!/bin/sh\necho \"$* $SBATCH_ARRAY_INX\" >>calls\necho 7\n"),
                  fs::perms::owner_all);
  fs::remove("calls");
  const Outcome outcome =
      Process(Words{"bash", SUBMIT_SCRIPT, "8", "out"} + options + Words{"--", "terrain"}, [] {
        setenv("PATH", (fs::absolute("bin").string() + ":/usr/bin:/bin").c_str(), 1);
        setenv("MESHKILN", MESHKILN_BINARY, 1);
        setenv("SBATCH_ARRAY_INX", "1-8%2", 1);
      }).wait();
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const std::string calls = load("calls");
  return {calls.substr(0, calls.find('\n')), calls.substr(calls.find('\n'))};
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a batch refuses a mesh's name for its folder") {
  for (const char* name : {"kit.glb", "out/kit.OBJ"})
    checkRefused({"batch", "block", "ground", "-o", name}, "-o is a folder");
  for (const char* name : {"kit.v2", "kit.glb/", "kit.glb"}) {
    runMeshkiln({"batch", "block", "-o", name});
    CHECK(fs::exists(fs::path(name) / "block.glb"));
  }
}

TEST_CASE_FIXTURE(Scratch, "with a depfile, a second make does nothing even if no file changed") {
  save("a.json", R"({"type": "cube"})");
  save("b.json", R"({"type": "plane"})");
  for (const auto& [targets, command] :
       {std::pair{"kit/a.glb kit/b.glb", "batch a.json b.json -o kit"},
        {"kit/a.manifest.json kit/b.manifest.json", "batch a.json b.json --split -o kit"},
        {"kit/a.manifest.json", "cube a.json -o kit/"}}) {
    const std::string arguments = command;
    INFO(arguments);
    fs::remove_all("kit");
    save("Makefile", fmt::format("all: {0}\n{0}:\n\t'{1}' {2} --depfile kit/all.d\n-include kit/all.d\n",
                                 targets, MESHKILN_BINARY, command));
    REQUIRE(Process({"make"}).wait().status == 0);
    makeOld("kit");
    CHECK(Process({"make", "-q"}).wait().status == 1);
    REQUIRE(Process({"make"}).wait().status == 0);
    CHECK(Process({"make", "-q"}).wait().status == 0);
  }
}

TEST_CASE_FIXTURE(Scratch, "submit.sh gives an array's throttle to the shards alone") {
  for (const Words& throttle : {Words{"--array=1-8%2"}, Words{"--array", "1-8%2"}, Words{"-a", "1-8%2"},
                                Words{"-a1-8%2"}, Words{"--array=%2"}}) {
    std::string shards, merge;
    std::tie(shards, merge) = submitted(throttle + Words{"--time=5"});
    CHECK_MESSAGE(contains(shards, "--parsable --array=1-8%2 --time=5 "), shards);
    CHECK_MESSAGE(contains(merge, "--parsable --time=5 --dependency=afterok:7 "), merge);
    CHECK_FALSE(contains(merge, "%2"));
  }
}

TEST_CASE_FIXTURE(Scratch, "verify says what it did not check") {
  const Words land{"terrain", "--samples", "5,3", "--chunk", "3"};
  runMeshkiln(land + Words{"-o", "t/"});
  CHECK(runMeshkiln({"verify", "t"}).err == "t: 1 manifest, 2 files, 1 seam: no faults\n");
  runMeshkiln(land + Words{"--name", "north", "--shard", "1/2", "-o", "t/"});
  CHECK(contains(runMeshkiln({"verify", "t"}).err, "not checked: 1 unmerged shard"));
  runMeshkiln(land + Words{"--name", "north", "-o", "t/"});
  CHECK(contains(runMeshkiln({"verify", "t"}).err,
                 "not checked: seams between the meshes of different manifests"));

  runMeshkiln(land +
              Words{"--format", "obj", "--set", "output.precision=0", "--spacing", "1", "-o", "coarse/"});
  CHECK(contains(runMeshkiln({"verify", "coarse"}).err, "not checked: the seams of 2 files"));
}

TEST_CASE_FIXTURE(Scratch, "the summary's size leaves out the preview") {
  const std::string summary = runMeshkiln({"cube", "-o", "a.stl", "--preview", "a.png"}).err;
  CHECK_MESSAGE(contains(summary, fmt::format(" {} B in ", fs::file_size("a.stl"))), summary);
}

TEST_CASE_FIXTURE(Scratch, "an OBJ is drawn without the normals or UVs that it names and lacks") {
  const auto picture = [](const std::string& face) {
    const std::string file = save("a.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf " + face + "\n");
    return runMeshkiln({"preview", file, "--size", "32", "-o", "-"}).out;
  };
  const std::string plain = picture("1 2 3");
  for (const char* face : {"1//1 2//2 3//3", "1/1 2/2 3/3", "1/4/5 2/4/5 3/4/5", "-3/-1/-1 -2/-1/-1 -1/-1/-1",
                           "1/0/0 2/0/0 3/0/0"}) {
    CHECK((picture(face) == plain));
    CHECK(contains(runMeshkiln({"inspect", "a.obj"}, 1).out, "1 face has a normal or UV index out of range"));
  }
}
