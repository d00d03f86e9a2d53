#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <limits>
#include <vector>

#include "mesh/mesh.hpp"

namespace meshkiln::preview {

/// Vertices snap to this part of a pixel, so that coverage is decided exactly, in integers.
inline constexpr int kSubpixels = 4096;

struct ScreenPoint {
  std::int32_t x = 0;  // Subpixels from the left.
  std::int32_t y = 0;  // Subpixels from the top.
  float nearness = 0;  // Pixels towards the eye.
};

/// Undoes `output.up`.
template <typename Vector>
Vector withYUp(const Vector& v, bool zUp) {
  return zUp ? Vector(v.x, v.z, -v.y) : v;
}

struct Camera {
  glm::dmat3 toView;  // To right, down and towards the eye, in world units.
  glm::dvec3 target;  // The point of the view that is in the middle of the picture.
  double scale;       // Pixels in a world unit.
  glm::dvec2 size;    // Pixels.

  std::vector<ScreenPoint> project(const Mesh& mesh) const;
};

/// Finds the camera that fits some meshes into a picture.
class Framing {
 public:
  explicit Framing(bool zUp);
  void add(const Mesh& mesh);
  bool empty() const { return low_.x > high_.x; }
  Camera camera(int width, int height) const;

 private:
  glm::dmat3 toView_;
  glm::dvec3 low_{std::numeric_limits<double>::infinity()};
  glm::dvec3 high_{-std::numeric_limits<double>::infinity()};
};

}  // namespace meshkiln::preview
