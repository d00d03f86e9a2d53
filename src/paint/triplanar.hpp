#pragma once

#include "image/mipmap.hpp"
#include "paint/batch.hpp"

namespace meshkiln {

/// Projects textures onto some points along all three axes, and blends the three by the normal.
class Triplanar {
 public:
  /// `points` must outlive this.
  explicit Triplanar(const Points& points);

  /// Adds `strength * share` of the texture, which repeats every `scale` world units, to `colors`.
  void add(const Mipmap& texture, double scale, float strength, const Batch& share, Batch3& colors) const;

 private:
  const Points& points_;
  // For the projection along each axis:
  Batch3 weight_;
  Batch3 blur_;  // log2 of the footprint's width in world units.
};

}  // namespace meshkiln
