#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

// The bytes of a buffer view under EXT_meshopt_compression.

namespace meshkiln {

inline constexpr std::string_view kMeshoptExtension = "EXT_meshopt_compression";

/// Sixteen bytes that repeat those of the vertices before them take two bits. Nothing shrinks more.
inline constexpr std::uint64_t kBestMeshoptRatio = 64;

/// Mode ATTRIBUTES. `stride` is a multiple of four.
std::string encodeVertices(std::string_view bytes, std::size_t stride);

/// Mode TRIANGLES. A triangle keeps its place and winding, but may start at another corner.
std::string encodeTriangles(std::span<const std::uint32_t> indices);

/// Mode INDICES.
std::string encodeIndices(std::span<const std::uint32_t> indices);

/// As a file gives it, and so not to be trusted.
struct MeshoptLayout {
  std::uint64_t count = 0;
  std::uint64_t stride = 0;
  std::string mode;
  std::string filter;
};

/// Nothing if the bytes are corrupt or the extension does not allow the layout.
std::optional<std::string> decodeMeshopt(std::string_view bytes, const MeshoptLayout& layout);

}  // namespace meshkiln
