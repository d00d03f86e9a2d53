#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "format/read_faults.hpp"
#include "mesh/mesh.hpp"

namespace meshkiln {

/// One `f`, `l` or `p` statement.
struct ObjElement {
  std::uint32_t line = 0;  // From 1.
  std::uint32_t corners = 0;
};

/// Consecutive elements of one object, material and topology.
struct ObjRun {
  std::string material;
  Topology topology = Topology::Triangles;
  std::size_t elements = 0;
};

struct ObjObject {
  std::string name;
  std::vector<ObjRun> runs{};
};

/// What tinyobjloader's streaming interface does not tell.
struct ObjOutline {
  std::vector<std::string> libraries;  // The rest of each `mtllib` line.
  std::vector<ObjObject> objects;
  std::vector<ObjElement> elements;
  std::vector<glm::dvec3> positions;  // With all their digits.
  std::vector<glm::vec3> colors;      // As written, up to the last vertex that has one.
};

/// tinyobjloader reads `nan` as 0 and `1,5` as 1, and skips any text. This notes such faults, and gives
/// `take` blocks of plain `v`, `vt`, `vn` and `f` lines, with one `f` for each element of the outline.
/// A faulty vertex keeps its number, and has infinite values.
ObjOutline checkObj(const std::filesystem::path& path, Faults& faults,
                    const std::function<void(const std::string&)>& take);

}  // namespace meshkiln
