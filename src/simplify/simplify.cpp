#include "simplify/simplify.hpp"

#include <algorithm>
#include <cassert>

#include "simplify/border.hpp"
#include "simplify/outline.hpp"
#include "simplify/refine.hpp"
#include "simplify/thin.hpp"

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

double largestError(const Network& network, const Gauge& gauge, double borderError) {
  double error = borderError;
  for (std::uint32_t face = 0; face < network.faceCount(); ++face) {
    if (network.faces[face].error <= error) continue;
    error = std::max(error,
                     gauge.error(network.corner(face, 0), network.corner(face, 1), network.corner(face, 2)));
  }
  return error;
}

/// Numbers the vertices in the order of their first use.
Triangulation collect(const Network& network, std::uint32_t columns) {
  Triangulation result;
  result.indices.reserve(3 * network.faces.size());
  std::vector<std::uint32_t> numbers(network.vertices.size(), kNone);
  for (const Face& face : network.faces) {
    if (face.removed()) continue;
    for (const std::uint32_t vertex : face.corners) {
      if (numbers[vertex] == kNone) {
        numbers[vertex] = static_cast<std::uint32_t>(result.samples.size());
        result.samples.push_back(network.vertices[vertex].y * columns + network.vertices[vertex].x);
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
  const Gauge gauge(heights, lattice, region, tolerance);
  const Border border = simplifyBorder(heights, lattice, region, footprint, tolerance);

  Network& network = scratch.network;
  triangulateOutline(footprint, border.vertices, metric, network);
  for (Vertex& vertex : network.vertices) vertex = gauge.vertexAt(vertex);
  refine(network, gauge, metric);
  thin(network, gauge, metric);
  if (const std::uint64_t spare = shareOf(tolerance.spareVertices, lattice, region); spare > 0) {
    insertWorst(network, Gauge(heights, lattice, region, Tolerance{}), metric, spare);
  }

  Triangulation result = collect(network, region.columns);
  result.error = largestError(network, gauge, border.error);
  return result;
}

}  // namespace meshkiln
