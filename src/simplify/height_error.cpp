#include "simplify/height_error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "base/lanes.hpp"

namespace meshkiln::adaptive {
namespace {

// A small triangle's box has sides of at most 2^kSideBits samples, so that a sample's place in the box can
// ride in the lowest bits of its error, and one maximum finds both.
constexpr int kSideBits = 5;
constexpr int kSide = 1 << kSideBits;
constexpr std::int32_t kErrorBits = 0x7FFFFFFF & -(kSide * kSide);

// A sample's barycentric weights, times twice the triangle's area, are whole numbers. All three are packed
// into one integer, in fields of 10 bits that each have this added. A field's top bit is then set where its
// weight is not negative, so one mask tells whether the sample is inside.
constexpr int kFieldSign = 512;

// A large triangle is first tried at about this many samples.
constexpr double kProbes = 24;

struct Box {
  Point first;
  Point size;  // In cells.
};

Box boxOf(Point a, Point b, Point c) {
  const Point first{std::min(a.x, std::min(b.x, c.x)), std::min(a.y, std::min(b.y, c.y))};
  return {first, Point{std::max(a.x, std::max(b.x, c.x)), std::max(a.y, std::max(b.y, c.y))} - first};
}

/// Whether `scanBox` can take a triangle: no weight in its box, or three samples east of it, overflows a
/// field.
bool isSmall(const Box& box) {
  return (box.size.x | box.size.y) < kSide && (box.size.x + 3) * box.size.y < kFieldSign;
}

constexpr std::int32_t packed(int first, int second, int third) {
  return first + second * 2 * kFieldSign + third * 4 * kFieldSign * kFieldSign;
}

/// The largest error in a small triangle, in single precision, with its place in the box in the low bits.
/// Reads up to three samples past the box's east side, which the apron makes safe.
std::int32_t scanBox(const Vertex& a, const Vertex& b, const Vertex& c, const Box& box, const float* heights,
                     std::ptrdiff_t stride) {
  constexpr std::int32_t kSigns = packed(kFieldSign, kFieldSign, kFieldSign);
  const Point u = b - a, v = c - a, from = box.first - a;
  const int area = u.y * v.x - u.x * v.y;
  const float perB = (b.height - a.height) / static_cast<float>(area);
  const float perC = (c.height - a.height) / static_cast<float>(area);
  const auto riseOf = [&](int ofB, int ofC) {
    return static_cast<float>(ofB) * perB + static_cast<float>(ofC) * perC;
  };

  const int ofB = from.y * v.x - from.x * v.y, ofC = u.y * from.x - u.x * from.y;
  const std::int32_t east = packed(-v.y, u.y, v.y - u.y), south = packed(v.x, -u.x, u.x - v.x);
  const float riseEast = riseOf(-v.y, u.y), riseSouth = riseOf(v.x, -u.x);
  IntLanes topWeights = kSigns + packed(ofB, ofC, area - ofB - ofC) + IntLanes{0, east, 2 * east, 3 * east};
  Lanes topPlane = riseOf(ofB, ofC) + riseEast * Lanes{0, 1, 2, 3};
  Lanes best{};
  for (int x = 0; x <= box.size.x; x += 4, topWeights += 4 * east, topPlane += 4 * riseEast) {
    IntLanes weights = topWeights, place = x + IntLanes{0, 1, 2, 3};
    Lanes plane = topPlane;
    for (int y = 0; y <= box.size.y; ++y, weights += south, plane += riseSouth, place += kSide) {
      const Lanes samples = loadLanes(heights + y * stride + x);
      const IntLanes error = (bitsOf(samples - a.height - plane) & kErrorBits) | place;
      best = greaterOf(std::bit_cast<Lanes>(error & ((weights & kSigns) == kSigns)), best);
    }
  }
  best = greaterOf(__builtin_shufflevector(best, best, 2, 3, 0, 1), best);
  best = greaterOf(__builtin_shufflevector(best, best, 1, 0, 3, 2), best);
  return bitsOf(best)[0];
}

/// The columns of one row that a triangle holds.
struct Span {
  std::int64_t first;
  std::int64_t last;

