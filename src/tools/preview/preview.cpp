#include "tools/preview/preview.hpp"

#include <algorithm>
#include <cmath>

#include "base/machine.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "tools/preview/draw.hpp"
#include "tools/preview/texture_cache.hpp"

namespace meshkiln {
namespace preview {
namespace {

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

void drawAll(const MeshSource& source, const Camera& camera, const Style& style, Canvas& canvas,
             Workers& workers, const Warn& warn) {
  TextureCache textures(warn);
  source([&](const Mesh& mesh) {
    if (mesh.indices.empty()) return;
    const std::vector<ScreenPoint> points = camera.project(mesh);
    // The rows that the mesh can touch.
    const auto [top, bottom] = std::ranges::minmax(points, {}, &ScreenPoint::y);
    const int reach = static_cast<int>(style.pointSize) + 1;
    const Rows rows{std::max(top.y / kSubpixels - reach, 0),
                    std::min(bottom.y / kSubpixels + reach + 1, canvas.height())};
    for (const Submesh& submesh : mesh.submeshes) {
      const Material& material = *submesh.material;
      const Albedo albedo{
          {srgbToLinear(material.color.r), srgbToLinear(material.color.g), srgbToLinear(material.color.b)},
          material.texture && !mesh.uvs.empty() ? textures.find(material.texture) : nullptr};
      drawInBands({canvas, style, mesh, points, submesh, albedo}, rows, workers);
    }
  });
  textures.finish();
}

}  // namespace
}  // namespace preview

Image renderPreview(const MeshSource& source, const PreviewOptions& options, Workers& workers,
                    const Warn& warn) {
  using namespace preview;
  const int width = options.width, height = options.height;
  if (std::min(width, height) < kMinPreviewSide || std::max(width, height) > kMaxPreviewSide) {
    throw InputError("preview: cannot draw {} x {} pixels; give sides from {} to {}", width, height,
                     kMinPreviewSide, kMaxPreviewSide);
  }
  if (const std::uint64_t bytes = Canvas::bytesFor(width, height); bytes > memoryCeiling()) {
    throw InputError("preview: {} x {} pixels need {} of memory; give a smaller size", width, height,
                     byteSize(static_cast<double>(bytes)));
  }

  Framing framing(options.zUp);
  std::uint64_t points = 0;
  source([&](const Mesh& mesh) {
    framing.add(mesh);
    if (mesh.topology == Topology::Points) points += mesh.elements();
  });
  Canvas canvas(width, height);
  if (framing.empty()) {
    warn("preview: there is nothing to draw; the picture is blank");
  } else {
    // Points are as large as lets a few be seen and many stay apart.
    const double apart = std::min(width, height) / std::sqrt(static_cast<double>(points + 1));
    const Style style{options.wireframe, options.zUp, std::clamp(apart / 2.5, 1.5, 6.0)};
    drawAll(source, framing.camera(width, height), style, canvas, workers, warn);
  }
  return canvas.resolve(workers);
}

}  // namespace meshkiln
