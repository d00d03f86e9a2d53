#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "mesh/sheet.hpp"

namespace meshkiln {

inline constexpr std::array<std::string_view, 6> kFaceNames{"top",   "bottom", "north",
                                                            "south", "east",   "west"};

struct Cube {
  enum class Uv { Face, Cross };

  std::array<Axis, 3> axes;
  Uv uv = Uv::Face;
  std::array<SharedMaterial, 6> materials;  // In the order of kFaceNames.
};

/// The six faces, with those of one material next to each other so that they form one submesh.
std::vector<Sheet> facesOf(const Cube& cube);

}  // namespace meshkiln
