#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "preset/key.hpp"

namespace meshkiln {

/// Where the meshes go.
struct Destination {
  enum class Kind { None, File, Folder, Stream };

  Kind kind = Kind::None;
  std::filesystem::path path;
};

/// A key set on the command line.
struct Override {
  std::string path;
  std::string argument;
  bool fromSet = false;  // The argument of --set is JSON or else text; a flag's is text.
};

/// What the command line asks for, still unchecked.
struct Request {
  ShapeType type = ShapeType::Plane;
  std::string preset{};               // A path, "-", a built-in's name, or empty for none.
  std::vector<Override> overrides{};  // Later ones win.
  Destination destination{};
};

}  // namespace meshkiln
