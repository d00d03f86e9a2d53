#include "cli/manual/offers.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "cli/manual/completions.hpp"
#include "cli/manual/phrasing.hpp"
#include "config/built_ins.hpp"
#include "config/key.hpp"
#include "config/request.hpp"

namespace meshkiln {
namespace {

using Kind = Rule::Kind;
using Paths = Offer::Paths;

/// A command that is not named after a shape, such as batch, takes them all.
bool takesShape(const CommandSpec& command, std::string_view shape) {
  return command.name == shape || std::ranges::find(kShapeNames, command.name) == kShapeNames.end();
}

bool takesKey(const CommandSpec& command, const Key& key) {
  return std::ranges::any_of(
      std::array{ShapeType::Plane, ShapeType::Cube, ShapeType::Terrain},
      [&](ShapeType type) { return key.appliesTo(type) && takesShape(command, nameOf(type)); });
}

Paths pathsFor(std::string_view placeholder) {
  constexpr std::array<std::string_view, 5> kFiles{"PATH", "OUT", "PNG", "FILE", "PRESET"};
  if (placeholder == "DIR") return Paths::Folders;
  return std::ranges::find(kFiles, placeholder) != kFiles.end() ? Paths::Files : Paths::None;
}

std::vector<std::string> builtInNames(const CommandSpec& command) {
  std::vector<std::string> names;
  for (const BuiltIn& preset : builtIns()) {
    if (takesShape(command, preset.field("type"))) names.emplace_back(preset.name);
  }
  return names;
}

Offer valuesOf(const CommandSpec& command, const Key& key) {
  if (key.name == "extends") return {builtInNames(command), Paths::Files};
  const Kind kind = key.rule.kind;
  Offer offer{{key.rule.words.begin(), key.rule.words.end()}};
  if (kind == Kind::Boolean || kind == Kind::Switch) offer.words.insert(offer.words.end(), {"true", "false"});
  if (kind == Kind::Path || kind == Kind::Source) offer.paths = Paths::Files;
  return offer;
}

void addKeys(const CommandSpec& command, std::span<const Key> keys, const std::string& group,
             std::vector<PairOffer>& pairs) {
  for (const Key& key : keys) {
    if (!takesKey(command, key) || key.name.starts_with('$')) continue;
    const std::string path = joinPath(group, key.name);
    if (key.rule.kind != Kind::Group && std::ranges::find(pairs, path, &PairOffer::key) == pairs.end())
      pairs.push_back({path, gistOf(key.help), valuesOf(command, key)});
    // A list's first item stands for them all.
    addKeys(command, key.members, key.rule.kind == Kind::List ? path + ".0" : path, pairs);
  }
}

}  // namespace

Offer offerFor(const OptionSpec& option) {
  Offer offer;
  for (const std::string& part : splitAt(option.placeholder, "|")) {
    if (!part.empty() && part == lowerCase(part)) offer.words.push_back(part);
    if (pathsFor(part) != Paths::None) offer.paths = pathsFor(part);
  }
  return offer;
}

Offer positionalOffer(const CommandSpec& command) {
  Offer offer;
  for (const OptionSpec& positional : command.positionals) {
    const std::string& name = positional.names.front();
    if (name == "PRESET" || name == "NAME") offer.words = builtInNames(command);
    if (name == "SHELL") offer.words.assign(kShellNames.begin(), kShellNames.end());
    if (offer.paths != Paths::Files) offer.paths = pathsFor(name);
  }
  return offer;
}

std::vector<PairOffer> pairsFor(const CommandSpec& command, const OptionSpec& option) {
  std::vector<PairOffer> pairs;
  if (option.placeholder == "KEY=VALUE") addKeys(command, presetKeys(), "", pairs);
  if (option.placeholder == "KIND=PATH") {
    for (const std::string_view kind : kMapKindNames)
      pairs.push_back({std::string(kind), "A " + std::string(kind) + " map", {{}, Paths::Files}});
  }
  return pairs;
}

}  // namespace meshkiln
