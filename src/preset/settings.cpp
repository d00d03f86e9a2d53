#include "preset/settings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace meshkiln {
namespace {

/// "noise" for "noise.type"; empty at the top level.
std::string groupOf(const std::string& path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string::npos ? "" : path.substr(0, dot);
}

}  // namespace

Settings::Found Settings::memberOf(const Found& group, std::string_view name, const Source& source) const {
  if (group.key != nullptr && group.key->members.empty()) {
    throw InputError("{}: {}: holds no keys; set it whole, to {}", source.name, group.path,
                     describe(group.key->rule));
  }
  const Key* const key = findKey(group.key == nullptr ? presetKeys() : group.key->members, name, type_);
  if (key == nullptr) {
    throw InputError("{}: {}: unknown key; {}", source.name, joinPath(group.path, name.substr(0, 64)),
                     suggestKey(name, group.path, type_));
  }
  return {key, joinPath(group.path, key->name)};
}

Settings::Found Settings::find(const std::string& path, const Source& source) const {
  Found found{nullptr, ""};
  for (std::size_t start = 0; !path.empty() && start <= path.size();) {
    const std::size_t end = std::min(path.find('.', start), path.size());
    found = memberOf(found, std::string_view(path).substr(start, end - start), source);
    start = end + 1;
  }
  return found;
}

const Key& Settings::keyAt(const std::string& path, const Source& source) const {
  return *find(path, source).key;
}

void Settings::apply(const std::string& path, const Json& value, const Source& source) {
  const Found found = find(path, source);
  set(found, value, source);
  if (value.is_null()) return;
  for (std::string group = groupOf(found.path); !group.empty(); group = groupOf(group)) {
    given_[group] = {true, source};
  }
}

void Settings::set(const Found& found, const Json& value, const Source& source) {
  if (found.key == nullptr || (value.is_object() && !found.key->members.empty())) {
    if (found.key != nullptr) given_[found.path] = {true, source};
    for (const auto& member : value.items())
      set(memberOf(found, member.key(), source), member.value(), source);
    return;
  }
  erase(found.path);
  if (value.is_null()) return;
  given_[found.path] = {checkedValue(found.key->rule, value, source.name + ": " + found.path), source};
}

void Settings::erase(const std::string& path) {
  std::erase_if(
      given_, [&](const auto& entry) { return entry.first == path || entry.first.starts_with(path + "."); });
}

const Source* Settings::sourceOf(const std::string& path) const {
  const auto found = given_.find(path);
  return found == given_.end() ? nullptr : &found->second.source;
}

Value Settings::peek(const std::string& path) const {
  const auto found = given_.find(path);
  return found != given_.end() ? found->second.value : fallbackOf(keyAt(path, {}));
}

Value Settings::read(const std::string& path) {
  Value value = peek(path);
  resolve(path, value);
  return value;
}

glm::dvec3 Settings::axes(const std::string& path) {
  const std::optional<Numbers> list = readIf<Numbers>(path);
  return list ? glm::dvec3(list->front(), (*list)[1], list->back()) : glm::dvec3(number(path));
}

std::size_t Settings::choiceIndex(const std::string& path) {
  const auto& words = keyAt(path, {}).rule.words;
  return std::find(words.begin(), words.end(), text(path)) - words.begin();
}

void Settings::resolve(const std::string& path, const Value& value) {
  resolved_[path] = value;
  for (std::string group = groupOf(path); !group.empty(); group = groupOf(group)) resolved_[group] = true;
}

std::string Settings::place(const std::string& path) const {
  return given(path) ? fmt::format("{}: {}", sourceOf(path)->name, path) : path;
}

std::string Settings::whyUnread(const std::string& path) const {
  const Key& key = keyAt(path, {});
  if (!key.appliesTo(type_)) return fmt::format("on a {}", nameOf(type_));
  return key.needs.empty() ? "here" : fmt::format("unless {}", key.needs);
}

void Settings::warnOfUnread(const Warn& warn) const {
  for (const auto& [path, value] : given_) {
    const std::string group = groupOf(path);
    if (resolved_.contains(path) || !(group.empty() || resolved_.contains(group))) continue;
    warn(fmt::format("{}: has no effect {}; remove it, or set it to null", place(path), whyUnread(path)));
  }
}

std::string Settings::groupText(std::span<const Key> keys, const std::string& path,
                                const std::string& indent) const {
  std::string lines;
  for (const Key& key : keys) {
    const auto found = resolved_.find(joinPath(path, key.name));
    if (!key.appliesTo(type_) || found == resolved_.end() || found->second == Value()) continue;
    const bool isGroup = !key.members.empty() && found->second == Value(true);
    const std::string text =
        isGroup ? groupText(key.members, found->first, indent + "  ") : jsonText(found->second);
    lines += fmt::format("{}\n{}  \"{}\": {}", lines.empty() ? "" : ",", indent, key.name, text);
  }
  return fmt::format("{{{}\n{}}}", lines, indent);
}

std::string Settings::resolvedText() const {
  return groupText(presetKeys(), "", "");
}

}  // namespace meshkiln
