#include <algorithm>
#include <deque>
#include <limits>
#include <map>
#include <utility>

#include "format/read/mtl_reader.hpp"
#include "format/read/obj_file.hpp"
#include "format/read/polygon.hpp"
#include "format/read/readers.hpp"

namespace meshkiln {
namespace {

constexpr Fault kAbsentAttribute{"face has a normal or UV index out of range",
                                 "faces have a normal or UV index out of range"};

/// Makes the vertices of one mesh at a time: one for each distinct corner.
class VertexMaker {
 public:
  explicit VertexMaker(const ObjFile& obj) : obj_(obj) {}

  std::uint32_t vertexOf(const ObjCorner& corner, Mesh& mesh) {
    newest_.resize(obj_.positions.size() + 1, kNone);
    std::uint32_t& newest = newest_[corner.position];
    std::uint32_t vertex = newest;
    for (int tries = 0; vertex != kNone && tries < kMaxTries; ++tries, vertex = made_[vertex].older) {
      if (made_[vertex].corner == corner) return vertex;
    }
    made_.push_back({corner, newest});
    newest = static_cast<std::uint32_t>(mesh.positions.size());
    append(corner, mesh);
    return newest;
  }

  /// Pads the attributes that only some of the vertices have, and starts afresh.
  void finish(Mesh& mesh) {
    if (!mesh.normals.empty()) mesh.normals.resize(mesh.positions.size());
    if (!mesh.uvs.empty()) mesh.uvs.resize(mesh.positions.size());
    if (!mesh.colors.empty()) mesh.colors.resize(mesh.positions.size(), glm::vec3(1));
    for (const Made& made : made_) newest_[made.corner.position] = kNone;
    made_.clear();
  }

 private:
  void append(const ObjCorner& corner, Mesh& mesh) const {
    const auto copy = [&](auto& to, const auto& from, std::uint32_t number, float absent) {
      if (number == 0 || number > from.size()) return;
      to.resize(mesh.positions.size(), std::decay_t<decltype(to[0])>(absent));
      to.back() = from[number - 1];
    };
    mesh.positions.push_back(obj_.positions[corner.position - 1]);
    copy(mesh.normals, obj_.normals, corner.normal, 0);
    copy(mesh.uvs, obj_.uvs, corner.uv, 0);
    copy(mesh.colors, obj_.colors, corner.position, 1);
  }

  static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
  struct Made {
    ObjCorner corner;
    std::uint32_t older = kNone;  // The vertex made before this one at the same position.
  };
  static constexpr int kMaxTries = 16;  // The tip of a cone can have any number of normals.

  const ObjFile& obj_;
  std::vector<std::uint32_t> newest_;  // For each position.
  std::vector<Made> made_;
};

/// Turns the file's elements, in order, into meshes.
class ObjAssembler {
 public:
  ObjAssembler(const ObjFile& obj, std::map<std::string, SharedMaterial> materials, Faults& faults)
      : obj_(obj), materials_(std::move(materials)), faults_(faults), nextCorner_(obj.corners.begin()) {}

  ObjectMeshes assemble(const ObjObject& object) {
    ObjectMeshes meshes(object.name, obj_.offset);
    for (const ObjRun& run : object.runs) {
      Mesh& mesh = meshes.of(run.topology);
      VertexMaker& maker = makers_.try_emplace(run.topology, obj_).first->second;
      for (std::size_t i = 0; i < run.elements; ++i) addNextElement(mesh, maker);
      closeSubmesh(mesh, materialOf(run.material));
    }
    for (auto& [topology, maker] : makers_) maker.finish(meshes.of(topology));
    return meshes;
  }

 private:
  void addNextElement(Mesh& mesh, VertexMaker& maker) {
    const ObjElement element = obj_.elements[nextElement_++];
    corners_.assign(nextCorner_, nextCorner_ + element.corners);
    nextCorner_ += element.corners;
    const auto line = [&] { return fmt::format("line {}", element.line); };
    if (isPast(&ObjCorner::position, obj_.positions.size())) return faults_.add(kIndexOutOfRange, line);
    // The face still has its shape without them.
    const bool lacksUvs = isPast(&ObjCorner::uv, obj_.uvs.size());
    const bool lacksNormals = isPast(&ObjCorner::normal, obj_.normals.size());
    if (lacksUvs || lacksNormals) {
      faults_.add(kAbsentAttribute, line);
      for (ObjCorner& corner : corners_)
        corner = {corner.position, lacksUvs ? 0 : corner.uv, lacksNormals ? 0 : corner.normal};
    }
    const auto placed = [&](const ObjCorner& corner) {
      return isFinite(obj_.positions[corner.position - 1]);
    };
    if (!std::ranges::all_of(corners_, placed)) return;  // The vertex has been reported.
    vertices_.clear();
    for (const ObjCorner& corner : corners_) vertices_.push_back(maker.vertexOf(corner, mesh));
    if (hasFaces(mesh.topology)) return triangulatePolygon(vertices_, mesh.positions, mesh.indices);
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
      // An inner vertex of a polyline ends one line and starts the next.
      const bool inner = mesh.topology == Topology::Lines && i > 0 && i + 1 < vertices_.size();
      mesh.indices.insert(mesh.indices.end(), inner ? 2 : 1, vertices_[i]);
    }
  }

  bool isPast(std::uint32_t ObjCorner::*number, std::size_t count) const {
    return std::ranges::any_of(corners_, [&](const ObjCorner& corner) { return corner.*number > count; });
  }

  const SharedMaterial& materialOf(const std::string& name) {
    SharedMaterial& material = materials_[name];
    if (!material) material = plainMaterial(name, !obj_.colors.empty());
    return material;
  }

  const ObjFile& obj_;
  std::map<std::string, SharedMaterial> materials_;
  Faults& faults_;
  std::map<Topology, VertexMaker> makers_;
  std::size_t nextElement_ = 0;
  std::deque<ObjCorner>::const_iterator nextCorner_;
  std::vector<ObjCorner> corners_;
  std::vector<std::uint32_t> vertices_;
};

}  // namespace

void readObj(const std::filesystem::path& path, const ReadSink& sink, Faults& faults) {
  ObjFile obj = parseObj(path, sink.keepDigits, faults);
  sink.storedVertices(obj.positions.size());
  if (obj.elements.empty() && faults.lines().empty()) {
    if (obj.positions.empty()) throw Unreadable("the file holds no vertices");
    if (!obj.uvs.empty()) throw Unreadable("the file holds UVs but no faces, so it seems truncated");
    // Point clouds are written as vertices alone.
    const bool normals = obj.normals.size() == obj.positions.size();
    for (std::uint32_t number = 1; number <= obj.positions.size(); ++number)
      obj.corners.push_back({.position = number, .normal = normals ? number : 0});
    obj.elements.assign(obj.positions.size(), {.corners = 1});
    obj.objects = {{"", {{"", Topology::Points, obj.positions.size()}}}};
  }
  ObjAssembler assembler(obj, readMaterialLibraries(path.parent_path(), obj.libraries, sink), faults);
  for (const ObjObject& object : obj.objects) assembler.assemble(object).handOver(sink);
}

}  // namespace meshkiln
