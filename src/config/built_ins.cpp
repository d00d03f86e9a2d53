#include "config/built_ins.hpp"

#include <nlohmann/json.hpp>
#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "config/key.hpp"

namespace meshkiln {

std::string BuiltIn::field(const std::string& key) const {
  return nlohmann::json::parse(text).value(key, "");
}

std::span<const BuiltIn> builtIns() {
  static const std::vector<BuiltIn> all{
#include "built_in_presets.inc"
  };
  return all;
}

const BuiltIn& builtInNamed(std::string_view name, const std::string& place, const std::string& otherRemedy) {
  std::vector<std::string_view> names;
  for (const BuiltIn& preset : builtIns()) {
    if (plainSpelling(preset.name) == plainSpelling(name)) return preset;
    names.push_back(preset.name);
  }
  throw InputError("{}: no built-in preset is called \"{}\"; choose {}{}", place, name, listChoices(names),
                   otherRemedy);
}

}  // namespace meshkiln
