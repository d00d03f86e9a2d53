#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numeric>

#include "base/read_file.hpp"
#include "base/text.hpp"
#include "format/read/polygon.hpp"
#include "format/read/readers.hpp"
#include "format/read/words.hpp"
#include "format/stl/stl_layout.hpp"

namespace meshkiln {
namespace {

/// Gathers facets into meshes.
class Solids {
 public:
  Solids(const ReadSink& sink, Faults& faults) : sink_(sink), faults_(faults) {}

  std::uint64_t facets() const { return facets_; }

  void start(std::string_view name, std::size_t expectedFacets = 0) {
    handOver();
    mesh_.name = name;
    mesh_.positions.reserve(3 * expectedFacets);
    mesh_.normals.reserve(3 * expectedFacets);
    mesh_.indices.reserve(3 * expectedFacets);
  }

  void add(glm::vec3 normal, std::span<const glm::vec3> corners) {
    const std::uint64_t number = facets_++;
    stored_ += corners.size();
    if (corners.size() < 3)
      return faults_.add(kTooFewCorners, [&] { return fmt::format("facet {}", number); });
    if (!std::ranges::all_of(corners, isFinite<3>))
      return faults_.add(kNotFinite, [&] { return fmt::format("a corner of facet {}", number); });
    if (!isFinite(normal)) {
      faults_.add(kNotFinite, [&] { return fmt::format("the normal of facet {}", number); });
      normal = glm::vec3(0);
    }
    if (mesh_.positions.size() + corners.size() > std::numeric_limits<std::uint32_t>::max()) handOver();
    polygon_.resize(corners.size());
    std::iota(polygon_.begin(), polygon_.end(), static_cast<std::uint32_t>(mesh_.positions.size()));
    mesh_.positions.insert(mesh_.positions.end(), corners.begin(), corners.end());
    mesh_.normals.resize(mesh_.positions.size(), normal);
    triangulatePolygon(polygon_, mesh_.positions, mesh_.indices);
  }

  void handOver() {
    sink_.storedVertices(std::exchange(stored_, 0));
    closeSubmesh(mesh_, material_);
    if (!mesh_.indices.empty()) sink_.mesh(mesh_);
    mesh_ = {};
  }

 private:
  const ReadSink& sink_;
  Faults& faults_;
  SharedMaterial material_ = plainMaterial("", false);
  Mesh mesh_;
  std::vector<std::uint32_t> polygon_;
  std::uint64_t facets_ = 0;
  std::uint64_t stored_ = 0;
};

std::uint64_t declaredFacets(std::string_view bytes) {
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[kStlTextBytes], sizeof count);
  return count;
}

/// Many binary files begin with "solid" too, and a truncated one cannot be told by its length.
bool isText(const RandomAccessFile& file) {
  const std::string bytes = file.read(0, 1024);
  if (bytes.size() >= kStlHeaderBytes && file.size() == stlBytes(declaredFacets(bytes))) return false;
  const std::string_view start = withoutByteOrderMark(bytes);
  const std::string_view firstSolid = start.substr(0, start.find("endsolid"));
  return lowerCase(Words(start).next()).starts_with("solid") &&
         firstSolid.find('\0') == std::string_view::npos;
}

void readBinary(const RandomAccessFile& file, bool inPieces, Solids& solids) {
  constexpr std::uint64_t kFacetsInPiece = 1 << 16;
  if (file.size() < kStlHeaderBytes) throw Unreadable("the file is truncated within an STL header");
  const std::uint64_t declared = declaredFacets(file.read(0, kStlHeaderBytes));
  const std::uint64_t present = (file.size() - kStlHeaderBytes) / kStlFacetBytes;
  const std::uint64_t count = std::min(declared, present);
  if (!inPieces) solids.start("", count);
  for (std::uint64_t first = 0; first < count; first += kFacetsInPiece) {
    const std::uint64_t facets = std::min(count - first, kFacetsInPiece);
    if (inPieces) solids.start("", facets);
    const std::string bytes = file.read(stlBytes(first), facets * kStlFacetBytes);
    for (std::uint64_t facet = 0; facet < facets; ++facet) {
      std::array<glm::vec3, 4> values{};
      std::memcpy(values.data(), &bytes[facet * kStlFacetBytes], sizeof values);
      solids.add(values[0], std::span(values).subspan(1));
    }
  }
  if (present < declared)
    throw Unreadable("the file is truncated: it has {} of its {}", withCommas(present),
                     counted(declared, "facet"));
  if (present > declared)
    throw Unreadable("the header counts {}, but the file has room for {}", counted(declared, "facet"),
                     withCommas(present));
}

class TextStlReader {
 public:
  explicit TextStlReader(std::string_view text) : words_(withoutByteOrderMark(text)) {}

  void read(Solids& solids) {
    for (std::string_view word = words_.next(); !word.empty(); word = words_.next()) {
      if (!lowerCase(word).starts_with("solid")) refuse(word, "\"solid\"");
      solids.start(words_.takeRestOfLine());
      for (word = next(); is(word, "facet"); word = next()) readFacet(solids);
      if (!lowerCase(word).starts_with("endsolid")) refuse(word, R"("facet" or "endsolid")");
      words_.takeRestOfLine();
    }
  }

 private:
  static bool is(std::string_view word, std::string_view keyword) {
    return word == keyword || lowerCase(word) == keyword;
  }

  void readFacet(Solids& solids) {
    glm::vec3 normal(0);
    std::string_view word = next();
    if (is(word, "normal")) {
      normal = triple();
      word = next();
    }
    expect(word, "outer");
    expect(next(), "loop");
    corners_.clear();
    for (word = next(); is(word, "vertex"); word = next()) corners_.push_back(triple());
    expect(word, "endloop");
    expect(next(), "endfacet");
    solids.add(normal, corners_);
  }

  std::string_view next() {
    const std::string_view word = words_.next();
    if (word.empty()) throw Unreadable("the file is truncated: its last solid does not end");
    return word;
  }

  glm::vec3 triple() {
    glm::vec3 values;
    for (int axis = 0; axis < 3; ++axis) {
      const std::string_view word = next();
      const std::optional<float> value = numberOf(word);
      if (!value) refuse(word, "a number");
      values[axis] = *value;
    }
    return values;
  }

  void expect(std::string_view word, std::string_view keyword) const {
    if (!is(word, keyword)) refuse(word, excerpt(keyword));
  }

  [[noreturn]] void refuse(std::string_view word, std::string_view wanted) const {
    throw Unreadable("line {} has {} in place of {}", words_.lineNumber(), excerpt(word), wanted);
  }

  Words words_;
  std::vector<glm::vec3> corners_;
};

}  // namespace

void readStl(const std::filesystem::path& path, const ReadSink& sink, Faults& faults) {
  Solids solids(sink, faults);
  try {
    const RandomAccessFile file(path);
    if (file.size() == 0) throw Unreadable("the file is empty");
    if (isText(file)) {
      const std::string text = file.read(0, file.size());
      TextStlReader(text).read(solids);
    } else {
      readBinary(file, sink.inPieces, solids);
    }
    if (solids.facets() == 0) throw Unreadable("the file holds no facets");
  } catch (const Unreadable& error) {
    faults.add(error.what());  // The facets before the fault still count.
  }
  solids.handOver();
}

}  // namespace meshkiln
