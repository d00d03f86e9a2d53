#include "mesh/cube.hpp"

#include <algorithm>
#include <cstdlib>

namespace meshkiln {
namespace {

/// A signed world axis: 1, 2, 3 for +X, +Y, +Z.
enum Direction { East = 1, West = -1, Up = 2, Down = -2, South = 3, North = -3 };

struct FaceLayout {
  Direction normal;
  Direction right;
  Direction down;
  int atlasColumn;
  int atlasRow;
};

// In the cross, faces that touch in the atlas touch on the cube:
//
//           top
//     west  south   east  north
//           bottom
constexpr std::array<FaceLayout, 6> kLayouts{{{Up, East, South, 1, 0},
                                              {Down, East, North, 1, 2},
                                              {North, West, Down, 3, 1},
                                              {South, East, Down, 1, 1},
                                              {East, North, Down, 2, 1},
                                              {West, South, Down, 0, 1}}};

}  // namespace

std::vector<Sheet> facesOf(const Cube& cube) {
  const auto along = [&](Direction direction) {
    const int world = std::abs(direction) - 1;
    return SheetAxis{cube.axes[world], world, direction < 0};
  };
  std::vector<Sheet> faces;
  for (std::size_t face = 0; face < kLayouts.size(); ++face) {
    const FaceLayout& layout = kLayouts[face];
    const SheetAxis outward = along(layout.normal);
    faces.push_back({.name = kFaceNames[face],
                     .across = along(layout.right),
                     .down = along(layout.down),
                     .facing = outward.reversed ? -1.0F : 1.0F,
                     .level = outward.position(outward.axis.cells),
                     .material = cube.materials[face]});
    if (cube.uv == Cube::Uv::Cross) {
      const glm::dvec2 atlas(4, 3);
      faces.back().uvStart = glm::dvec2(layout.atlasColumn, layout.atlasRow) / atlas;
      faces.back().uvSpan = 1.0 / atlas;
    }
  }
  const auto firstUse = [&](const Sheet& face) {
    return std::find(cube.materials.begin(), cube.materials.end(), face.material);
  };
  std::stable_sort(faces.begin(), faces.end(),
                   [&](const Sheet& one, const Sheet& other) { return firstUse(one) < firstUse(other); });
  return faces;
}

}  // namespace meshkiln
