#include "faults/trial.hpp"

namespace meshkiln::test {
namespace {

/// Two chunks.
Words land() {
  return {"terrain", "--samples", "5,3", "--chunk", "3", "-j", "1"};
}

/// The older run differs in every file, and has a third chunk, which becomes stale.
Words older(const Words& words) {
  return words + Words{"--samples", "7,3", "--height", "9", "--set", "material.roughness=0.5"};
}

OutputMode overOlder(const std::string& name, const Words& words) {
  return {name, words, {older(words)}};
}

Words baked() {
  return {"--set", R"(layers=[{"texture": "new/wood.png"}])", "--set", "textureSize=4"};
}

std::vector<OutputMode> singleFiles() {
  std::vector<OutputMode> modes;
  for (const std::string format : {"glb", "gltf", "obj", "stl", "ply"}) {
    modes.push_back(overOlder(format, land() + Words{"-o", "out/a." + format}));
    modes.push_back({format + " on standard output", land() + Words{"-o", "-", "--format", format}});
  }
  const Words wooden = land() + Words{"-o", "out/a.obj", "--set", "material.texture=new/wood.png"};
  modes.push_back(
      {"obj with a texture", wooden, {older(wooden) + Words{"--set", "material.texture=old/wood.png"}}});
  modes.push_back({"gltf in new folders", land() + Words{"-o", "out/deep/a.gltf"}});
  modes.push_back(overOlder("baked gltf with a collider",
                            land() + baked() + Words{"--set", "collider=true", "-o", "out/a.gltf"}));
  modes.push_back(
      {"a large glb and its report",
       {"terrain", "--samples", "99,50", "--chunk", "50", "-j", "1", "--json", "-o", "out/a.glb"}});
  return modes;
}

std::vector<OutputMode> sideFiles() {
  const Words preview{"preview", "out/a.glb", "--size", "16", "-j", "1", "-o", "out/a.png"};
  return {overOlder("maps", land() + Words{"--map", "height=out/h.r16", "--map", "normal=out/maps/n.png"}),
          overOlder("a depfile", land() + baked() + Words{"-o", "out/a.glb", "--depfile", "out/deps/a.d"}),
          {"a mesh and its preview", {"plane", "-j", "1", "-o", "out/a.stl", "--preview", "out/a.png"}},
          {"preview", preview, {{"cube", "-o", "out/a.glb"}, preview + Words{"--wireframe"}}}};
}

std::vector<OutputMode> folders() {
  const Words folder = land() + Words{"-o", "out/"};
  const Words first = folder + Words{"--shard", "1/2"};
  const Words second = folder + Words{"--shard", "2/2"};
  const Words sweep{"batch", "bumps", "--seeds", "1..2", "--samples", "3", "-j", "1", "-o", "out"};
  return {{"a fresh folder", folder},
          overOlder("a folder of gltf", folder + Words{"--format", "gltf"}),
          overOlder("a folder with levels and colliders, on threads",
                    folder + Words{"--set", "lods=[1]", "--set", "collider=true", "-j", "3"}),
          {"a folder with a shared texture and a map",
           folder + Words{"--format", "obj", "--set", "material.texture=new/wood.png", "--map",
                          "height=out/h.png"}},
          {"a folder that waits for its image", folder + Words{"--heightmap", "hills.png"}, {older(folder)}},
          {"a folder over shards", folder, {older(first), older(second)}},
          overOlder("a shard", first),
          {"merge", {"merge", "out"}, {older(folder), first, second}},
          overOlder("a batch", sweep + Words{"--depfile", "out/all.d"}),
          overOlder("a batch of folders", sweep + Words{"--split"})};
}

}  // namespace

std::vector<OutputMode> everyOutputMode() {
  std::vector<OutputMode> modes;
  for (const auto& group : {singleFiles(), sideFiles(), folders()})
    modes.insert(modes.end(), group.begin(), group.end());
  return modes;
}

}  // namespace meshkiln::test
