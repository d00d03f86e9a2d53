#include <algorithm>

#include "mesh/cube.hpp"
#include "preset/resolve.hpp"

namespace meshkiln {
namespace {

glm::dvec3 colorOf(const Value& value) {
  if (const auto* const list = std::get_if<Numbers>(&value)) return {(*list)[0], (*list)[1], (*list)[2]};
  const unsigned long code = std::stoul(std::get<std::string>(value).substr(1), nullptr, 16);
  return glm::dvec3(code >> 16, code >> 8 & 0xFF, code & 0xFF) / 255.0;
}

bool lookAlike(const Material& one, const Material& other) {
  return one.color == other.color && one.roughness == other.roughness && one.metallic == other.metallic;
}

/// Keeps one copy of each material, and their names distinct.
class Palette {
 public:
  explicit Palette(Settings& settings) : settings_(settings) {}

  SharedMaterial add(const std::string& path, const std::string& defaultName) {
    Material material = resolveMaterial(settings_, path, defaultName);
    const bool named = settings_.given(path + ".name");
    for (const Entry& entry : entries_) {
      const bool sameName = named ? entry.material->name == material.name : !entry.named;
      if (sameName && lookAlike(*entry.material, material)) return entry.material;
    }
    while (const Entry* const holder = holderOf(material.name)) {
      if (named && holder->named) {
        throw InputError("{}: a different material is already called \"{}\"; rename one, or make them equal",
                         settings_.place(path + ".name"), material.name);
      }
      material.name += "_";
    }
    return entries_.emplace_back(Entry{std::make_shared<Material>(std::move(material)), named}).material;
  }

 private:
  struct Entry {
    SharedMaterial material;
    bool named;
  };

  const Entry* holderOf(const std::string& name) const {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.material->name == name; });
    return found == entries_.end() ? nullptr : &*found;
  }

  Settings& settings_;
  std::vector<Entry> entries_;
};

}  // namespace

Material resolveMaterial(Settings& settings, const std::string& path, const std::string& defaultName) {
  return {.name = settings.readIf<std::string>(path + ".name").value_or(defaultName),
          .color = colorOf(settings.read(path + ".color")),
          .roughness = settings.number(path + ".roughness"),
          .metallic = settings.number(path + ".metallic")};
}

std::array<SharedMaterial, 6> resolveFaceMaterials(Settings& settings, const std::string& defaultName) {
  Palette palette(settings);
  std::array<SharedMaterial, 6> materials;
  settings.resolve("faces");
  // Materials that have a name choose first, so that a default name never takes theirs.
  for (const bool named : {true, false}) {
    SharedMaterial common;
    for (std::size_t face = 0; face < materials.size(); ++face) {
      const std::string own = joinPath("faces", kFaceNames[face]);
      const bool hasOwn = settings.given(own);
      if (settings.given((hasOwn ? own : "material") + ".name") != named) continue;
      if (!hasOwn && !common) common = palette.add("material", defaultName);
      materials[face] = hasOwn ? palette.add(own, std::string(kFaceNames[face])) : common;
    }
  }
  return materials;
}

}  // namespace meshkiln
