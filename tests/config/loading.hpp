#pragma once

#include "config/config.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

/// A fixture that loads presets from p.json and keeps the warnings.
struct Loading : Scratch {
  Request request{ShapeType::Terrain, "p.json", {}, {Destination::Kind::File, "a.glb"}};
  std::string warnings;
  Warn warn = [this](const std::string& warning) { warnings += warning + "\n"; };

  Config config(std::string_view text) {
    save("p.json", text);
    warnings.clear();
    return loadConfig(request, warn);
  }

  /// Loads it, and warns of the keys that have no effect.
  Config preset(std::string_view text) {
    Config loaded = config(text);
    loaded.settings.warnOfUnread(warn);
    return loaded;
  }

  void checkRefused(std::string_view text, std::initializer_list<std::string_view> naming) {
    checkNames(messageOf<InputError>([&] { config(text); }), naming);
  }

  static void checkNames(const std::string& message, std::initializer_list<std::string_view> naming) {
    for (const std::string_view part : naming)
      CHECK_MESSAGE(contains(message, part), message, " lacks ", part);
  }
};

}  // namespace meshkiln::test
