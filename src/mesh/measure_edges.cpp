#include "mesh/measure_edges.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace meshkiln {
namespace {

std::uint64_t hashOf(const glm::vec3& position) {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    // Adding zero turns -0 into 0.
    hash = (hash ^ (hash >> 29) ^ std::bit_cast<std::uint32_t>(position[axis] + 0.0F)) * 0x9E3779B97F4A7C15;
  }
  return hash;
}

/// For each vertex, the first one with its position.
std::vector<std::uint32_t> weld(std::span<const glm::vec3> positions) {
  constexpr std::uint32_t kFree = std::numeric_limits<std::uint32_t>::max();
  std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size() + 2), kFree);
  const int shift = 64 - std::countr_zero(table.size());
  std::vector<std::uint32_t> welded(positions.size());
  for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    std::size_t slot = hashOf(positions[vertex]) >> shift;
    while (table[slot] != kFree && positions[table[slot]] != positions[vertex])
      slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == kFree) table[slot] = vertex;
    welded[vertex] = table[slot];
  }
  return welded;
}

/// The edge from one corner of a triangle to the next, filed under the lower of its welded vertices.
struct Side {
  std::uint32_t higher = 0;
  std::uint32_t corner = 0;
};

template <typename Visit>
void forEachSide(const Mesh& mesh, std::span<const std::uint32_t> welded, const Visit& visit) {
  for (std::uint32_t corner = 0; corner < mesh.indices.size(); corner += 3) {
    const std::uint32_t a = welded[mesh.indices[corner]];
    const std::uint32_t b = welded[mesh.indices[corner + 1]];
    const std::uint32_t c = welded[mesh.indices[corner + 2]];
    if (a == b || b == c || c == a) continue;
    visit(std::min(a, b), Side{std::max(a, b), corner});
    visit(std::min(b, c), Side{std::max(b, c), corner + 1});
    visit(std::min(c, a), Side{std::max(c, a), corner + 2});
  }
}

}  // namespace

void forEachEdge(const Mesh& mesh, const std::function<void(std::span<const EdgeUse>)>& visit) {
  const std::vector<std::uint32_t> welded = weld(mesh.positions);
  // A counting sort by the lower vertex leaves only a handful of sides to compare with each other.
  std::vector<std::uint32_t> ends(welded.size() + 1);
  forEachSide(mesh, welded, [&](std::uint32_t lower, Side) { ++ends[lower + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<Side> sides(ends.back());
  forEachSide(mesh, welded, [&](std::uint32_t lower, Side side) { sides[ends[lower]++] = side; });

  std::vector<EdgeUse> uses;
  auto side = sides.begin();
  for (std::uint32_t lower = 0; lower < welded.size(); ++lower) {
    const auto end = sides.begin() + ends[lower];
    std::sort(side, end,
              [](Side a, Side b) { return std::pair(a.higher, a.corner) < std::pair(b.higher, b.corner); });
    for (; side != end; ++side) {
      const std::uint32_t from = mesh.indices[side->corner];
      const std::uint32_t to = mesh.indices[side->corner % 3 == 2 ? side->corner - 2 : side->corner + 1];
      uses.push_back({side->corner / 3, from, to, welded[from] == lower});
      if (side + 1 != end && side[1].higher == side->higher) continue;
      visit(uses);
      uses.clear();
    }
  }
}

}  // namespace meshkiln
