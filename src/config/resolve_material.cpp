#include <algorithm>

#include "base/text.hpp"
#include "config/resolve.hpp"
#include "mesh/cube.hpp"
#include "paint/texture_source.hpp"

namespace meshkiln {
namespace {

bool lookAlike(const Material& one, const Material& other) {
  return one.color == other.color && one.roughness == other.roughness && one.metallic == other.metallic &&
         one.texture == other.texture;
}

/// Keeps one copy of each material and texture, and their names distinct.
class Palette {
 public:
  Palette(Settings& settings, Preset& preset) : settings_(settings), preset_(preset) {}

  SharedMaterial add(const std::string& path, const std::string& defaultName) {
    if (!holdsMaterials(preset_)) return unwritten(path);
    Material material = read(path, defaultName);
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

  SharedMaterial unwritten(const std::string& path) {
    if (settings_.given(path + ".texture") && preset_.format->holdsMaterials) {
      throw InputError(
          "{}: needs a second file, and a stream has none; give -o a file's name, or write gltf or glb",
          settings_.place(path + ".texture"));
    }
    const std::string why =
        fmt::format("because this {} output holds no materials", preset_.format->extension);
    for (const char* key : {"material", "faces"}) settings_.dismiss(key, why);
    if (entries_.empty()) entries_.push_back({std::make_shared<Material>(Material{preset_.name}), false});
    return entries_.front().material;
  }

  Material read(const std::string& path, const std::string& defaultName) {
    const auto& terrain = preset_.terrain;
    Material material{.name = settings_.readIf<std::string>(path + ".name").value_or(defaultName),
                      .color = resolveColor(settings_, path + ".color"),
                      .roughness = settings_.number(path + ".roughness"),
                      .metallic = settings_.number(path + ".metallic")};
    if (!preset_.style.uvs) {
      settings_.dismiss(path + ".texture", "because output.uvs is false");
    } else if (terrain && terrain->paints(Paint::Kind::Texture)) {
      settings_.dismiss(path + ".texture", "because the layers are baked into a texture of their own");
    } else if (settings_.given(path + ".texture")) {
      withTextureSource(settings_, preset_, path + ".texture", "",
                        [&](const std::string& source) { material.texture = textureOf(source); });
    }
    if (!settings_.given(path + ".color") && (material.texture || (terrain && terrain->paint))) {
      material.color = glm::dvec3(1);
      settings_.resolve(path + ".color", std::string("#ffffff"));
    }
    return material;
  }

  std::shared_ptr<const Texture> textureOf(const std::string& source) {
    Texture texture = loadTexture(source);
    for (const auto& known : textures_) {
      if (known->bytes == texture.bytes) return known;
    }
    // Some file systems ignore letter case.
    const auto hasName = [&](const auto& known) { return lowerCase(known->name) == lowerCase(texture.name); };
    while (std::any_of(textures_.begin(), textures_.end(), hasName)) texture.name += "_";
    return textures_.emplace_back(std::make_shared<Texture>(std::move(texture)));
  }

  const Entry* holderOf(const std::string& name) const {
    const auto found = std::find_if(entries_.begin(), entries_.end(),
                                    [&](const Entry& entry) { return entry.material->name == name; });
    return found == entries_.end() ? nullptr : &*found;
  }

  Settings& settings_;
  Preset& preset_;
  std::vector<Entry> entries_;
  std::vector<std::shared_ptr<const Texture>> textures_;
};

}  // namespace

glm::dvec3 resolveColor(Settings& settings, const std::string& path) {
  if (const auto list = settings.readIf<Numbers>(path)) return {(*list)[0], (*list)[1], (*list)[2]};
  const unsigned long code = std::stoul(settings.text(path).substr(1), nullptr, 16);
  return glm::dvec3(code >> 16, code >> 8 & 0xFF, code & 0xFF) / 255.0;
}

void withTextureSource(Settings& settings, Preset& preset, const std::string& path, const std::string& owner,
                       const std::function<void(const std::string&)>& load) {
  std::string source = settings.text(path);
  try {
    if (!isBuiltinTexture(source)) source = preset.inputs.emplace_back(Input{path, settings.file(path)}).path;
    load(source);
  } catch (const InputError& error) {
    const std::string place = settings.place(path) + ": ";
    std::string_view cause = error.what();
    if (cause.starts_with(place)) cause.remove_prefix(place.size());
    throw InputError("{}{}{}", place, owner.empty() ? "" : owner + ": ", cause);
  }
}

SharedMaterial resolveMaterial(Settings& settings, Preset& preset) {
  return Palette(settings, preset).add("material", preset.name);
}

std::array<SharedMaterial, 6> resolveFaceMaterials(Settings& settings, Preset& preset) {
  Palette palette(settings, preset);
  std::array<SharedMaterial, 6> materials;
  if (holdsMaterials(preset)) settings.resolve("faces");
  // Materials that have a name choose first, so that a default name never takes theirs.
  for (const bool named : {true, false}) {
    SharedMaterial common;
    for (std::size_t face = 0; face < materials.size(); ++face) {
      const std::string own = joinPath("faces", kFaceNames[face]);
      const bool hasOwn = settings.given(own);
      if (settings.given((hasOwn ? own : "material") + ".name") != named) continue;
      if (!hasOwn && !common) common = palette.add("material", preset.name);
      materials[face] = hasOwn ? palette.add(own, std::string(kFaceNames[face])) : common;
    }
  }
  return materials;
}

}  // namespace meshkiln
