#include "simplify/refine.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <vector>

namespace meshkiln::adaptive {
namespace {

/// A face as it was at one time.
struct Stamp {
  std::uint32_t face;
  std::uint32_t version;
};

/// A sample that is too far from a face.
struct Flaw {
  Stamp stamp;
  Point point;
  float error;

  bool operator<(const Flaw& other) const {
    return std::tie(error, stamp.face, stamp.version) <
           std::tie(other.error, other.stamp.face, other.stamp.version);
  }
};

/// Greedy insertion (Garland and Heckbert, 1995).
class Refiner {
 public:
  Refiner(Network& network, const Gauge& gauge, const Metric& metric)
      : network_(network), gauge_(gauge), metric_(metric) {
    for (std::uint32_t face = 0; face < network.faceCount(); ++face) {
      if (!network.faces[face].removed()) unmeasured_.push_back({face, network.faces[face].version});
    }
  }

  /// Works in rounds, with no queue: taking the very worst sample first gains nothing that outlasts thinning.
  void mendFlaws() {
    while (!unmeasured_.empty()) {
      for (const Flaw& flaw : findFlaws()) {
        if (isCurrent(flaw.stamp)) insert(flaw.stamp.face, awayFromSides(flaw.stamp.face, flaw.point));
      }
    }
  }

  void insertWorst(std::uint64_t count) {
    std::priority_queue<Flaw> queue;
    while (true) {
      for (const Flaw& flaw : findFlaws()) queue.push(flaw);
      while (!queue.empty() && !isCurrent(queue.top().stamp)) queue.pop();
      if (queue.empty() || count-- == 0) return;
      insert(queue.top().stamp.face, queue.top().point);
    }
  }

  /// Returns whether it inserted any vertex.
  bool mendSlivers() {
    for (std::uint32_t face = 0; face < network_.faceCount(); ++face) {
      if (!network_.faces[face].removed()) mendSliver(face);
    }
    return !unmeasured_.empty();
  }

 private:
  bool isCurrent(Stamp stamp) const { return network_.faces[stamp.face].version == stamp.version; }

  /// Measures the faces that changed since the last call.
  const std::vector<Flaw>& findFlaws() {
    flaws_.clear();
    for (const Stamp stamp : unmeasured_) {
      if (!isCurrent(stamp)) continue;
      const std::uint32_t face = stamp.face;
      const Fit fit =
          gauge_.fit(network_.corner(face, 0), network_.corner(face, 1), network_.corner(face, 2));
      network_.faces[face].error = fit.error;
      if (!fit.within) flaws_.push_back({stamp, fit.worst, fit.error});
    }
    unmeasured_.clear();
    return flaws_;
  }

  void insert(std::uint32_t face, Point point) {
    network_.insert(face, gauge_.vertexAt(point), metric_);
    for (const std::uint32_t changed : network_.changed) {
      unmeasured_.push_back({changed, network_.faces[changed].version});
    }
  }

  /// Whether a vertex would make a sliver along a border or rim, where no other vertex could mend it.
  bool crowds(Edge edge, Point point) const {
    if (network_.twin(edge) != kNone) return false;
    const Point from = network_.start(edge), to = network_.start(next(edge));
    return !metric_.isWellShaped(from, to, point) &&
           metric_.squaredLength(to - from) >
               std::min(metric_.squaredLength(point - from), metric_.squaredLength(point - to));
  }

  /// A sample that crowds a side is first tried farther in, which often brings it within the bound too.
  Point awayFromSides(std::uint32_t face, Point point) const {
    constexpr int kSteps = 8;
    for (Edge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      if (!crowds(edge, point)) continue;
      const Point a = network_.start(edge), b = network_.start(next(edge)),
                  c = network_.start(previous(edge));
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
    for (Edge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      if (metric_.squaredLength(point - network_.start(edge)) < squaredDistance || crowds(edge, point))
        return false;
    }
    return true;
  }

  /// Inserts the centre of a sliver's circle (Ruppert, 1995), or a point on the way there. It must be twice
  /// as far from other vertices as the sliver is narrow, so that any slivers it leaves are wider, and mending
  /// ends.
  void mendSliver(std::uint32_t face) {
    constexpr std::uint32_t kLongestWalk = 1024;
    const Point a = network_.corner(face, 0), b = network_.corner(face, 1), c = network_.corner(face, 2);
    if (metric_.isWellShaped(a, b, c)) return;
    const std::int64_t narrowest =
        std::min({metric_.squaredLength(b - a), metric_.squaredLength(c - b), metric_.squaredLength(a - c)});
    const glm::dvec2 centroid = glm::dvec2(a.x + b.x + c.x, a.y + b.y + c.y) / 3.0;
    glm::dvec2 way = metric_.circumcenter(a, b, c) - centroid;
    for (int tries = 0; tries < 3 && std::abs(way.x) + std::abs(way.y) > 0.5; way /= 2.0) {
      const glm::dvec2 at = centroid + way + 0.5;
      if (at.x < 1 || at.y < 1 || at.x >= gauge_.last().x || at.y >= gauge_.last().y) continue;
      const Point point{static_cast<int>(at.x), static_cast<int>(at.y)};
      const std::uint32_t holder = network_.locate(face, point, kLongestWalk);
      if (holder != kNone && hasRoom(holder, point, 4 * narrowest)) return insert(holder, point);
      ++tries;
    }
  }

  Network& network_;
  const Gauge& gauge_;
  const Metric& metric_;
  std::vector<Stamp> unmeasured_;
  std::vector<Flaw> flaws_;
};

}  // namespace

void refine(Network& network, const Gauge& gauge, const Metric& metric) {
  Refiner refiner(network, gauge, metric);
  do {
    refiner.mendFlaws();
  } while (refiner.mendSlivers());
}

void insertWorst(Network& network, const Gauge& gauge, const Metric& metric, std::uint64_t count) {
  Refiner(network, gauge, metric).insertWorst(count);
}

}  // namespace meshkiln::adaptive
