#include "target/read_manifest.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kDeepest = 32;

glm::dvec3 pointOf(const Json& list) {
  return {list.at(0).get<double>(), list.at(1).get<double>(), list.at(2).get<double>()};
}

/// Throws unless the value is a whole number from 0. A plain `get` is undefined for one that does not fit.
template <typename Whole>
Whole wholeOf(const Json& value) {
  const std::uint64_t number = value.get_ref<const Json::number_unsigned_t&>();
  return static_cast<Whole>(std::min<std::uint64_t>(number, std::numeric_limits<Whole>::max()));
}

ManifestEntry entryOf(const Json& row) {
  const auto count = [&](const char* key) { return wholeOf<std::uint64_t>(row.at(key)); };
  ManifestEntry entry{{row.at("path"), row.at("role"), count("bytes"), row.at("xxh128")}};
  if (row.contains("chunk")) {
    entry.chunk = {
        row.value("face", ""), {wholeOf<int>(row["chunk"].at(0)), wholeOf<int>(row["chunk"].at(1))}, {}};
    if (row.contains("offset")) entry.chunk->offset = pointOf(row["offset"]);
  }
  if (row.contains("bounds")) {
    entry.tally = {1, count("vertices"), count("triangles"), pointOf(row["bounds"].at(0)),
                   pointOf(row["bounds"].at(1))};
  }
  if (entry.tally) entry.tally->error = row.value("error", 0.0);
  if (row.contains("friction")) entry.contact = {row["friction"], row.at("restitution")};
  if (row.contains("order")) entry.order = count("order");
  if (row.contains("lod")) entry.level = wholeOf<int>(row["lod"]);
  return entry;
}

/// The system reads a name only up to a zero byte, which could hide a "..".
bool staysInside(const fs::path& name) {
  return name.is_relative() && name.native().find('\0') == std::string::npos &&
         std::find(name.begin(), name.end(), "..") == name.end();
}

/// A list of numbers, or one for all axes. Zero for anything else.
glm::dvec3 axesOf(const Json& preset, const char* key) {
  const Json value = preset.value(key, Json());
  if (!value.is_array()) return glm::dvec3(value.is_number() ? value.get<double>() : 0);
  return {value.at(0).get<double>(), value.at(1).get<double>(), value.back().get<double>()};
}

double leastSpacing(const Json& preset, const Json& output) {
  const glm::dvec3 cells =
      preset.contains("samples") ? axesOf(preset, "samples") - 1.0 : axesOf(preset, "resolution");
  const glm::dvec3 size =
      preset.contains("spacing") ? axesOf(preset, "spacing") * cells : axesOf(preset, "size");
  const double scale = output.contains("fit") ? output["fit"].get<double>() / std::max(size.x, size.z)
                                              : output.value("scale", 1.0);
  const glm::dvec3 spacing = size / cells * scale;
  const double least = std::min({spacing.x, spacing.y, spacing.z});
  return std::isfinite(least) && least > 0 ? least : 0;
}

std::vector<std::string> inputNames(const Json& manifest) {
  std::vector<std::string> names;
  for (const Json& input : manifest.value("inputs", Json::array())) names.push_back(input.at("name"));
  return names;
}

std::uint64_t countedVertices(const ManifestEntry& entry) {
  return entry.isFinestMesh() ? entry.tally->vertices : 0;
}

/// A merge of two branches can drop a line, and leave JSON that is still sound.
bool addsUp(const Json& manifest, std::uint64_t vertices) {
  return manifest.is_object() && manifest.value("vertices", Json()) == vertices;
}

ManifestFacts factsOf(const Json& manifest) {
  const Json& preset = manifest.at("preset");
  const Json output = preset.value("output", Json::object());
  const Json heightmap = preset.value("heightmap", Json());
  return {.zUp = output.value("up", "y") == "z",
          .flat = preset.value("shading", "smooth") == "flat",
          .solid = preset.value("base", Json()).is_number(),
          .holes = heightmap.is_object() && heightmap.value("holes", Json("cut")) == "cut",
          .precision =
              output.contains("precision") ? wholeOf<int>(output["precision"]) : ManifestFacts().precision,
          .spacing = leastSpacing(preset, output),
          .inputs = inputNames(manifest)};
}

