#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>

#include "format/formats.hpp"

namespace meshkiln {

/// Stored in 16 bits each; all are below 65535.
struct ShortIndices {
  std::span<const std::uint32_t> values;
  std::optional<IndexPattern> pattern{};  // Set if these are all the indices of a mesh with that pattern.
};

/// Stored as four normalised 16-bit channels: eight linear bits band, and three channels break alignment.
struct ShortColors {
  std::span<const glm::vec3> values;
};

/// Stored as four bytes each, for meshopt's octahedral filter to turn back into signed x, y and z.
struct OctahedralNormals {
  std::span<const glm::vec3> values;
};

/// The content of one buffer view. It points into a mesh; plain bytes are stored as they are.
using BufferBlock = std::variant<std::string_view, ShortIndices, ShortColors, OctahedralNormals>;

using ByteSink = std::function<void(std::string_view)>;

constexpr std::uint64_t paddedToFour(std::uint64_t bytes) {
  return (bytes + 3) / 4 * 4;
}

/// Without padding.
std::uint64_t storedBytes(const BufferBlock& block);

/// Hands the blocks to `sink` in pieces, each block padded with zeros to a multiple of four bytes.
void writeBlocks(std::span<const BufferBlock> blocks, const ByteSink& sink);

/// A buffer with this content cannot be smaller.
std::uint64_t leastBufferBytes(const Content& content);

}  // namespace meshkiln
