#pragma once

#include <functional>

#include "base/error.hpp"
#include "base/workers.hpp"
#include "image/image.hpp"
#include "mesh/mesh.hpp"

// The picture, exactly, so that another renderer can be set up to match. +Y is up and colours are linear.
//
//   camera      orthographic, seen from the direction (2, 2.5, 3): 34 degrees east of south, 35 up
//   frame       the box around the projected vertices, centred, and as large as leaves a margin of
//               4% of the picture's shorter side
//   albedo      base colour x vertex colour x texture; alpha, metalness and roughness have no effect
//   light       albedo x (sun x max(n . l, 0) + mix(ground, sky, (1 + n.y) / 2)), with no shadows
//               l = (-3, 4, 2) normalised     sun    = (0.78, 0.75, 0.70)
//               sky = (0.31, 0.34, 0.39)      ground = (0.15, 0.14, 0.13)
//   normal      the vertices', or else the face's; reversed on a back face; +Y for a bare line or point
//   output      clipped at 1 and encoded as sRGB, with no tone mapping, on the background #303236
//
// In three.js: a double-sided MeshLambertMaterial, and a DirectionalLight and a HemisphereLight of
// intensity pi.

namespace meshkiln {

inline constexpr int kMinPreviewSide = 16;
inline constexpr int kMaxPreviewSide = 8192;

struct PreviewOptions {
  int width = 1024;  // Pixels, kMinPreviewSide to kMaxPreviewSide.
  int height = 768;
  bool wireframe = false;  // Draws each visible triangle's edges on it.
  bool zUp = false;        // The meshes have +Z up and +Y north.
};

using TakeMesh = std::function<void(const Mesh&)>;

/// Hands over the same meshes each time it is run, one at a time. Their indices are in range, their
/// values finite, and their submeshes cover their indices.
using MeshSource = std::function<void(const TakeMesh&)>;

/// An 8-bit RGB picture, whose bytes do not depend on the threads. Runs `source` twice, to frame and to
/// draw, and keeps no mesh. Warns of unreadable textures, which it leaves out, and of an empty source.
/// Throws an InputError for a size that is out of range or cannot fit in memory.
Image renderPreview(const MeshSource& source, const PreviewOptions& options, Workers& workers,
                    const Warn& warn);

}  // namespace meshkiln
