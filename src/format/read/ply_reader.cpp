#include <algorithm>
#include <initializer_list>
#include <limits>

#include "format/read/ply_file.hpp"
#include "format/read/polygon.hpp"
#include "format/read/readers.hpp"

namespace meshkiln {
namespace {

constexpr std::uint32_t kNoVertex = std::numeric_limits<std::uint32_t>::max();

using Names = std::initializer_list<std::string_view>;
using Column = std::optional<std::size_t>;  // Of a property in its element.

/// Faces may come before their vertices, so nothing is checked until all is read.
struct PlyData {
  Mesh vertices;
  std::vector<glm::dvec3> exactPositions;  // Only if the file declares them as doubles.
  std::vector<std::uint32_t> corners;      // Of all faces, one after another.
  std::vector<std::uint32_t> cornerCounts;
  std::vector<std::uint32_t> edgeEnds;
};

Column columnOf(const PlyElement& element, Names names, bool list = false) {
  for (std::size_t column = 0; column < element.properties.size(); ++column) {
    const PlyProperty& property = element.properties[column];
    if (property.lengthType.has_value() == list && std::ranges::count(names, property.name) > 0)
      return column;
  }
  return std::nullopt;
}

/// Calls `take` for each item with the values of its properties, and with the list at `wantedList`.
template <typename Take>
void forEachItem(PlyFile& file, const PlyElement& element, Column wantedList, const Take& take) {
  if (element.properties.empty()) return;  // Such items take no bytes, so any count is possible.
  std::vector<double> values(element.properties.size());
  std::vector<double> list;
  std::vector<double> skipped;
  for (std::uint64_t item = 0; item < element.count; ++item) {
    for (std::size_t column = 0; column < values.size(); ++column) {
      const PlyProperty& property = element.properties[column];
      if (property.lengthType) {
        file.next(property, column == wantedList ? list : skipped);
      } else {
        values[column] = file.next(property.type);
      }
    }
    take(values, list);
  }
}

/// Where the parts of a vector lie among a vertex's values.
struct Triple {
  Column x, y, z;
  bool whole() const { return x && y && z; }
  glm::dvec3 of(const std::vector<double>& values) const { return {values[*x], values[*y], values[*z]}; }
};

/// What stands for full brightness. Floats that run to 255 are left to `makeLinear`.
float brightestOf(PlyType type) {
  if (type == PlyType::Float32 || type == PlyType::Float64) return 1;
  return type == PlyType::Uint16 ? 65535 : 255;
}

void readVertices(PlyFile& file, const PlyElement& element, PlyData& data) {
  Mesh& mesh = data.vertices;
  const auto column = [&](Names names) { return columnOf(element, names); };
  const Triple position{column({"x"}), column({"y"}), column({"z"})};
  const Triple normal{column({"nx", "normal_x"}), column({"ny", "normal_y"}), column({"nz", "normal_z"})};
  const Triple color{column({"red", "r", "diffuse_red"}), column({"green", "g", "diffuse_green"}),
                     column({"blue", "b", "diffuse_blue"})};
  const Column u = column({"s", "u", "texture_u", "texture_s"});
  const Column v = column({"t", "v", "texture_v", "texture_t"});
  if (!position.whole()) throw Unreadable("the vertices lack x, y or z");
  if (!mesh.positions.empty()) throw Unreadable("the header declares vertices twice");
  const float brightest = color.whole() ? brightestOf(element.properties[*color.x].type) : 1;
  const bool doubles = element.properties[*position.x].type == PlyType::Float64;
  forEachItem(file, element, {}, [&](const std::vector<double>& values, const auto& /*list*/) {
    if (mesh.positions.size() == kNoVertex) throw Unreadable("the file has too many vertices for one mesh");
    mesh.positions.emplace_back(position.of(values));
    if (doubles) data.exactPositions.push_back(position.of(values));
    if (normal.whole()) mesh.normals.emplace_back(normal.of(values));
    if (u && v) mesh.uvs.emplace_back(values[*u], 1 - values[*v]);
    if (color.whole()) mesh.colors.push_back(glm::vec3(color.of(values)) / brightest);
  });
}

std::uint32_t indexOf(double value) {
  return value >= 0 && value < kNoVertex && value == std::floor(value) ? static_cast<std::uint32_t>(value)
                                                                       : kNoVertex;
}

void addFace(std::span<const double> corners, PlyData& data) {
  for (const double corner : corners) data.corners.push_back(indexOf(corner));
  data.cornerCounts.push_back(static_cast<std::uint32_t>(corners.size()));
}

/// A -1 ends one strip and starts the next.
void addStrips(std::span<const double> list, PlyData& data) {
  std::size_t length = 0;
  for (std::size_t i = 0; i < list.size(); ++i) {
    length = list[i] == -1 ? 0 : length + 1;
    if (length < 3) continue;
    const double a = list[i - 1 - length % 2], b = list[i - 2 + length % 2], c = list[i];
    // Repeating an index is another way to join strips, and no fault.
    if (a != b && b != c && c != a) addFace(std::array{a, b, c}, data);
  }
}

void readFaces(PlyFile& file, const PlyElement& element, PlyData& data) {
  const Column corners = columnOf(element, {"vertex_indices", "vertex_index"}, /*list=*/true);
  if (!corners) throw Unreadable("the faces have no list of vertex indices");
  const auto add = element.name == "tristrips" ? addStrips : addFace;
  forEachItem(file, element, corners,
              [&](const auto& /*values*/, const std::vector<double>& list) { add(list, data); });
}

void readEdges(PlyFile& file, const PlyElement& element, std::vector<std::uint32_t>& ends) {
  const Column from = columnOf(element, {"vertex1"});
  const Column to = columnOf(element, {"vertex2"});
  const Column path = columnOf(element, {"vertex_indices", "vertex_index"}, /*list=*/true);
  forEachItem(file, element, path, [&](const std::vector<double>& values, const std::vector<double>& list) {
    if (from && to) ends.insert(ends.end(), {indexOf(values[*from]), indexOf(values[*to])});
    for (std::size_t i = 1; i < list.size(); ++i)
      ends.insert(ends.end(), {indexOf(list[i - 1]), indexOf(list[i])});
  });
}

/// Returns whether the file is a cloud of points. Keeps what comes before a fault.
bool readElements(std::string_view bytes, PlyData& data, Faults& faults) {
  PlyFile file(bytes);
  const auto isFaces = [](const PlyElement& element) {
    return element.name == "face" || element.name == "tristrips";
  };
  try {
    for (const PlyElement& element : file.elements()) {
      if (element.count == 0) continue;
      if (element.name == "vertex") {
        readVertices(file, element, data);
      } else if (isFaces(element)) {
        readFaces(file, element, data);
      } else if (element.name == "edge") {
        readEdges(file, element, data.edgeEnds);
      } else {
        forEachItem(file, element, {}, [](const auto& /*values*/, const auto& /*list*/) {});
      }
    }
    if (data.vertices.positions.empty()) throw Unreadable("the file holds no vertices");
  } catch (const Unreadable& error) {
    faults.add(error.what());
  }
  return std::ranges::none_of(file.elements(), [&](const PlyElement& element) {
    return element.count > 0 && (isFaces(element) || element.name == "edge");
  });
}

/// Makes a mesh of the faces, the edges and the points in turn, all on the same vertices.
class PlyAssembler {
 public:
  PlyAssembler(Mesh vertices, const ReadSink& sink, Faults& faults)
      : mesh_(std::move(vertices)), sink_(sink), faults_(faults) {
    lost_ = replaceNotFinite(mesh_, [&](std::string_view what, std::size_t vertex) {
      faults_.add(kNotFinite, [&] { return fmt::format("the {} of vertex {}", what, vertex); });
    });
    makeLinear(mesh_.colors);
  }

