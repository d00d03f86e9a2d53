#include "tools/preview/preview.hpp"

#include <algorithm>
#include <cmath>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "tools/preview/draw.hpp"
#include "tools/preview/texture_cache.hpp"

namespace meshkiln {
namespace preview {
namespace {

void checkSize(int width, int height) {
  if (std::min(width, height) < kMinPreviewSide || std::max(width, height) > kMaxPreviewSide) {
    throw InputError("preview: cannot draw {} x {} pixels; give sides from {} to {}", width, height,
                     kMinPreviewSide, kMaxPreviewSide);
  }
  if (const std::uint64_t bytes = Canvas::bytesFor(width, height); bytes > memoryCeiling()) {
    throw InputError("preview: {} x {} pixels need {} of memory; give a smaller size", width, height,
                     byteSize(static_cast<double>(bytes)));
  }
}

/// Pixels across, so that a few points can be seen and many stay apart.
double pointSizeFor(std::uint64_t points, const PreviewOptions& options) {
  const double apart = std::min(options.width, options.height) / std::sqrt(static_cast<double>(points + 1));
  return std::clamp(apart / 2.5, 1.5, 6.0);
}

/// Threads take bands of rows. Each goes through all the elements in order, so that a sample meets the
/// same triangles in the same order however many bands there are.
void drawInBands(const Drawing& drawing, Rows rows, Workers& workers) {
  constexpr std::size_t kWorthThreads = 3000;  // Indices.
  const bool shared = workers.threads() > 1 && drawing.submesh.count >= kWorthThreads;
  const int bands = shared ? std::min(2 * workers.threads(), 16) : 1;
  const auto edge = [&](std::size_t band) {
    return rows.first + (rows.end - rows.first) * static_cast<int>(band) / bands;
  };
  workers.inOrder(bands, {.produce =
                              [&](std::size_t band, std::size_t) {
                                draw(drawing, {edge(band), edge(band + 1)});
                              },
                          .consume = [](std::size_t, std::size_t) {}});
}

/// Those that a mesh can touch.
Rows rowsOf(std::span<const ScreenPoint> points, const Style& style, int height) {
  const auto [top, bottom] = std::ranges::minmax(points, {}, &ScreenPoint::y);
  const int reach = static_cast<int>(style.pointSize) + 1;
  return {std::max(top.y / kSubpixels - reach, 0), std::min(bottom.y / kSubpixels + reach + 1, height)};
}

void drawAll(const MeshSource& source, const Camera& camera, const Style& style, Canvas& canvas,
             Workers& workers, const Warn& warn) {
  TextureCache textures(warn);
  source([&](const Mesh& mesh) {
    if (mesh.indices.empty()) return;
    const std::vector<ScreenPoint> points = camera.project(mesh);
    const Rows rows = rowsOf(points, style, canvas.height());
    for (const Submesh& submesh : mesh.submeshes) {
      const bool textured = submesh.material->texture && !mesh.uvs.empty();
      const Mipmap* texture = textured ? textures.find(submesh.material->texture) : nullptr;
      const Coat coat = coatOf(*submesh.material, texture);
      drawInBands({canvas, style, mesh, points, submesh, coat}, rows, workers);
    }
  });
  textures.finish();
}

}  // namespace
}  // namespace preview

Image renderPreview(const MeshSource& source, const PreviewOptions& options, Workers& workers,
                    const Warn& warn) {
  using namespace preview;
  checkSize(options.width, options.height);
  Framing framing(options.zUp);
  std::uint64_t points = 0;
  source([&](const Mesh& mesh) {
    framing.add(mesh);
    if (mesh.topology == Topology::Points) points += mesh.elements();
  });
  Canvas canvas(options.width, options.height);
  if (framing.empty()) {
    warn("preview: there is nothing to draw; the picture is blank");
  } else {
    const Style style{options.wireframe, options.zUp, pointSizeFor(points, options)};
    drawAll(source, framing.camera(options.width, options.height), style, canvas, workers, warn);
  }
  return canvas.resolve(workers);
}

}  // namespace meshkiln
