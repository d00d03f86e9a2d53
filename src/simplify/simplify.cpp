#include "simplify/simplify.hpp"

#include <algorithm>
#include <cassert>

#include "simplify/border.hpp"
#include "simplify/decimate.hpp"
#include "simplify/outline.hpp"
#include "simplify/refine.hpp"

namespace meshkiln {
namespace {

using namespace adaptive;

/// A chunk's part of the whole terrain's spare vertices. The parts of a grid of chunks add up exactly.
std::uint64_t shareOf(std::uint64_t spare, const Lattice& lattice, const Region& region) {
  const double cellsInRow = lattice.x.cells, rows = region.rows - 1;
  const double cellsBefore = region.row * cellsInRow + region.column * rows;
  const auto upTo = [&](double cells) {
    return static_cast<std::uint64_t>(static_cast<double>(spare) * (cells / (cellsInRow * lattice.z.cells)));
  };
  return upTo(cellsBefore + (region.columns - 1) * rows) - upTo(cellsBefore);
}

/// Numbers the vertices in the order of their first use.
Triangulation collect(const HalfEdgeMesh& mesh, std::uint32_t columns) {
  Triangulation result;
  result.indices.reserve(3 * mesh.faces.size());
  std::vector<std::uint32_t> numbers(mesh.vertices.size(), kNone);
  for (const Face& face : mesh.faces) {
    if (face.removed()) continue;
    for (const std::uint32_t vertex : face.corners) {
      if (numbers[vertex] == kNone) {
        numbers[vertex] = static_cast<std::uint32_t>(result.samples.size());
        result.samples.push_back(mesh.vertices[vertex].y * columns + mesh.vertices[vertex].x);
      }
      result.indices.push_back(numbers[vertex]);
    }
  }
  return result;
}

}  // namespace

Triangulation simplify(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                       const Tolerance& tolerance, SimplifyScratch& scratch, Pinches pinches) {
  assert(tolerance.maxError >= 0);
  const Footprint footprint(heights, lattice, region, pinches);
  const Metric metric(lattice);
  const HeightError errors(heights, lattice, region, tolerance);
  const Border border = simplifyBorder(heights, lattice, region, footprint, tolerance);

  HalfEdgeMesh& mesh = scratch.mesh;
  triangulateOutline(footprint, border.vertices, metric, mesh);
  for (Vertex& vertex : mesh.vertices) vertex = errors.vertexAt(vertex);
  refine(mesh, errors, metric);
  decimate(mesh, errors, metric);
  if (const std::uint64_t spare = shareOf(tolerance.spareVertices, lattice, region); spare > 0) {
    insertWorst(mesh, HeightError(heights, lattice, region, Tolerance{}), metric, spare);
  }

  Triangulation result = collect(mesh, region.columns);
  result.error = border.error;
  for (std::uint32_t face = 0; face < mesh.faceCount(); ++face) {
    if (mesh.faces[face].error <= result.error) continue;  // An upper bound, so few faces need measuring.
    result.error = std::max(result.error,
                            errors.measure(mesh.corner(face, 0), mesh.corner(face, 1), mesh.corner(face, 2)));
  }
  return result;
}

}  // namespace meshkiln
