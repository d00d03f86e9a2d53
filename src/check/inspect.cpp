#include "check/inspect.hpp"

#include "format/read_faults.hpp"
#include "format/read_meshes.hpp"
#include "mesh/measure.hpp"

namespace meshkiln {
namespace {

constexpr Fault kDegenerate{"triangle is degenerate", "triangles are degenerate"};
constexpr Fault kReversed{"triangle has its winding against its normals",
                          "triangles have their winding against their normals"};
constexpr Fault kClash{"edge lies between triangles of opposite winding",
                       "edges lie between triangles of opposite winding"};
constexpr Fault kInverted{"normal points against the winding around it",
                          "normals point against the winding around them"};

/// What must outlive some meshes to tell whether they are watertight together.
struct Shell {
  bool hasMeshes = false;
  bool hasFaces = false;
  std::vector<OpenEdge> borders;
};

/// Gives the position too, since a file may number its polygons and vertices otherwise.
std::string placeOf(const Mesh& mesh, std::string_view what, std::size_t number, std::size_t vertex) {
  const glm::vec3 at = mesh.positions[vertex];
  const std::string owner = mesh.name.empty() ? "" : fmt::format("mesh {}, ", excerpt(mesh.name));
  return fmt::format("{}{} {} at ({}, {}, {})", owner, what, number, at.x, at.y, at.z);
}

void noteFaults(const Mesh& mesh, const SurfaceMeasures& surface, Faults& faults) {
  const auto noteTriangles = [&](const Fault& kind, const Occurrences& found) {
    faults.add(
        kind, [&] { return placeOf(mesh, "triangle", found.first, mesh.indices[3 * found.first]); },
        found.count);
  };
  noteTriangles(kDegenerate, surface.degenerate);
  noteTriangles(kReversed, surface.reversed);
  noteTriangles(kClash, surface.clashes);
  const Occurrences& inverted = surface.invertedNormals;
  faults.add(
      kInverted, [&] { return placeOf(mesh, "vertex", inverted.first, inverted.first); }, inverted.count);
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
    report.bounds = joined(report.bounds, boundsOf(mesh.positions));
    Shell& shell = mesh.collider ? colliders : visible;
    shell.hasMeshes = true;
    if (!hasFaces(mesh.topology)) return;
    shell.hasFaces = true;
    const SurfaceMeasures surface = measureSurface(mesh);
    noteFaults(mesh, surface, faults);
    shell.borders.insert(shell.borders.end(), surface.border.begin(), surface.border.end());
  };
  readMeshes(path, {.mesh = measure,
                    .problem = [&](const std::string& line) { report.problems.push_back(line); },
                    .storedVertices = [&](std::uint64_t count) { report.vertices += count; }});
  for (std::string& line : faults.lines()) report.problems.push_back(std::move(line));
  Shell& judged = visible.hasMeshes ? visible : colliders;
  report.watertight = judged.hasFaces && isClosed(std::move(judged.borders));
  return report;
}

}  // namespace meshkiln
