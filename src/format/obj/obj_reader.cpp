#include "format/obj/obj_reader.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <deque>
#include <glm/common.hpp>
#include <sstream>
#include <utility>

#include "format/obj/mtl_reader.hpp"
#include "format/obj/obj_check.hpp"
#include "format/read_parts.hpp"
#include "format/read_polygon.hpp"

namespace meshkiln {
namespace {

/// Numbers from 1, with 0 for none.
struct Corner {
  std::uint32_t position = 0;
  std::uint32_t uv = 0;
  std::uint32_t normal = 0;
  bool operator==(const Corner&) const = default;
};

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

/// The whole file, because a face may use any vertex in it.
struct ObjData {
  glm::dvec3 offset{0};
  std::vector<glm::vec3> positions;
  std::vector<glm::vec3> normals;
  std::vector<glm::vec2> uvs;
  std::deque<Corner> corners;  // The largest list: a deque grows without a copy.
  ObjOutline outline;
};

/// A negative index counts back from the last value so far.
std::uint32_t absolute(int index, std::size_t soFar) {
  if (index >= 0) return index;
  const std::int64_t number = static_cast<std::int64_t>(soFar) + 1 + index;
  return number > 0 ? static_cast<std::uint32_t>(number) : kNone;
}

template <typename Vector>
Vector finiteOrZero(const Vector& value) {
  return isFinite(value) ? value : Vector(0);
}

tinyobj::callback_t callbacks() {
  tinyobj::callback_t callback;
  callback.vertex_cb = [](void* data, float x, float y, float z, float /*weight*/) {
    static_cast<ObjData*>(data)->positions.emplace_back(x, y, z);
  };
  callback.normal_cb = [](void* data, float x, float y, float z) {
    static_cast<ObjData*>(data)->normals.push_back(finiteOrZero(glm::vec3(x, y, z)));
  };
  callback.texcoord_cb = [](void* data, float u, float v, float /*depth*/) {
    static_cast<ObjData*>(data)->uvs.push_back(finiteOrZero(glm::vec2(u, 1 - v)));
  };
  callback.index_cb = [](void* data, tinyobj::index_t* indices, int count) {
    ObjData& obj = *static_cast<ObjData*>(data);
    for (const tinyobj::index_t& index : std::span(indices, count)) {
      obj.corners.push_back({absolute(index.vertex_index, obj.positions.size()),
                             absolute(index.texcoord_index, obj.uvs.size()),
                             absolute(index.normal_index, obj.normals.size())});
    }
  };
  return callback;
}

ObjData parse(const std::filesystem::path& path, bool keepDigits, Faults& faults) {
  ObjData obj;
  obj.outline = checkObj(path, faults, [&](const std::string& lines) {
    std::istringstream stream(lines);
    tinyobj::LoadObjWithCallback(stream, callbacks(), &obj);
  });
  const std::vector<glm::dvec3> exact = std::exchange(obj.outline.positions, {});
  if (keepDigits) obj.offset = roundFromNearby(exact, obj.positions);
  makeLinear(obj.outline.colors);
  return obj;
}

/// Makes the vertices of one mesh at a time: one for each distinct corner.
class VertexMaker {
 public:
  explicit VertexMaker(const ObjData& obj) : obj_(obj) {}

