#include "simplify/refine.hpp"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <vector>

namespace meshkiln::adaptive {
namespace {

/// Names a face for as long as its corners stay the same.
struct FaceVersion {
  std::uint32_t face;
  std::uint32_t version;
};

/// A sample that is too far from its face, and so a candidate for a new vertex.
struct Candidate {
  FaceVersion seen;
  Point point;
  float error;

  bool operator<(const Candidate& other) const {
    return std::tie(error, seen.face, seen.version) <
           std::tie(other.error, other.seen.face, other.seen.version);
  }
};

/// Greedy insertion (Garland and Heckbert, 1995).
class Refiner {
 public:
  Refiner(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric)
      : mesh_(mesh), errors_(errors), metric_(metric) {
    for (std::uint32_t face = 0; face < mesh.faceCount(); ++face) {
      if (!mesh.faces[face].removed()) unmeasured_.push_back({face, mesh.faces[face].version});
    }
  }

  /// Works in rounds, with no priority queue: after decimation, worst-first gives no fewer triangles.
  void meetErrorBound() {
    while (!unmeasured_.empty()) {
      for (const Candidate& candidate : findCandidates()) {
        if (isCurrent(candidate.seen))
          insert(candidate.seen.face, awayFromSides(candidate.seen.face, candidate.point));
      }
    }
  }

  void insertWorst(std::uint64_t count) {
    std::priority_queue<Candidate> queue;
    while (true) {
      for (const Candidate& candidate : findCandidates()) queue.push(candidate);
      while (!queue.empty() && !isCurrent(queue.top().seen)) queue.pop();
      if (queue.empty() || count-- == 0) return;
      insert(queue.top().seen.face, queue.top().point);
    }
  }

  /// Returns whether it inserted any vertex.
  bool splitSlivers() {
    for (std::uint32_t face = 0; face < mesh_.faceCount(); ++face) {
      if (!mesh_.faces[face].removed()) splitSliver(face);
    }
    return !unmeasured_.empty();
  }

 private:
  bool isCurrent(FaceVersion seen) const { return mesh_.faces[seen.face].version == seen.version; }

  /// Measures the faces that changed since the last call.
  const std::vector<Candidate>& findCandidates() {
    candidates_.clear();
    for (const FaceVersion seen : unmeasured_) {
      if (!isCurrent(seen)) continue;
      const std::uint32_t face = seen.face;
      const Fit fit = errors_.fit(mesh_.corner(face, 0), mesh_.corner(face, 1), mesh_.corner(face, 2));
      mesh_.faces[face].error = fit.error;
      if (!fit.within) candidates_.push_back({seen, fit.worst, fit.error});
    }
    unmeasured_.clear();
    return candidates_;
  }

  void insert(std::uint32_t face, Point point) {
    mesh_.insert(face, errors_.vertexAt(point), metric_);
    for (const std::uint32_t changed : mesh_.changed) {
      unmeasured_.push_back({changed, mesh_.faces[changed].version});
    }
  }

  /// Whether a vertex would make a sliver along a border or rim, where no other vertex could remove it.
  bool encroaches(HalfEdge edge, Point point) const {
    if (mesh_.twin(edge) != kNone) return false;
    const Point from = mesh_.start(edge), to = mesh_.start(next(edge));
    return !metric_.isWellShaped(from, to, point) &&
           metric_.squaredLength(to - from) >
               std::min(metric_.squaredLength(point - from), metric_.squaredLength(point - to));
  }

  /// A sample that encroaches on a border or rim is first tried farther in, which often brings it within the
  /// bound too.
  Point awayFromSides(std::uint32_t face, Point point) const {
    constexpr int kSteps = 8;
    for (HalfEdge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      if (!encroaches(edge, point)) continue;
      const Point a = mesh_.start(edge), b = mesh_.start(next(edge)), c = mesh_.start(previous(edge));
      for (int step = 1; step < kSteps; ++step) {
        const Point moved{point.x + (c.x - point.x) * step / kSteps,
                          point.y + (c.y - point.y) * step / kSteps};
        if (metric_.isWellShaped(a, b, moved) && twiceArea(b, c, moved) > 0 && twiceArea(c, a, moved) > 0)
          return moved;
      }
    }
    return point;
  }

  /// Whether a new vertex in a face would keep its distance from the corners, and from borders and rims.
  bool hasRoom(std::uint32_t face, Point point, std::int64_t squaredDistance) const {
    for (HalfEdge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      if (metric_.squaredLength(point - mesh_.start(edge)) < squaredDistance || encroaches(edge, point))
        return false;
    }
    return true;
  }

  /// Inserts the centre of a sliver's circle (Ruppert, 1995), or a point on the way there. It must be twice
  /// as far from other vertices as the sliver is narrow, so that any slivers it leaves are wider, and the
  /// splitting ends.
  void splitSliver(std::uint32_t face) {
    constexpr std::uint32_t kLongestWalk = 1024;
    const Point a = mesh_.corner(face, 0), b = mesh_.corner(face, 1), c = mesh_.corner(face, 2);
    if (metric_.isWellShaped(a, b, c)) return;
    const std::int64_t narrowest =
        std::min({metric_.squaredLength(b - a), metric_.squaredLength(c - b), metric_.squaredLength(a - c)});
    const glm::dvec2 centroid = glm::dvec2(a.x + b.x + c.x, a.y + b.y + c.y) / 3.0;
    glm::dvec2 way = metric_.circumcenter(a, b, c) - centroid;
    for (int tries = 0; tries < 3 && std::abs(way.x) + std::abs(way.y) > 0.5; way /= 2.0) {
      const glm::dvec2 at = centroid + way + 0.5;
      if (at.x < 1 || at.y < 1 || at.x >= errors_.last().x || at.y >= errors_.last().y) continue;
      const Point point{static_cast<int>(at.x), static_cast<int>(at.y)};
      const std::uint32_t holder = mesh_.locate(face, point, kLongestWalk);
      if (holder != kNone && hasRoom(holder, point, 4 * narrowest)) return insert(holder, point);
      ++tries;
    }
  }

  HalfEdgeMesh& mesh_;
  const HeightError& errors_;
  const Metric& metric_;
  std::vector<FaceVersion> unmeasured_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void refine(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric) {
  Refiner refiner(mesh, errors, metric);
  do {
    refiner.meetErrorBound();
  } while (refiner.splitSlivers());
}

void insertWorst(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric, std::uint64_t count) {
  Refiner(mesh, errors, metric).insertWorst(count);
}

}  // namespace meshkiln::adaptive
