#include "preset/sources.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/read_file.hpp"
#include "base/text.hpp"
#include "preset/built_ins.hpp"
#include "preset/limits.hpp"
#include "preset/user_path.hpp"
#include "preset/value.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

const Source kCommandLine{"command line", "", true};

struct Document {
  Json keys = Json::object();
  Source source{};
  std::string identity{};  // Equal for two routes to one file.
  std::string stem{};

  /// Removes a top-level key in any spelling and returns its value, or null.
  Json take(std::string_view name) {
    for (auto member = keys.begin(); member != keys.end(); ++member) {
      if (plainSpelling(member.key()) != name) continue;
      Json value = member.value();
      keys.erase(member);
      return value;
    }
    return nullptr;
  }
};

Document parseDocument(std::string_view bytes, Source source, std::string identity, std::string stem,
                       const Warn& warn) {
  Json keys = parseLenient(bytes, source.name, warn);
  if (!keys.is_object()) {
    throw InputError("{}: holds {}, not a preset; write an object, as in {{\"size\": 2}}", source.name,
                     shown(keys));
  }
  return {std::move(keys), std::move(source), std::move(identity), std::move(stem)};
}

/// `reference` is a path or a built-in's name, written in `holder`.
Document openDocument(const std::string& reference, const Source& holder, const std::string& place,
                      const Warn& warn) {
  if (reference.find_first_of("./") == std::string::npos) {
    std::error_code ignored;
    const std::string file =
        fs::exists(holder.folder / reference, ignored) ? "./" + reference : reference + ".json";
    const BuiltIn& preset =
        builtInNamed(reference, place, ", or name a file with a dot or slash, as in " + file);
    const std::string name = fmt::format("built-in {}", preset.name);
    return parseDocument(preset.text, {name, "", false, true}, name, std::string(preset.name), warn);
  }
  const fs::path path = existingPath(reference, holder.folder, place);
  std::error_code ignored;
  // A shell's <(...) has a number for a name, which is no name for a mesh.
  const std::string stem = fs::is_regular_file(path, ignored) ? validUtf8(path.stem().string(), '_') : "";
  return parseDocument(readFile(path, kMostPresetBytes + 1), {path.string(), path.parent_path()},
                       fs::weakly_canonical(path, ignored).string(), stem, warn);
}

Document openRequested(const Request& request, const Warn& warn) {
  if (request.preset.empty()) return {};
  if (request.preset != "-") return openDocument(request.preset, kCommandLine, kCommandLine.name, warn);
  return parseDocument(readStandardInput(kMostPresetBytes + 1), {"standard input", ""}, "-", "", warn);
}

/// These come before other keys: a newer or foreign preset would else fail on a key, hiding the cause.
void checkVersionAndType(const Json& version, const Json& type, const Source& source, Settings& settings) {
  const Rule anyVersion{Rule::Kind::Integer, 1, 1e9};
  if (!version.is_null() && checkedValue(anyVersion, version, source.name + ": version") != Value(1.0)) {
    throw InputError("{}: version: {} is newer than the format 1 that this meshkiln reads; upgrade meshkiln",
                     source.name, shown(version));
  }
  if (type.is_null()) return;
  settings.apply("type", type, source);
  if (const std::string named = settings.text("type"); named != nameOf(settings.type())) {
    throw InputError("{}: type: this is a {}, not a {}; run `meshkiln {}`", source.name, named,
                     nameOf(settings.type()), named);
  }
}

/// Where a document's base is named: in the document, or on the command line in its stead.
struct Extends {
  Json reference;
  Source source;
};

/// The document and those that it extends, the furthest base last.
std::vector<Document> chainFrom(Document first, std::optional<Extends> replaced, Settings& settings,
                                const Warn& warn) {
  std::vector<Document> chain{std::move(first)};
  while (true) {
    Document& last = chain.back();
    checkVersionAndType(last.take("version"), last.take("type"), last.source, settings);
    const Extends base = std::exchange(replaced, {}).value_or(Extends{last.take("extends"), last.source});
    if (base.reference.is_null()) return chain;
    const std::string place = base.source.name + ": extends";
    const Value reference = checkedValue({Rule::Kind::Text}, base.reference, place);
    Document next = openDocument(std::get<std::string>(reference), base.source, place, warn);
    if (std::any_of(chain.begin(), chain.end(),
                    [&](const Document& one) { return one.identity == next.identity; })) {
      throw InputError("{}: leads back to {}; remove one link of the cycle", place, next.source.name);
    }
    if (chain.size() == kMostPresetDepth) {
      throw InputError("{}: over {} presets extend each other; merge some", place, kMostPresetDepth);
    }
    next.take("name");
    chain.push_back(std::move(next));
  }
}

Json valueOf(const Override& given, const Settings& settings, const Warn& warn) {
  const Rule& rule = settings.keyAt(given.path, kCommandLine).rule;
  if (!given.fromSet) return flagValue(rule, given.argument);
  if (!isJson(given.argument)) return given.argument;
  Json value = parseLenient(given.argument, fmt::format("{}: {}", kCommandLine.name, given.path), warn);
  return takesText(rule) && !value.is_string() && !value.is_null() ? Json(given.argument) : value;
}

}  // namespace

Settings gatherSettings(const Request& request, const Warn& warn) {
  Settings settings(request.type);
  std::optional<Extends> replaced;
  for (const Override& given : request.overrides) {
    if (plainSpelling(given.path) == "extends") replaced = {valueOf(given, settings, warn), kCommandLine};
  }
  const std::vector<Document> chain = chainFrom(openRequested(request, warn), replaced, settings, warn);
  for (auto document = chain.rbegin(); document != chain.rend(); ++document) {
    settings.apply("", document->keys, document->source);
  }
  for (const Override& given : request.overrides) {
    const Json value = valueOf(given, settings, warn);
    const std::string path = plainSpelling(given.path);
    checkVersionAndType(path == "version" ? value : Json(), path == "type" ? value : Json(), kCommandLine,
                        settings);
    settings.apply(given.path, value, kCommandLine);
  }
  if (const Document& own = chain.front(); !settings.given("name")) {
    settings.apply("name", own.stem.empty() ? nameOf(request.type) : own.stem, own.source);
  }
  for (const char* spent : {"$schema", "description", "extends"}) settings.resolve(spent);
  settings.resolve("version", 1.0);
  settings.resolve("type", std::string(nameOf(request.type)));
  return settings;
}

}  // namespace meshkiln
