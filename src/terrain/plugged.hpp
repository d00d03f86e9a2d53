#pragma once

#include <cmath>
#include <span>

#include "terrain/height_field.hpp"

namespace meshkiln {

/// Puts `height` in the place of every void.
inline HeightField plugged(const HeightField& source, float height) {
  return {source.whole(), [=](const Region& region, HeightWindow& window) {
            source.fill(region, window);
            for (int row = region.row; row < region.row + region.rows; ++row) {
              for (float& sample : std::span(&window.at(region.column, row), region.columns)) {
                if (std::isnan(sample)) sample = height;
              }
            }
          }};
}

}  // namespace meshkiln
