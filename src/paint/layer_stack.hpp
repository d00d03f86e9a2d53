#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "paint/batch.hpp"
#include "paint/layer.hpp"

namespace meshkiln {

class MipMap;

/// Each layer's part in the final colour of each point. A point's shares add up to 1.
struct Shares {
  std::bitset<kMaxLayers> present;  // The other layers have no share anywhere, and their `of` is not set.
  std::array<Batch, kMaxLayers> of;
};

/// The layer formula, for any points.
class LayerStack {
 public:
  /// 1 to `kMaxLayers` layers.
  LayerStack(std::span<const Layer> layers, const HeightRange& range);

  std::size_t size() const { return coats_.size(); }
  bool hasSlopes() const { return hasSlopes_; }
  bool hasTextures() const { return hasTextures_; }
  /// The world height halfway through the range.
  float middleHeight() const { return middleHeight_; }
  /// A layer's colour from afar, in linear light.
  glm::vec3 meanColor(std::size_t layer) const;

  Shares sharesAt(const Points& points) const;
  /// In linear light. Rounding may leave one just above 1.
  Batch3 colorsAt(const Points& points) const;

 private:
  /// A weight that is 1 from `fullAt` on, and falls in a straight line to 0 before it.
  struct Ramp {
    float fullAt = 0;
    float steepness = 0;  // Below 0 turns the ramp round; 0 leaves the weight at 1.

    Lanes at(const float* values) const { return clamp01(1 + (loadLanes(values) - fullAt) * steepness); }
  };

  /// A layer, in the form that the loops want.
  struct Coat {
    Ramp height;  // Over places in the height range.
    bool limitsSlope = false;
    Ramp steepEnough;  // Over degrees.
    Ramp gentleEnough;
    glm::vec3 plain{0};  // The part of the colour that is not texture.
    std::shared_ptr<const MipMap> texture;
    float textureStrength = 0;
    double textureScale = 1;
  };

  static Coat coatOf(const Layer& layer);
  Batch3 plainColors(const Shares& shares, std::size_t padded) const;

  std::vector<Coat> coats_;
  float lowest_;         // The world height of place 0.
  float perHeight_ = 0;  // Place gained for each world unit above it.
  float middleHeight_;
  bool hasSlopes_ = false;
  bool hasTextures_ = false;
};

}  // namespace meshkiln