ManifestFacts parse(std::istream& text, const fs::path& path,
                    const std::function<void(const ManifestEntry&)>& take) {
  std::string section;
  std::uint64_t vertices = 0;
  const Json rest = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > kDeepest)
      throw InputError("{}: nested too deep for a manifest; build the folder again", path.string());
    if (depth == 1 && event == Json::parse_event_t::key) section = value;
    if (depth == 1 && event == Json::parse_event_t::value && section == "version" &&
        value != kManifestVersion) {
      throw InputError("{}: version: not the format {} that this meshkiln reads; upgrade meshkiln",
                       path.string(), kManifestVersion);
    }
    if (depth != 2 || event != Json::parse_event_t::object_end || section != "files") return true;
    const ManifestEntry entry = entryOf(value);
    if (!staysInside(entry.file.name)) {
      throw InputError("{}: lists {}, which is outside its folder; build the folder again", path.string(),
                       printable(entry.file.name));
    }
    vertices += countedVertices(entry);
    take(entry);
    return false;
  });
  if (!rest.at("files").is_array() || !rest.contains("version")) {
    throw InputError("{}: not a manifest; name a NAME.manifest.json that meshkiln wrote", path.string());
  }
  if (!addsUp(rest, vertices)) {
    throw InputError("{}: its files do not add up to its total of vertices; build the folder again",
                     path.string());
  }
  return factsOf(rest);
}

}  // namespace

ManifestFacts readManifest(const fs::path& path, const std::function<void(const ManifestEntry&)>& take) {
  std::ifstream text(path, std::ios::binary);
  if (!text) throw InputError("{}: cannot read: {}; check the path", path.string(), systemMessage());
  try {
    return parse(text, path, take);
  } catch (const Json::exception&) {
    throw InputError("{}: damaged, or not a manifest; name a NAME.manifest.json that meshkiln wrote",
                     path.string());
  }
}

std::optional<ManifestEntry> parseEntry(std::string_view text) {
  try {
    ManifestEntry entry = entryOf(Json::parse(text));
    return staysInside(entry.file.name) ? std::optional(std::move(entry)) : std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool salvageEntries(const fs::path& path, const std::function<void(const ManifestEntry&)>& take) {
  std::ifstream text(path, std::ios::binary);
  std::uint64_t vertices = 0;
  const auto offer = [&](int depth, Json::parse_event_t event, const Json& value) {
    if (depth != 2 || event != Json::parse_event_t::object_end) return depth <= kDeepest;
    if (const auto entry = parseEntry(value.dump())) {
      vertices += countedVertices(*entry);
      take(*entry);
    }
    return false;
  };
  const Json rest = Json::parse(text, offer, false);
  return addsUp(rest, vertices);
}

std::string storedHead(const fs::path& path) {
  constexpr std::size_t kLongest = std::size_t{16} << 20;
  std::ifstream text(path, std::ios::binary);
  std::string head;
  for (char letter = 0; head.size() < kLongest && text.get(letter);) {
    head += letter;
    if (head.ends_with(kFilesOpening)) return head.substr(0, head.size() - kFilesOpening.size());
  }
  return {};
}

std::vector<fs::path> manifestsIn(const fs::path& folder) {
  std::vector<fs::path> manifests;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (isManifestName(entry.path())) manifests.push_back(entry.path());
  }
  std::sort(manifests.begin(), manifests.end());
  return manifests;
}

std::map<std::string, std::vector<Shard>> shardsIn(const fs::path& folder) {
  std::map<std::string, std::vector<Shard>> shards;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string file = entry.path().filename();
    const std::size_t mark = file.rfind(".manifest.");
    Shard shard;
    if (mark == std::string::npos ||
        std::sscanf(&file[mark], ".manifest.%7u-of-%7u", &shard.index, &shard.count) != 2)
      continue;
    const std::string name = file.substr(0, mark);
    if (shard.index >= 1 && shard.index <= shard.count && file == manifestName(name, shard))
      shards[name].push_back(shard);
  }
  return shards;
}

bool isManifestName(const fs::path& path) {
  return path.native().ends_with(manifestName(""));
}

}  // namespace meshkiln
