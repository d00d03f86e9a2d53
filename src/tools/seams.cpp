#include "tools/seams.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <limits>
#include <optional>
#include <span>

namespace meshkiln {
namespace {

struct SeamRules {
  double tolerance = 0;
  double radius = 0;
  bool partial = false;  // A vertex or edge may be on one side only.
  bool normals = true;
};

struct Flaw {
  std::string_view what;
  glm::dvec3 where;
};

SeamRules rulesFor(const ChunkBorders& one, const ChunkBorders& other, bool partial, bool normals) {
  return {std::max(one.tolerance, other.tolerance), std::min(one.radius, other.radius), partial, normals};
}

/// The vertices of the sample at `place` along the side. A solid has one on top and one on its floor.
std::span<const BorderVertex> verticesAt(const BorderSide& side, double place, double radius) {
  const auto along = [&](const BorderVertex& vertex) { return vertex.position[side.along]; };
  return {std::ranges::lower_bound(side.vertices, place - radius, {}, along),
          std::ranges::upper_bound(side.vertices, place + radius, {}, along)};
}

/// Whether an edge runs from before `from` to beyond `to`.
bool hasEdgeOver(const BorderSide& side, double from, double to) {
  const auto after = std::ranges::upper_bound(side.edges, from, {}, &std::pair<double, double>::first);
  return after != side.edges.begin() && std::prev(after)->second >= to;
}

bool samePosition(const glm::dvec3& one, const glm::dvec3& other, double tolerance) {
  if (tolerance == 0) return one == other;
  const glm::dvec3 allowed = tolerance + glm::abs(one) * double{std::numeric_limits<float>::epsilon()};
  return glm::all(glm::lessThanEqual(glm::abs(one - other), allowed));
}

/// The reader normalises the normals of a translated node only, so those of two nodes may differ in length.
bool sameNormal(const glm::vec3& one, const glm::vec3& other, bool exactly) {
  constexpr float kRounding = 1e-6F;
  return one == other || (!exactly && glm::distance(glm::normalize(one), glm::normalize(other)) <= kRounding);
}

/// Empty if the other side has the vertex too.
std::string_view flawAt(const BorderVertex& vertex, const BorderSide& other, const SeamRules& rules) {
  const double place = vertex.position[other.along];
  const std::span<const BorderVertex> matches = verticesAt(other, place, rules.radius);
  if (matches.empty()) {
    if (hasEdgeOver(other, place, place)) return "a T-junction";
    return rules.partial ? "" : "a crack";
  }
  bool placed = false;
  for (const BorderVertex& match : matches) {
    if (!samePosition(vertex.position, match.position, rules.tolerance)) continue;
    if (!rules.normals || vertex.normal == glm::vec3(0) ||
        sameNormal(vertex.normal, match.normal, rules.tolerance == 0))
      return "";
    placed = true;
  }
  return placed ? "unequal normals" : "a crack";
}

/// The first thing that `one` has and `other` lacks.
std::optional<Flaw> firstFlaw(const BorderSide& one, const BorderSide& other, const SeamRules& rules) {
  for (const BorderVertex& vertex : one.vertices) {
    const std::string_view what = flawAt(vertex, other, rules);
    if (!what.empty()) return Flaw{what, vertex.position};
  }
  if (rules.partial) return std::nullopt;
  for (const auto& [start, end] : one.edges) {
    const double middle = (start + end) / 2;
    if (!hasEdgeOver(other, middle, middle))
      return Flaw{"a crack", verticesAt(one, start, rules.radius).front().position};
  }
  return std::nullopt;
}

std::optional<Flaw> flawBetween(const BorderSide& one, const BorderSide& other, const SeamRules& rules) {
  const std::optional<Flaw> flaw = firstFlaw(one, other, rules);
  return flaw ? flaw : firstFlaw(other, one, rules);
}

void recordSeam(const std::optional<Flaw>& flaw, const ChunkBorders& one, const ChunkBorders& other, bool zUp,
                Verification& result) {
  ++result.seams;
  if (!flaw) return;
  const glm::dvec3& p = flaw->where;
  const glm::vec3 where = zUp ? glm::dvec3(p.x, 0 - p.z, p.y) : p;
  result.faults.push_back(fmt::format("{} and {}: {} in their {}seam at ({}, {}, {}); build the folder again",
                                      one.file, other.file, flaw->what, one.collider ? "colliders' " : "",
                                      where.x, where.y, where.z));
}

/// Whether two sides of different faces lie on the same edge of a cube.
bool onOneEdge(const BorderSide& one, const BorderSide& other, double radius) {
  const auto reaches = [&](const BorderSide& side, const BorderSide& face) {
    return std::abs(side.farthest - side.outward * face.vertices.front().position[side.across]) <= radius;
  };
  return one.along == other.along && one.across != other.across && reaches(one, other) && reaches(other, one);
}

bool overlap(const BorderSide& one, const BorderSide& other, double radius) {
  const auto start = [](const BorderSide& side) { return side.vertices.front().position[side.along]; };
  const auto end = [](const BorderSide& side) { return side.vertices.back().position[side.along]; };
  return std::min(end(one), end(other)) - std::max(start(one), start(other)) > radius;
}

}  // namespace

void SeamChecker::add(const ChunkPlace& chunk, ChunkBorders borders) {
  const std::int64_t row = chunk.place.y, column = chunk.place.x;
  if (chunk.face != std::exchange(face_, chunk.face)) recent_.clear();
  if (!recent_.empty() && RowAndColumn(row, column) < recent_.rbegin()->first) {
    result_.faults.push_back(fmt::format(
        "{}: listed out of order, so its seams cannot be checked; build the folder again", borders.file));
    return;
  }
  recent_.erase(recent_.begin(), recent_.lower_bound({row - 1, column}));
  compareWith({row - 1, column}, ChunkBorders::Bottom, borders, ChunkBorders::Top);
  compareWith({row, column - 1}, ChunkBorders::Right, borders, ChunkBorders::Left);
  if (!chunk.face.empty()) keepRims(chunk, borders);
  borders.sides[ChunkBorders::Left] = borders.sides[ChunkBorders::Top] = {};
  recent_[{row, column}].push_back(std::move(borders));
}

void SeamChecker::compareWith(RowAndColumn neighbour, ChunkBorders::Side itsSide, const ChunkBorders& borders,
                              ChunkBorders::Side ownSide) {
  const auto found = recent_.find(neighbour);
  if (found == recent_.end()) return;
  for (const ChunkBorders& level : found->second) {
    if (level.collider != borders.collider) continue;
    const SeamRules rules = rulesFor(level, borders, settings_.holes, true);
    const BorderSide &one = level.sides[itsSide], &other = borders.sides[ownSide];
    const double gap = -(one.farthest + other.farthest);
    if (settings_.holes && gap > rules.radius) continue;  // A hole runs the whole way between them.
    std::optional<Flaw> flaw = flawBetween(one, other, rules);
    if (!flaw && gap < -rules.radius) flaw = {"an overlap", one.vertices.front().position};
    recordSeam(flaw, level, borders, settings_.zUp, result_);
  }
}

void SeamChecker::keepRims(const ChunkPlace& chunk, const ChunkBorders& borders) {
  const std::int64_t row = chunk.place.y, column = chunk.place.x;
  const std::array<std::int64_t, 4> outward{-column, column, -row, row};
  for (int side = 0; side < 4; ++side) {
    Rim& rim = rims_[{chunk.face, side}];
    if (outward[side] > rim.outward) rim = {outward[side], {}};
    if (outward[side] < rim.outward) continue;
    rim.chunks.push_back({borders.file, borders.collider, borders.tolerance, borders.radius, {}});
    rim.chunks.back().sides[side] = borders.sides[side];
  }
}

/// Two faces may be cut into chunks from opposite ends, so chunks overlap only in part. Normals differ.
void SeamChecker::compareRims(const Rim& one, int oneSide, const Rim& other, int otherSide) {
  for (const ChunkBorders& first : one.chunks) {
    for (const ChunkBorders& second : other.chunks) {
      const SeamRules rules = rulesFor(first, second, true, false);
      const BorderSide &here = first.sides[oneSide], &there = second.sides[otherSide];
      if (first.collider == second.collider && onOneEdge(here, there, rules.radius) &&
          overlap(here, there, rules.radius))
        recordSeam(flawBetween(here, there, rules), first, second, settings_.zUp, result_);
    }
  }
}

void SeamChecker::finish() {
  for (const auto& [oneName, one] : rims_) {
    for (const auto& [otherName, other] : rims_) {
      if (oneName.first < otherName.first) compareRims(one, oneName.second, other, otherName.second);
    }
  }
}

}  // namespace meshkiln
