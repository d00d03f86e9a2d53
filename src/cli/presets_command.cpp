#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/built_ins.hpp"

namespace meshkiln {

int presetsCommand(const std::string& name) {
  if (!name.empty()) {
    printData(builtInNamed(name, "presets").text);
    return kStatusDone;
  }
  std::string list;
  for (const BuiltIn& preset : builtIns()) {
    list += fmt::format("{:<12} {:<8} {}\n", preset.name, preset.field("type"), preset.field("description"));
  }
  printData(list);
  return kStatusDone;
}

}  // namespace meshkiln
