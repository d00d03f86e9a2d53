#include "format/vertex_cache.hpp"

#include <meshoptimizer.h>

namespace meshkiln {

void orderForVertexCache(std::span<std::uint32_t> triangleIndices, std::size_t vertexCount) {
  constexpr unsigned kCacheSize = 16;
  meshopt_optimizeVertexCacheFifo(triangleIndices.data(), triangleIndices.data(), triangleIndices.size(),
                                  vertexCount, kCacheSize);
}

}  // namespace meshkiln
