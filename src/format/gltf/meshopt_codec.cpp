#include "format/gltf/meshopt_codec.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <stdexcept>

namespace meshkiln {
namespace {

/// `encode` fills a buffer of `maxBytes` and returns how much of it was needed.
template <typename Encode>
std::string encoded(std::size_t maxBytes, Encode encode) {
  // The library's defaults are not the versions that the extension specifies.
  static std::once_flag versionsChosen;
  std::call_once(versionsChosen, [] {
    meshopt_encodeVertexVersion(0);
    meshopt_encodeIndexVersion(1);
  });
  using Bytes = unsigned char[];  // NOLINT(modernize-avoid-c-arrays): most of it is never touched.
  const auto room = std::make_unique_for_overwrite<Bytes>(maxBytes);
  const std::size_t size = encode(room.get(), maxBytes);
  if (size == 0) throw std::logic_error("meshoptimizer needs more room than it asked for");
  return {reinterpret_cast<const char*>(room.get()), size};
}

std::size_t vertexCountOf(std::span<const std::uint32_t> indices) {
  return std::size_t{std::ranges::max(indices)} + 1;
}

/// The library only asserts these rules.
bool isAllowed(const MeshoptLayout& layout) {
  const auto& [count, stride, mode, filter] = layout;
  if (mode == "TRIANGLES" || mode == "INDICES")
    return (stride == 2 || stride == 4) && filter == "NONE" && (mode == "INDICES" || count % 3 == 0);
  if (mode != "ATTRIBUTES" || stride == 0 || stride > 256 || stride % 4 != 0) return false;
  if (filter == "OCTAHEDRAL") return stride <= 8;
  if (filter == "QUATERNION") return stride == 8;
  return filter == "NONE" || filter == "EXPONENTIAL";
}

}  // namespace

std::string encodeVertices(std::string_view bytes, std::size_t stride) {
  const std::size_t count = bytes.size() / stride;
  return encoded(meshopt_encodeVertexBufferBound(count, stride), [&](unsigned char* room, std::size_t size) {
    return meshopt_encodeVertexBuffer(room, size, bytes.data(), count, stride);
  });
}

std::string encodeTriangles(std::span<const std::uint32_t> indices) {
  const std::size_t bound = meshopt_encodeIndexBufferBound(indices.size(), vertexCountOf(indices));
  return encoded(bound, [&](unsigned char* room, std::size_t size) {
    return meshopt_encodeIndexBuffer(room, size, indices.data(), indices.size());
  });
}

std::string encodeIndices(std::span<const std::uint32_t> indices) {
  const std::size_t bound = meshopt_encodeIndexSequenceBound(indices.size(), vertexCountOf(indices));
  return encoded(bound, [&](unsigned char* room, std::size_t size) {
    return meshopt_encodeIndexSequence(room, size, indices.data(), indices.size());
  });
}

std::optional<std::string> decodeMeshopt(std::string_view bytes, const MeshoptLayout& layout) {
  const auto& [count, stride, mode, filter] = layout;
  if (!isAllowed(layout) || count > bytes.size() * kBestMeshoptRatio / stride) return std::nullopt;
  auto* decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  std::string values(count * stride, '\0');
  const auto* const source = reinterpret_cast<const unsigned char*>(bytes.data());
  if (decode(values.data(), count, stride, source, bytes.size()) != 0) return std::nullopt;
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(values.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(values.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(values.data(), count, stride);
  return values;
}

}  // namespace meshkiln
