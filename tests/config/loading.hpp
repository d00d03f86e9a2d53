#pragma once

#include "config/preset.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

/// A fixture that loads presets from p.json and keeps the warnings.
struct Loading : Scratch {
  Request request{ShapeType::Terrain, "p.json", {}, {Destination::Kind::File, "a.glb"}};
  std::string warnings;

  Preset preset(std::string_view text) {
    save("p.json", text);
    warnings.clear();
    Workers workers(1);
    return loadPreset(request, workers, [&](const std::string& warning) { warnings += warning + "\n"; });
  }

  void checkRefused(std::string_view text, std::initializer_list<std::string_view> naming) {
    const std::string message = messageOf<InputError>([&] { preset(text); });
    for (const std::string_view part : naming)
      CHECK_MESSAGE(contains(message, part), message, " lacks ", part);
  }
};

}  // namespace meshkiln::test
