#include "mesh/measure.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <glm/geometric.hpp>
#include <tuple>

#include "mesh/measure_edges.hpp"
#include "mesh/measure_facing.hpp"

namespace meshkiln {
namespace {

std::pair<glm::dvec3, glm::dvec3> sidesOf(const Mesh& mesh, std::size_t triangle) {
  const auto at = [&](std::size_t corner) {
    return glm::dvec3(mesh.positions[mesh.indices[3 * triangle + corner]]);
  };
  return {at(1) - at(0), at(2) - at(0)};
}

/// True if every part of the cross product cancels to within a float's rounding. Unlike a least area
/// or angle, this does not depend on the scale of any axis, so a needle on a cliff is no fault.
bool isDegenerate(const Mesh& mesh, std::size_t triangle) {
  const auto [u, v] = sidesOf(mesh, triangle);
  const auto cancel = [](double a, double b) {
    return std::abs(a - b) <= 2e-7 * (std::abs(a) + std::abs(b));
  };
  return cancel(u.z * v.x, u.x * v.z) && cancel(u.y * v.z, u.z * v.y) && cancel(u.x * v.y, u.y * v.x);
}

void count(Occurrences& found, std::size_t place) {
  found.first = found.count++ == 0 ? place : std::min(found.first, place);
}

/// Adds an edge to `border` once for each use that no use in the other direction cancels.
void addUnmatched(const Mesh& mesh, std::span<const EdgeUse> uses, std::vector<OpenEdge>& border) {
  const EdgeUse& first = uses.front();
  int surplus = 0;
  for (const EdgeUse& use : uses) surplus += use.forward == first.forward ? 1 : -1;
  if (surplus == 0) return;
  const glm::dvec3 from = glm::dvec3(mesh.positions[first.from]) + mesh.offset;
  const glm::dvec3 to = glm::dvec3(mesh.positions[first.to]) + mesh.offset;
  border.insert(border.end(), std::abs(surplus), surplus > 0 ? OpenEdge{from, to} : OpenEdge{to, from});
}

/// Whether every edge has a partner that runs the other way.
bool pairUp(std::vector<OpenEdge>& borders) {
  std::vector<OpenEdge> returns;
  returns.reserve(borders.size());
  for (const OpenEdge& edge : borders) returns.push_back({edge.to, edge.from});
  const auto keyOf = [](const OpenEdge& edge) {
    return std::tuple(edge.from.x, edge.from.y, edge.from.z, edge.to.x, edge.to.y, edge.to.z);
  };
  const auto before = [&](const OpenEdge& a, const OpenEdge& b) { return keyOf(a) < keyOf(b); };
  std::ranges::sort(borders, before);
  std::ranges::sort(returns, before);
  return std::ranges::equal(borders, returns, {}, keyOf, keyOf);
}

/// Sorts the coordinates along one axis into clusters no wider than `slack`, and gives each cluster its
/// lowest.
void snap(std::vector<OpenEdge>& borders, int axis, double slack) {
  std::vector<double*> coordinates;
  for (OpenEdge& edge : borders) coordinates.insert(coordinates.end(), {&edge.from[axis], &edge.to[axis]});
  std::ranges::sort(coordinates, {}, [](const double* coordinate) { return *coordinate; });
  for (std::size_t i = 1; i < coordinates.size(); ++i) {
    if (*coordinates[i] - *coordinates[i - 1] <= slack) *coordinates[i] = *coordinates[i - 1];
  }
}

}  // namespace

SurfaceMeasures measureSurface(const Mesh& mesh) {
  assert(mesh.topology == Topology::Triangles);
  SurfaceMeasures surface;
  for (std::size_t triangle = 0; triangle < mesh.elements(); ++triangle) {
    if (isDegenerate(mesh, triangle)) count(surface.degenerate, triangle);
  }
  FacingCheck facing(mesh);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> clashes;
  forEachEdge(mesh, [&](std::span<const EdgeUse> uses) {
    facing.addEdge(uses);
    addUnmatched(mesh, uses, surface.border);
    if (uses.size() == 2 && uses[0].forward == uses[1].forward)
      clashes.emplace_back(uses[0].triangle, uses[1].triangle);
  });
  const FacingCheck::Faults faults = facing.faults();
  for (std::size_t triangle = 0; triangle < faults.reversed.size(); ++triangle) {
    if (faults.reversed[triangle]) count(surface.reversed, triangle);
  }
  for (std::size_t vertex = 0; vertex < faults.inverted.size(); ++vertex) {
    if (faults.inverted[vertex]) count(surface.invertedNormals, vertex);
  }
  for (const auto& [one, other] : clashes) {
    if (!faults.reversed[one] && !faults.reversed[other]) count(surface.clashes, one);
  }
  return surface;
}

bool isClosed(std::vector<OpenEdge> borders, double slack) {
  if (pairUp(borders)) return true;
  if (slack == 0) return false;
  for (int axis = 0; axis < 3; ++axis) snap(borders, axis, slack);
  const auto vanished = [](const OpenEdge& edge) { return edge.from == edge.to; };
  return std::ranges::none_of(borders, vanished) && pairUp(borders);
}

glm::dvec3 areaVector(const Mesh& mesh, std::size_t triangle) {
  const auto [u, v] = sidesOf(mesh, triangle);
  return glm::cross(u, v);
}

}  // namespace meshkiln