  std::uint32_t vertexOf(const Corner& corner, Mesh& mesh) {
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

  /// Gives `mesh` whole attributes, and starts afresh.
  void finish(Mesh& mesh) {
    if (!mesh.normals.empty()) mesh.normals.resize(mesh.positions.size());
    if (!mesh.uvs.empty()) mesh.uvs.resize(mesh.positions.size());
    if (!mesh.colors.empty()) mesh.colors.resize(mesh.positions.size(), glm::vec3(1));
    for (const Made& made : made_) newest_[made.corner.position] = kNone;
    made_.clear();
  }

 private:
  void append(const Corner& corner, Mesh& mesh) const {
    const auto copy = [&](auto& to, const auto& from, std::uint32_t number, float absent) {
      if (number == 0 || number > from.size()) return;
      to.resize(mesh.positions.size(), std::decay_t<decltype(to[0])>(absent));
      to.back() = from[number - 1];
    };
    mesh.positions.push_back(obj_.positions[corner.position - 1]);
    copy(mesh.normals, obj_.normals, corner.normal, 0);
    copy(mesh.uvs, obj_.uvs, corner.uv, 0);
    copy(mesh.colors, obj_.outline.colors, corner.position, 1);
  }

  struct Made {
    Corner corner;
    std::uint32_t older = kNone;  // The vertex made before this one at the same position.
  };
  static constexpr int kMaxTries = 16;  // The tip of a cone can have any number of normals.

  const ObjData& obj_;
  std::vector<std::uint32_t> newest_;  // For each position.
  std::vector<Made> made_;
};

/// Turns the file's elements, in order, into meshes.
class Assembler {
 public:
  Assembler(const ObjData& obj, std::map<std::string, SharedMaterial> materials, Faults& faults)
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
    const ObjElement element = obj_.outline.elements[nextElement_++];
    corners_.assign(nextCorner_, nextCorner_ + element.corners);
    nextCorner_ += element.corners;
    if (!std::ranges::all_of(corners_, [&](const Corner& corner) { return inRange(corner); })) {
      return faults_.add(kIndexOutOfRange, [&] { return fmt::format("line {}", element.line); });
    }
    const auto placed = [&](const Corner& corner) { return isFinite(obj_.positions[corner.position - 1]); };
    if (!std::ranges::all_of(corners_, placed)) return;  // The vertex has been reported.
    vertices_.clear();
    for (const Corner& corner : corners_) vertices_.push_back(maker.vertexOf(corner, mesh));
    if (hasFaces(mesh.topology)) return triangulatePolygon(vertices_, mesh.positions, mesh.indices);
    for (std::size_t i = 0; i < vertices_.size(); ++i) {
      // An inner vertex of a polyline ends one line and starts the next.
      const bool inner = mesh.topology == Topology::Lines && i > 0 && i + 1 < vertices_.size();
      mesh.indices.insert(mesh.indices.end(), inner ? 2 : 1, vertices_[i]);
    }
  }

  bool inRange(const Corner& corner) const {
    return corner.position > 0 && corner.position <= obj_.positions.size() && corner.uv <= obj_.uvs.size() &&
           corner.normal <= obj_.normals.size();
  }

  const SharedMaterial& materialOf(const std::string& name) {
    SharedMaterial& material = materials_[name];
    if (!material) material = plainMaterial(name, !obj_.outline.colors.empty());
    return material;
  }

  const ObjData& obj_;
  std::map<std::string, SharedMaterial> materials_;
  Faults& faults_;
  std::map<Topology, VertexMaker> makers_;
  std::size_t nextElement_ = 0;
  std::deque<Corner>::const_iterator nextCorner_;
  std::vector<Corner> corners_;
  std::vector<std::uint32_t> vertices_;
};

/// Point clouds are written as vertices alone.
void makeEveryVertexAPoint(ObjData& obj) {
  const bool normals = obj.normals.size() == obj.positions.size();
  for (std::uint32_t number = 1; number <= obj.positions.size(); ++number) {
    obj.corners.push_back({.position = number, .normal = normals ? number : 0});
  }
  obj.outline.elements.assign(obj.positions.size(), {.corners = 1});
  obj.outline.objects = {{"", {{"", Topology::Points, obj.positions.size()}}}};
}

}  // namespace

void readObj(const std::filesystem::path& path, const ReadSink& sink, Faults& faults) {
  ObjData obj = parse(path, sink.keepDigits, faults);
  sink.storedVertices(obj.positions.size());
  if (obj.outline.elements.empty() && faults.lines().empty()) {
    if (obj.positions.empty()) throw Unreadable("the file holds no vertices");
    if (!obj.uvs.empty()) throw Unreadable("the file holds UVs but no faces, so it seems truncated");
    makeEveryVertexAPoint(obj);
  }
  Assembler assembler(obj, readMaterialLibraries(path.parent_path(), obj.outline.libraries, sink), faults);
  for (const ObjObject& object : obj.outline.objects) assembler.assemble(object).handOver(sink);
}

}  // namespace meshkiln