  void giveFaces(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> cornerCounts) {
    mesh_.indices.reserve(corners.size());
    for (std::size_t face = 0; face < cornerCounts.size(); ++face) {
      const std::span polygon = corners.first(cornerCounts[face]);
      corners = corners.subspan(polygon.size());
      if (polygon.size() < 3) {
        faults_.add(kTooFewCorners, [&] { return fmt::format("face {}", face); });
      } else if (isSound(polygon, "face", face)) {
        triangulatePolygon(polygon, mesh_.positions, mesh_.indices);
      }
    }
    give(Topology::Triangles);
  }

  void giveEdges(std::span<const std::uint32_t> ends) {
    for (std::size_t edge = 0; edge < ends.size() / 2; ++edge) {
      const std::span pair = ends.subspan(2 * edge, 2);
      if (isSound(pair, "edge", edge)) mesh_.indices.insert(mesh_.indices.end(), pair.begin(), pair.end());
    }
    give(Topology::Lines);
  }

  void givePoints() {
    for (std::uint32_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
      if (!isLost(vertex)) mesh_.indices.push_back(vertex);
    }
    give(Topology::Points);
  }

 private:
  bool isLost(std::uint32_t vertex) const { return !lost_.empty() && lost_[vertex]; }

  bool isSound(std::span<const std::uint32_t> corners, std::string_view what, std::size_t number) {
    if (std::ranges::max(corners) >= mesh_.positions.size()) {
      faults_.add(kIndexOutOfRange, [&] { return fmt::format("{} {}", what, number); });
      return false;
    }
    return std::ranges::none_of(corners, [&](std::uint32_t vertex) { return isLost(vertex); });
  }

  void give(Topology topology) {
    if (mesh_.indices.empty()) return;
    mesh_.topology = topology;
    mesh_.submeshes = {{plainMaterial("", !mesh_.colors.empty()), 0, mesh_.indices.size()}};
    sink_.mesh(mesh_);
    mesh_.indices.clear();
  }

  Mesh mesh_;
  const ReadSink& sink_;
  Faults& faults_;
  std::vector<bool> lost_;  // The vertices without a finite position; empty if there is none.
};

}  // namespace

void readPly(const std::filesystem::path& path, const ReadSink& sink, Faults& faults) {
  PlyData data;
  const bool isCloud = readElements(readWhole(path), data, faults);
  sink.storedVertices(data.vertices.positions.size());
  if (sink.keepDigits && !data.exactPositions.empty())
    data.vertices.offset = roundFromNearby(data.exactPositions, data.vertices.positions);
  PlyAssembler assembler(std::move(data.vertices), sink, faults);
  assembler.giveFaces(data.corners, data.cornerCounts);
  assembler.giveEdges(data.edgeEnds);
  if (isCloud) assembler.givePoints();
}

}  // namespace meshkiln
