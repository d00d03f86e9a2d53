#include "tools/preview/draw.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <optional>

namespace meshkiln::preview {
namespace {

using Vertices = std::array<std::uint32_t, 3>;
using Corners = std::array<ScreenPoint, 3>;

// Pixels.
constexpr double kLineWidth = 1.25;
constexpr float kWireWidth = 1.1F;

/// A corner's weight is below this on the wire along the opposite edge. Each of two neighbours draws its
/// own half of a wire, so hidden ones need no removing.
glm::vec3 wireWeights(const Rasterizer& rasterizer) {
  constexpr float kMax = 0.1F;  // Wires thin out on small triangles, or these would be all wire.
  const glm::vec3 perX = rasterizer.weightsPerX(), perY = rasterizer.weightsPerY();
  const glm::vec3 perPixel = glm::sqrt(perX * perX + perY * perY);
  return perPixel * std::min(kWireWidth / 2, kMax / std::max({perPixel.x, perPixel.y, perPixel.z}));
}

/// Dark, but light on a surface that is too dark for that to show.
glm::vec3 wireColorOn(const glm::vec3& color) {
  return std::max({color.r, color.g, color.b}) > 0.015F ? color * 0.05F : glm::vec3(0.2F);
}

bool misses(const Corners& corners, Rows rows) {
  const auto [top, bottom] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
  return bottom < rows.first * kSubpixels || top >= rows.end * kSubpixels;
}

void drawTriangle(const Drawing& drawing, Rows rows, const Corners& corners, const Vertices& vertices) {
  const Rasterizer rasterizer(corners);
  const bool wired = drawing.style.wireframe && hasFaces(drawing.mesh.topology);
  // Made when first needed: most triangles of a large terrain cover no sample.
  std::optional<Shader> shader;
  glm::vec3 wire(0);
  rasterizer.fill(drawing.canvas, rows, [&](std::span<const Rasterizer::Covered> samples) {
    if (!shader) {
      shader.emplace(drawing.mesh, vertices, rasterizer, drawing.albedo, drawing.style.zUp);
      if (wired) wire = wireWeights(rasterizer);
    }
    // Once for a pixel, amid its covered samples: its centre may lie outside the triangle.
    glm::vec3 sum(0);
    for (const Rasterizer::Covered& sample : samples) sum += sample.weights;
    const glm::vec3 color = shader->colorAt(sum / static_cast<float>(samples.size()));
    const PackedColor surface = pack(color);
    for (const Rasterizer::Covered& sample : samples) {
      const bool onWire = wired && glm::any(glm::lessThan(sample.weights, wire));
      *sample.color = onWire ? pack(wireColorOn(color)) : surface;
    }
  });
}

void drawFace(const Drawing& drawing, Rows rows, const Vertices& vertices) {
  const Corners corners{drawing.points[vertices[0]], drawing.points[vertices[1]],
                        drawing.points[vertices[2]]};
  if (!misses(corners, rows)) drawTriangle(drawing, rows, corners, vertices);
}

/// A line as a rectangle that reaches half its width past each end; for a point that is a square.
void drawRibbon(const Drawing& drawing, Rows rows, std::uint32_t from, std::uint32_t to, double width) {
  const ScreenPoint &start = drawing.points[from], &end = drawing.points[to];
  const glm::dvec2 run(end.x - start.x, end.y - start.y);
  const glm::ivec2 along =
      (run == glm::dvec2(0) ? glm::dvec2(1, 0) : glm::normalize(run)) * (width * kSubpixels / 2);
  const glm::ivec2 across(-along.y, along.x);
  // Brought forward, so that it is not half buried in a face that it lies on.
  const auto moved = [&](const ScreenPoint& point, glm::ivec2 by) {
    return ScreenPoint{point.x + by.x, point.y + by.y, point.nearness + static_cast<float>(2 * width)};
  };
  const ScreenPoint a = moved(start, across - along), b = moved(start, -across - along);
  const ScreenPoint c = moved(end, along - across), d = moved(end, along + across);
  if (!misses({a, b, c}, rows)) drawTriangle(drawing, rows, {a, b, c}, {from, from, to});
  if (!misses({a, c, d}, rows)) drawTriangle(drawing, rows, {a, c, d}, {from, to, to});
}

}  // namespace

void draw(const Drawing& drawing, Rows rows) {
  const Topology topology = drawing.mesh.topology;
  const auto indices = std::span(drawing.mesh.indices).subspan(drawing.submesh.first, drawing.submesh.count);
  for (std::size_t i = 0; i < indices.size(); i += cornersOf(topology)) {
    if (hasFaces(topology)) drawFace(drawing, rows, {indices[i], indices[i + 1], indices[i + 2]});
    if (topology == Topology::Quads) drawFace(drawing, rows, {indices[i], indices[i + 2], indices[i + 3]});
    if (topology == Topology::Lines) drawRibbon(drawing, rows, indices[i], indices[i + 1], kLineWidth);
    if (topology == Topology::Points)
      drawRibbon(drawing, rows, indices[i], indices[i], drawing.style.pointSize);
  }
}

}  // namespace meshkiln::preview