  /// Keeps those on the inner side of an edge, or on it.
  void clip(Point from, Point to, int y) {
    const std::int64_t perColumn = to.y - from.y, atZero = twiceArea(from, to, {0, y});
    if (perColumn > 0) first = std::max(first, (perColumn - 1 - atZero) / perColumn);
    if (perColumn < 0) last = std::min(last, atZero / -perColumn);
  }
};

}  // namespace

HeightError::HeightError(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                         const Tolerance& tolerance)
    : heights_(&heights.at(region.column, region.row)),
      stride_(heights.region.columns),
      last_{region.columns - 1, region.rows - 1},
      maxError_(tolerance.maxError),
      finerError_(tolerance.finer.maxError),
      finerUntil_(3 * (sweepLimit(tolerance, lattice) - sweepOf(region.column, region.row))) {}

/// Visits every `step`th sample of every `step`th row. The error is exactly 0 at the corners, and wherever
/// a sample lies in the plane and the products fit a double.
HeightError::Farthest HeightError::scanLines(Vertex a, Vertex b, Vertex c, int step) const {
  Point last = last_;
  std::ptrdiff_t along = 1, across = stride_;
  // A tall, thin triangle has many rows with no sample, so it is mirrored and read by columns.
  const Point size = boxOf(a, b, c).size;
  const bool mirrored = size.y > 4 * size.x;
  if (mirrored) {
    for (Point* p : std::initializer_list<Point*>{&a, &b, &c, &last}) std::swap(p->x, p->y);
    std::swap(b, c);
    std::swap(along, across);
  }
  const Box box = boxOf(a, b, c);
  const Point u = b - a, v = c - a;
  const double base = a.height, riseB = b.height - base, riseC = c.height - base;
  const auto area = static_cast<double>(cross(u, v));
  const double bStep = -1.0 * v.y * step, cStep = 1.0 * u.y * step;
  const int lastRow = std::min(box.first.y + box.size.y, last.y - 1);
  Farthest best;
  for (int y = std::max(1, box.first.y + step / 2); y <= lastRow; y += step) {
    Span span{1, last.x - 1};
    span.clip(a, b, y);
    span.clip(b, c, y);
    span.clip(c, a, y);
    if (span.first > span.last) continue;
    int x = static_cast<int>(span.first + (step > 1 ? (span.last - span.first) % step / 2 : 0));
    auto ofB = static_cast<double>(cross(Point{x, y} - a, v));
    auto ofC = static_cast<double>(cross(u, Point{x, y} - a));
    for (; x <= span.last; x += step, ofB += bStep, ofC += cStep) {
      const double error =
          std::abs((heights_[y * across + x * along] - base) * area - (ofB * riseB + ofC * riseC));
      if (error > best.error) best = {error, {x, y}};
    }
  }
  return {best.error / area, mirrored ? Point{best.point.y, best.point.x} : best.point};
}

double HeightError::measure(const Vertex& a, const Vertex& b, const Vertex& c) const {
  return scanLines(a, b, c, 1).error;
}

/// A few probes show that most large triangles fail. Splitting at one of them also keeps a cliff from being
/// peeled off sample by sample, with a scan of the whole triangle for each.
Fit HeightError::fitExactly(const Vertex& a, const Vertex& b, const Vertex& c, double bound) const {
  const auto step = static_cast<int>(std::sqrt(static_cast<double>(twiceArea(a, b, c)) / (2 * kProbes)));
  Farthest farthest = step > 1 ? scanLines(a, b, c, step) : Farthest{};
  if (farthest.error <= bound) farthest = scanLines(a, b, c, 1);
  const double roundedUp =
      std::min<double>(farthest.error * (1 + 0x1p-22), std::numeric_limits<float>::max());
  return {farthest.error <= bound, static_cast<float>(roundedUp), farthest.point};
}

Fit HeightError::fit(const Vertex& a, const Vertex& b, const Vertex& c) const {
  const double bound = sweepOf(a.x + b.x + c.x, a.y + b.y + c.y) < finerUntil_ ? finerError_ : maxError_;
  const Box box = boxOf(a, b, c);
  const float rise = std::abs(b.height - a.height) + std::abs(c.height - a.height);
  const bool mayOverflow = rise + std::abs(a.height) > 1e30F;
  if (!isSmall(box) || mayOverflow) return fitExactly(a, b, c, bound);

  const std::int32_t found = scanBox(a, b, c, box, heights_ + box.first.y * stride_ + box.first.x, stride_);
  const auto error = std::bit_cast<float>(found & kErrorBits);
  // How far off single precision can be: by the low bits that hold the place, and by 64 roundings of a plane
  // that stays under kFieldSign * rise / area. A closer call than this is decided in double.
  const float margin =
      error * 0x1p-12F + rise / static_cast<float>(twiceArea(a, b, c)) * (kFieldSign * 0x1p-18F);
  const Point worst{box.first.x + (found & (kSide - 1)), box.first.y + (found >> kSideBits & (kSide - 1))};
  if (error + margin <= bound) return {true, error + margin, worst};
  const bool inner = worst.x > 0 && worst.y > 0 && worst.x < last_.x && worst.y < last_.y;
  if (error - margin > bound && inner) return {false, error, worst};
  return twiceArea(a, b, c) == 1 ? Fit{} : fitExactly(a, b, c, bound);
}

}  // namespace meshkiln::adaptive
