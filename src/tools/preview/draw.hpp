#pragma once

#include <span>

#include "tools/preview/rasterizer.hpp"
#include "tools/preview/shading.hpp"

namespace meshkiln::preview {

struct Style {
  bool wireframe = false;
  bool zUp = false;
  double pointSize = 0;  // Pixels across.
};

/// One submesh on its way to the canvas.
struct Drawing {
  Canvas& canvas;
  const Style& style;
  const Mesh& mesh;
  std::span<const ScreenPoint> points;  // One for each position.
  const Submesh& submesh;
  const Albedo& albedo;
};

/// Touches only `rows`, so threads can draw different rows at once.
void draw(const Drawing& drawing, Rows rows);

}  // namespace meshkiln::preview
