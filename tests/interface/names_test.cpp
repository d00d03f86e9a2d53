// Names as people give them, which are syntax to some format, shell or build tool.

#include <chrono>
#include <set>

#include "base/hash.hpp"
#include "interface/attempts.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

/// Ninja has an escape for each of these, or needs none.
const Words kNames{"two words",        "no#1",       "100%", "a%20b% c", "île é", "地形 ภูเขา 🌋",
                   "$HOME (copy) {0}", "v1.2: final"};
const Words kOddNames{"it's", "\"quoted\"", "R&D; a=b", "what?*[1]", "a|b <c>", "-dash", "a;b", " edge "};

std::set<std::string> materialNames(const std::vector<Mesh>& meshes) {
  std::set<std::string> names;
  for (const Mesh& mesh : meshes) {
    for (const Submesh& submesh : mesh.submeshes) names.insert(submesh.material->name);
  }
  return names;
}

void checkTextured(const std::vector<Mesh>& meshes) {
  REQUIRE(!meshes.empty());
  for (const Mesh& mesh : meshes) {
    for (const Submesh& submesh : mesh.submeshes) {
      REQUIRE(submesh.material->texture != nullptr);
      CHECK(submesh.material->texture->bytes.starts_with("\x89PNG"));
    }
  }
}

/// A terrain whose preset, heightmap, texture and layers all bear the name.
std::string saveTerrain(const std::string& name, const std::string& paint) {
  save("in/" + name + ".r32", load("whole.r32"));
  save("in/" + name + ".png", load("red.png"));
  const Json layers{{{"name", name}, {"texture", name + ".png"}},
                    {{"name", name + " "}, {"startHeight", 0.5}}};
  Json preset{{"heightmap", name + ".r32"}, {"chunk", 5}, {"layers", layers}, {"paint", paint}};
  if (paint == "texture") preset["textureSize"] = 4;
  return save("in/" + name + ".json", preset.dump());
}

void checkManifest(const std::string& name, const std::string& folder) {
  auto files = contents(folder);
  const Json manifest = Json::parse(files.extract(name + ".manifest.json").mapped());
  CHECK(manifest["preset"]["name"] == name);
  CHECK(manifest["inputs"][0]["name"] == name + ".r32");
  CHECK(manifest["files"].size() == files.size());
  for (const Json& file : manifest["files"]) CHECK(file["xxh128"] == hashOf(files[file["path"]]));
}

void touchLater(const fs::path& path) {
  last_write_time(path, fs::file_time_type::clock::now() + std::chrono::hours(1));
}

std::string inNinja(const std::string& path) {
  std::string text;
  for (const char letter : path)
    text += contains("$ :", {&letter, 1}) ? std::string{'$', letter} : std::string{letter};
  return text;
}

/// Builds `target` with Ninja from the inputs that bear the name, and says if Ninja then finds it fresh.
bool settlesInNinja(const std::string& name, const std::string& target, const std::string& mode) {
  INFO(target, " ", mode);
  const std::string preset = saveTerrain(name, "vertex");
  setenv("PRESET", preset.c_str(), 1);
  setenv("TARGET", target.c_str(), 1);
  save("build.ninja",
       fmt::format("rule mesh\n  command = '{}' terrain \"$$PRESET\" -o \"$$TARGET\" --depfile rules.d\n"
                   "  depfile = rules.d\n  {}\nbuild {}: mesh\n",
                   MESHKILN_BINARY, mode, inNinja(target)));
  const auto isFresh = [](const Words& flags) {
    const Outcome run = Process(Words{"ninja"} + flags).wait();
    CHECK_MESSAGE(run.status == 0, run.out, run.err);
    return contains(run.out, "no work to do");
  };
  CHECK(!isFresh({}));
  const bool settles = isFresh({"-n"});
  touchLater("in/" + name + ".png");
  CHECK(!isFresh({"-n"}));
  for (const char* path : {"out", "rules.d", ".ninja_log", ".ninja_deps"}) fs::remove_all(path);
  return settles;
}

}  // namespace

