#include <glm/geometric.hpp>
#include <stdexcept>

#include "base/error.hpp"
#include "base/text.hpp"
#include "format/stl/stl_layout.hpp"
#include "format/writers.hpp"

namespace meshkiln {
namespace {

/// Zero for a triangle without area. In doubles, since floats would lose slivers and extreme sizes.
glm::vec3 normalOf(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
  const glm::dvec3 area = glm::cross(b - a, c - a);
  const double length = glm::length(area);
  return length > 0 ? area * (1 / length) : glm::dvec3(0);
}

void putFacets(char* out, std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices) {
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const glm::vec3& a = positions[indices[i]];
    const glm::vec3& b = positions[indices[i + 1]];
    const glm::vec3& c = positions[indices[i + 2]];
    out = put(out, normalOf(a, b, c));
    out = put(put(put(out, a), b), c);
    out = put(out, std::uint16_t{0});
  }
}

/// The count comes first but, with more than one mesh, is known last.
class StlWriter final : public MeshWriter {
 public:
  explicit StlWriter(const WriterContext& context)
      : files_(context.files),
        file_(context.files.main()),
        records_(context.workers),
        generator_(context.generator),
        manyMeshes_(context.outline.meshes > 1) {
    checkLength(context.outline.leastBytes);
    if (!manyMeshes_) return;
    file_.leaveGap(kStlHeaderBytes);
    file_.expect(context.outline.leastBytes);
  }

  void add(const Mesh& mesh, const Bounds& /*bounds*/) override {
    if (mesh.topology != Topology::Triangles) throw std::logic_error("STL holds only triangles");
    if (!manyMeshes_ && facets_ > 0) throw std::logic_error("an STL got more meshes than its outline says");
    facets_ += mesh.elements();
    checkLength(stlBytes(facets_));
    if (!manyMeshes_) {
      file_.expect(stlBytes(facets_));
      file_.write(header());
    }
    records_.write(
        file_, mesh.elements(), kStlFacetBytes, [&](char* out, std::size_t first, std::size_t end) {
          putFacets(out, mesh.positions, std::span(mesh.indices).subspan(3 * first, 3 * (end - first)));
        });
  }

  void finish() override {
    if (facets_ == 0) refuseEmptyFile(files_);
    if (manyMeshes_) file_.fillGap(header());
  }

 private:
  void checkLength(std::uint64_t bytes) const {
    if (bytes <= kMaxStlBytes) return;
    throw InputError("{}: an STL file holds at most {} triangles; write fewer, or a folder of chunks",
                     nameInMessages(files_), withCommas(kMaxStlFacets));
  }

  /// It must not begin with "solid", which marks the text form.
  std::string header() const {
    std::string bytes = ("Binary STL from " + generator_).substr(0, kStlTextBytes);
    bytes.resize(kStlHeaderBytes, '\0');
    put(&bytes[kStlTextBytes], static_cast<std::uint32_t>(facets_));
    return bytes;
  }

  FileSet& files_;
  OutputFile& file_;
  RecordWriter records_;
  std::string generator_;
  bool manyMeshes_;
  std::uint64_t facets_ = 0;
};

}  // namespace

std::unique_ptr<MeshWriter> startStlWriter(const WriterContext& context) {
  return std::make_unique<StlWriter>(context);
}

std::uint64_t leastStlBytes(const Content& content) {
  return stlBytes(content.indices / 3);
}

}  // namespace meshkiln
