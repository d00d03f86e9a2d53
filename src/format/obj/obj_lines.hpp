#pragma once

#include <cstddef>
#include <cstdint>

#include "format/obj/decimal.hpp"
#include "mesh/mesh.hpp"

namespace meshkiln {

enum class ObjLine { Position, Uv, Normal, Element };  // v, vt, vn, and f, l or p.

/// OBJ numbers each kind of vertex line through the whole file. These are a mesh's first numbers.
struct ObjNumbering {
  std::uint64_t position = 1;
  std::uint64_t uv = 1;
  std::uint64_t normal = 1;
};

/// Bytes in one line.
struct LineLength {
  std::size_t typical = 0;
  std::size_t max = 0;
};

/// Prints any range of one mesh's lines, on any number of threads at once.
class ObjLines {
 public:
  /// `offset` is added to the positions.
  ObjLines(const Mesh& mesh, const glm::dvec3& offset, const ObjNumbering& first, int decimals)
      : mesh_(mesh), offset_(offset), first_(first), decimals_(decimals) {}

  LineLength length(ObjLine kind) const;

  /// `out` has room for `count` of the longest lines, and `kPrintSlack`. Returns the end of the text.
  char* print(char* out, ObjLine kind, std::size_t first, std::size_t count) const;

 private:
  LineLength elementLength() const;

  const Mesh& mesh_;
  glm::dvec3 offset_;
  ObjNumbering first_;
  int decimals_;
};

}  // namespace meshkiln