TEST_CASE_FIXTURE(Inputs, "a file of any name is read back, with its companions, after it has moved") {
  for (const std::string& name : kNames + kOddNames) {
    const Json material{{"name", name}, {"texture", save(name + ".png", load("red.png"))}};
    save("p.json", Json{{"name", name}, {"material", material}}.dump());
    for (const std::string format : {"glb", "gltf", "obj", "stl", "ply"}) {
      const std::string file = fmt::format("{}.{}", name, format);
      CAPTURE(file);
      runMeshkiln({"cube", "p.json", "-o", fmt::format("out/{}/{}", name, file)});
      fs::rename("out/" + name, "out/moved");
      const std::vector<Mesh> meshes = meshesIn("out/moved/" + file);
      CHECK(areaOf(meshes) == 6);
      if (format != "stl" && format != "ply") checkTextured(meshes);
      if (format.starts_with("gl"))
        CHECK((meshes.at(0).name == name && materialNames(meshes) == std::set{name}));
      const Json report = Json::parse(runMeshkiln({"inspect", "--json", "out/moved/" + file}).out);
      CHECK(report[0]["path"] == "out/moved/" + file);
      fs::remove_all("out");
    }
  }
}

TEST_CASE_FIXTURE(Inputs, "a folder of any name is listed, verified and merged") {
  for (const std::string& name : kNames + kOddNames) {
    for (const char* output :
         {"glb submesh", "gltf texture", "obj submesh", "obj texture", "stl vertex", "ply vertex"}) {
      const std::string format = wordsOf(output).front(), paint = wordsOf(output).back();
      INFO(name, " ", format, " ", paint);
      const std::string folder = "out/" + name + "/";
      const Words words{"terrain", saveTerrain(name, paint), "--format", format, "-o", folder};
      for (const char* shard : {"1/2", "2/2"}) runMeshkiln(words + Words{"--shard", shard});
      runMeshkiln({"merge", folder});
      runMeshkiln({"verify", folder});
      checkManifest(name, folder);
      const std::vector<Mesh> meshes = meshesIn(fmt::format("{}{}_0_0.{}", folder, name, format));
      if (paint == "texture") checkTextured(meshes);
      if (paint == "submesh") CHECK(materialNames(meshes).size() == 2);
      fs::remove_all("out");
    }
  }
}

TEST_CASE_FIXTURE(Inputs, "Make follows a depfile of any names") {
  save("Makefile", "include rules.d\n%.glb: ; false\n");
  for (const std::string& name : kNames + kOddNames) {
    for (const std::string changed : {".json", ".r32", ".png"}) {
      INFO(name, changed);
      const std::string target = "out/" + name + ".glb";
      runMeshkiln({"terrain", saveTerrain(name, "vertex"), "-o", target, "--depfile", "rules.d"});
      // An argument with = would be an assignment; without one, the first target is the goal.
      const Words question = Words{"make", "-rq"} + (contains(name, "=") ? Words() : Words{target});
      CHECK_MESSAGE(Process(question).wait().status == 0, load("rules.d"));
      touchLater(fmt::format("in/{}{}", name, changed));
      CHECK(Process(question).wait().status == 1);
      fs::remove_all("in");
      // A name with | cannot have the rule that lets Make go on without its file.
      CHECK(Process(question).wait().status == (contains(name, "|") ? 2 : 1));
    }
  }
}

TEST_CASE_FIXTURE(Inputs, "Ninja follows a depfile, and at worst rebuilds where it cannot spell a name") {
  for (const std::string mode : {"", "deps = gcc"}) {
    for (const std::string& name : kNames) {
      CHECK_MESSAGE(settlesInNinja(name, "out/a.glb", mode), name, mode);
      // Make needs an escape for % in a target, which Ninja overlooks only if it does not compare the names.
      const bool isSpelt = !contains(name, "%") || !mode.empty();
      CHECK_MESSAGE(settlesInNinja(name, "out/" + name + ".glb", mode) == isSpelt, name, mode);
    }
    for (const std::string& name : kOddNames) {
      settlesInNinja(name, "out/a.glb", mode);
      if (!contains(name, "|")) settlesInNinja(name, "out/" + name + ".glb", mode);
    }
  }
}
