#include "tools/preview/camera.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace meshkiln::preview {
namespace {

constexpr glm::dvec3 kToEye(2, 2.5, 3);
constexpr double kMargin = 0.04;  // Of the shorter side.

glm::dmat3 viewOf(bool zUp) {
  const glm::dvec3 toEye = glm::normalize(kToEye);
  const glm::dvec3 right = glm::normalize(glm::cross(glm::dvec3(0, 1, 0), toEye));
  const glm::dmat3 view = glm::transpose(glm::dmat3(right, glm::cross(right, toEye), toEye));
  return zUp ? glm::dmat3(view[0], -view[2], view[1]) : view;
}

}  // namespace

std::vector<ScreenPoint> Camera::project(const Mesh& mesh) const {
  std::vector<ScreenPoint> points;
  points.reserve(mesh.positions.size());
  for (const glm::vec3& position : mesh.positions) {
    const glm::dvec3 view = (toView * (glm::dvec3(position) + mesh.offset) - target) * scale;
    // Only a vertex that nothing uses can lie outside the frame.
    const glm::ivec2 snapped =
        glm::clamp(glm::dvec2(view) + size / 2.0, glm::dvec2(0), size) * double{kSubpixels};
    points.push_back({snapped.x, snapped.y, static_cast<float>(view.z)});
  }
  return points;
}

Framing::Framing(bool zUp) : toView_(viewOf(zUp)) {}

void Framing::add(const Mesh& mesh) {
  std::vector<char> used(mesh.positions.size());
  for (const std::uint32_t index : mesh.indices) used[index] = 1;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] == 0) continue;
    const glm::dvec3 view = toView_ * (glm::dvec3(mesh.positions[i]) + mesh.offset);
    low_ = glm::min(low_, view);
    high_ = glm::max(high_, view);
  }
}

Camera Framing::camera(int width, int height) const {
  const glm::dvec2 size(width, height);
  const glm::dvec2 room = size - 2 * kMargin * std::min(width, height);
  const glm::dvec2 unitsPerPixel = glm::dvec2(high_ - low_) / room;
  const double most = std::max(unitsPerPixel.x, unitsPerPixel.y);
  return {toView_, (low_ + high_) / 2.0, most > 0 ? 1 / most : 1, size};
}

}  // namespace meshkiln::preview
