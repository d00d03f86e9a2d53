#include "tools/inspect.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <limits>
#include <optional>

#include "format/read/faults.hpp"
#include "format/read_meshes.hpp"
#include "mesh/measure.hpp"

namespace meshkiln {
namespace {

constexpr Fault kDegenerate{"triangle is degenerate", "triangles are degenerate"};
constexpr Fault kReversed{"triangle has its winding against its normals",
                          "triangles have their winding against their normals"};
constexpr Fault kOppositeWinding{"edge lies between triangles of opposite winding",
                                 "edges lie between triangles of opposite winding"};
constexpr Fault kInverted{"normal points against the winding around it",
                          "normals point against the winding around them"};

/// The open edges of several meshes, which are watertight together if those pair up.
struct Shell {
  bool hasMeshes = false;
  bool hasArea = false;
  std::vector<OpenEdge> borders;
  std::optional<glm::dvec3> firstOffset;
  bool shifted = false;  // The meshes have different offsets, and so round one point differently.
  double extent = 0;     // No coordinate lies farther from the first offset.

  void add(const Mesh& mesh, const Bounds& local, const SurfaceMeasures& surface) {
    hasArea |= surface.degenerate.count < mesh.elements();
    if (surface.border.empty()) return;
    borders.insert(borders.end(), surface.border.begin(), surface.border.end());
    if (!firstOffset) firstOffset = mesh.offset;
    shifted |= mesh.offset != *firstOffset;
    const glm::dvec3 far =
        glm::abs(mesh.offset - *firstOffset) + glm::dvec3(glm::max(-local.low, local.high));
    extent = std::max({extent, far.x, far.y, far.z});
  }

  double tolerance() const { return shifted ? 2 * std::numeric_limits<float>::epsilon() * extent : 0; }
};

glm::vec3 inWorld(const Mesh& mesh, const glm::vec3& position) {
  return glm::dvec3(position) + mesh.offset;
}

/// Gives the position too, since a file may number its polygons and vertices otherwise.
std::string describePlace(const Mesh& mesh, std::string_view what, std::size_t number, std::size_t vertex) {
  const glm::vec3 at = inWorld(mesh, mesh.positions[vertex]);
  const std::string owner = mesh.name.empty() ? "" : fmt::format("mesh {}, ", excerpt(mesh.name));
  return fmt::format("{}{} {} at ({}, {}, {})", owner, what, number, at.x, at.y, at.z);
}

void noteFaults(const Mesh& mesh, const SurfaceMeasures& surface, Faults& faults) {
  const auto noteTriangles = [&](const Fault& kind, const Occurrences& found) {
    faults.add(
        kind, [&] { return describePlace(mesh, "triangle", found.first, mesh.indices[3 * found.first]); },
        found.count);
  };
  noteTriangles(kDegenerate, surface.degenerate);
  noteTriangles(kReversed, surface.reversed);
  noteTriangles(kOppositeWinding, surface.clashes);
  const Occurrences& inverted = surface.invertedNormals;
  faults.add(
      kInverted, [&] { return describePlace(mesh, "vertex", inverted.first, inverted.first); },
      inverted.count);
}

}  // namespace

Inspection inspect(const std::filesystem::path& path) {
  Inspection report;
  report.path = path.string();
  Faults faults;
  Shell visible;
  Shell colliders;  // They lie on the visible meshes, and would close or open those.
  const auto measure = [&](const Mesh& mesh) {
    ++report.meshes;
    report.triangles += mesh.triangles();
    const Bounds local = boundsOf(mesh.positions);
    report.bounds = joined(report.bounds, {inWorld(mesh, local.low), inWorld(mesh, local.high)});
    Shell& shell = mesh.collider ? colliders : visible;
    shell.hasMeshes = true;
    if (!hasFaces(mesh.topology)) return;
    const SurfaceMeasures surface = measureSurface(mesh);
    noteFaults(mesh, surface, faults);
    shell.add(mesh, local, surface);
  };
  readMeshes(path, {.mesh = measure,
                    .problem = [&](const std::string& line) { report.problems.push_back(line); },
                    .storedVertices = [&](std::uint64_t count) { report.vertices += count; },
                    .keepDigits = true});
  for (std::string& line : faults.lines()) report.problems.push_back(std::move(line));
  Shell& judged = visible.hasMeshes ? visible : colliders;
  report.watertight = judged.hasArea && isClosed(std::move(judged.borders), judged.tolerance());
  return report;
}

}  // namespace meshkiln
