#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <vector>

#include "format/read/faults.hpp"
#include "mesh/mesh.hpp"

namespace meshkiln {

/// Numbers from 1, with 0 for none. They may be out of range.
struct ObjCorner {
  static constexpr std::uint32_t kBeforeFirst = UINT32_MAX;  // For a number below 1.

  std::uint32_t position = 0;
  std::uint32_t uv = 0;
  std::uint32_t normal = 0;
  bool operator==(const ObjCorner&) const = default;
};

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

/// The whole file, because a face may use any vertex in it.
struct ObjFile {
  glm::dvec3 offset{0};
  std::vector<glm::vec3> positions;  // A faulty one keeps its number, and is infinite.
  std::vector<glm::vec3> colors;     // Linear; up to the last position that has one.
  std::vector<glm::vec3> normals;    // A faulty normal or UV is zero.
  std::vector<glm::vec2> uvs;
  std::vector<std::string> libraries;  // The rest of each `mtllib` line.
  std::vector<ObjObject> objects;
  std::vector<ObjElement> elements;  // Of all runs, in order. Malformed ones are left out.
  std::deque<ObjCorner> corners;     // Of all elements. The largest list: a deque grows without a copy.
};

/// Notes each faulty line. tinyobjloader could not: it reads `nan` as 0 and `1,5` as 1, and skips any text.
/// `keepDigits` is as in ReadSink.
ObjFile parseObj(const std::filesystem::path& path, bool keepDigits, Faults& faults);

}  // namespace meshkiln
