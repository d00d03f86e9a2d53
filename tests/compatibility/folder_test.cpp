// folder/ and shards/ were written from tiles.json under another generator's name, as an older release's
// would be.

#include "cli/images.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

const fs::path kFixtures = FIXTURES;
const Words kBuild{"terrain", kFixtures / "tiles.json"};

/// old/ is a copy of the stored folder.
struct OldFolder : Scratch {
  OldFolder() { copyIn("folder"); }

  static void copyIn(const std::string& folder) {
    for (const auto& [name, bytes] : contents(kFixtures / folder)) save("old/" + name, bytes);
  }

  static void backToShards() {
    fs::remove("old/tiles.manifest.json");
    copyIn("shards");
  }
};

/// Whether `now` still has every member of `old`, with the same kind of value.
bool keepsForm(const Json& now, const Json& old) {
  if (old.is_number()) return now.is_number();
  if (now.type() != old.type()) return false;
  if (old.is_array()) return old.empty() || (!now.empty() && keepsForm(now.front(), old.front()));
  if (!old.is_object()) return true;
  const auto members = old.items();
  return std::all_of(members.begin(), members.end(), [&](const auto& member) {
    return now.contains(member.key()) && keepsForm(now.at(member.key()), member.value());
  });
}

}  // namespace

TEST_CASE_FIXTURE(OldFolder, "an older release's folder is verified, and its damage found") {
  runMeshkiln({"verify", "old"});
  std::string mesh = load("old/tiles_1_0.glb");
  mesh.back() ^= 1;
  save("old/tiles_1_0.glb", mesh);
  CHECK(contains(runMeshkiln({"verify", "old"}, 1).err, "tiles_1_0.glb: its hash is not the manifest's"));
}

TEST_CASE_FIXTURE(OldFolder, "an older release's folder is drawn as a new one is") {
  runMeshkiln({"preview", "old", "-o", "old.png"});
  runMeshkiln(kBuild + Words{"-o", "new/", "--preview", "new.png"});
  const Image old = imageIn("old.png"), now = imageIn("new.png");
  REQUIRE(old.bytes.size() == now.bytes.size());
  // Other triangles may shade a little differently.
  std::size_t unlike = 0;
  for (std::size_t i = 0; i < old.bytes.size(); ++i)
    unlike += std::abs(old.bytes[i] - now.bytes[i]) > 24 ? 1 : 0;
  CHECK(unlike < old.bytes.size() / 50);
}

TEST_CASE_FIXTURE(OldFolder, "an older release's shards merge into its manifest") {
  backToShards();
  runMeshkiln({"merge", "old"});
  CHECK(contents("old") == contents(kFixtures / "folder"));
}

TEST_CASE_FIXTURE(OldFolder, "shards of two releases do not merge") {
  backToShards();
  runMeshkiln(kBuild + Words{"-o", "old/", "--shard", "2/2"});
  checkRefused({"merge", "old"}, "generator");
}

TEST_CASE_FIXTURE(OldFolder, "a rerun replaces an older release's files, and leaves no stale one") {
  for (const Words& change : {Words(), Words{"--chunk", "none"}, Words{"--format", "obj"}}) {
    for (const bool merged : {true, false}) {
      if (!merged) backToShards();
      for (const char* folder : {"old/", "new/"}) runMeshkiln(kBuild + change + Words{"-o", folder});
      CHECK(contents("old") == contents("new"));
      for (const char* folder : {"old", "new"}) fs::remove_all(folder);
      copyIn("folder");
    }
  }
}

TEST_CASE_FIXTURE(OldFolder,
                  "an older manifest's preset gives its heights again, and a manifest of its form") {
  const Json old = Json::parse(load("old/tiles.manifest.json"));
  const Outcome run = runMeshkiln({"terrain", save("recorded.json", old["preset"].dump()), "-o", "new/"});
  CHECK(!contains(run.err, "warning"));
  const Json now = Json::parse(load("new/tiles.manifest.json"));
  CHECK(now["generator"] != old["generator"]);
  CHECK(now["version"] == old["version"]);
  CHECK(keepsForm(now, old));
  for (const Json& file : old["files"]) {
    const std::string name = file["path"];
    CHECK(heightsOf(meshesIn("new/" + name)) == heightsOf(meshesIn("old/" + name)));
  }
}
