#include "paint/pattern.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace meshkiln {
namespace {

constexpr int kSide = Pattern::kSide;
using Row = std::array<float, kSide>;

float eased(float t) {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

/// Which of `waves` a pixel is in, and how far through it.
std::pair<int, float> waveAt(int pixel, int waves) {
  return {pixel * waves / kSide, static_cast<float>(pixel * waves % kSide) / kSide};
}

/// The noise along one line of its lattice, and how fast it changes across that line.
struct NoiseLine {
  Row value;
  Row rate;
};

NoiseLine noiseLine(int line, int waves, std::uint32_t seed) {
  std::vector<glm::vec2> gradients(waves + 1);
  for (int x = 0; x < waves; ++x) gradients[x] = {randomAt(x, line, seed), randomAt(x, line, ~seed)};
  gradients.back() = gradients.front();
  NoiseLine result{};
  for (int x = 0; x < kSide; ++x) {
    const auto [wave, t] = waveAt(x, waves);
    const glm::vec2 before = gradients[wave] * (1 - eased(t));
    const glm::vec2 after = gradients[wave + 1] * eased(t);
    result.value[x] = before.x * t + after.x * (t - 1);
    result.rate[x] = before.y + after.y;
  }
  return result;
}

void addOctave(Pattern& pattern, glm::ivec2 waves, float strength, std::uint32_t seed) {
  // Every octave is 0 on its lattice. Shifting each keeps those places apart.
  const int shiftX = static_cast<int>(randomAt(-1, 0, seed) * kSide) & (kSide - 1);
  const int shiftY = static_cast<int>(randomAt(0, -1, seed) * kSide);
  const auto shiftedLine = [&](int line) {
    NoiseLine result = noiseLine(line % waves.y, waves.x, seed);
    for (Row* row : {&result.value, &result.rate})
      std::rotate(row->begin(), row->begin() + shiftX, row->end());
    return result;
  };
  NoiseLine above{};
  NoiseLine below = shiftedLine(0);
  for (int y = 0, line = 0; y < kSide; ++y) {
    const auto [wave, t] = waveAt(y, waves.y);
    while (line <= wave) above = std::exchange(below, shiftedLine(++line));
    const float lower = eased(t) * strength;
    float* const row = &pattern(0, y + shiftY);
    for (int x = 0; x < kSide; ++x) {
      row[x] += (above.value[x] + above.rate[x] * t) * (strength - lower) +
                (below.value[x] + below.rate[x] * (t - 1)) * lower;
    }
  }
}

/// A box blur down the columns, with the result transposed: twice blurs both ways.
Pattern blurAndTranspose(const Pattern& pattern, int radius) {
  Row sums{};
  for (int y = -radius; y <= radius; ++y) {
    for (int x = 0; x < kSide; ++x) sums[x] += pattern(x, y);
  }
  Pattern transposed;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) transposed(y, x) = sums[x] / static_cast<float>(2 * radius + 1);
    for (int x = 0; x < kSide; ++x) sums[x] += pattern(x, y + radius + 1) - pattern(x, y - radius);
  }
  return transposed;
}

}  // namespace

Pattern gradientNoise(glm::ivec2 waves, int octaves, float persistence, std::uint32_t seed) {
  Pattern pattern;
  float strength = 1.6F;
  for (int octave = 0; octave < octaves; ++octave) {
    addOctave(pattern, waves * (1 << octave), strength, seed * 16 + octave);
    strength *= persistence;
  }
  return pattern;
}

WorleyNoise::WorleyNoise(glm::ivec2 cells, std::uint32_t seed) : cells_(cells) {
  for (int y = -1; y <= cells.y; ++y) {
    for (int x = -1; x <= cells.x; ++x) {
      const int number = (y + cells.y) % cells.y * cells.x + (x + cells.x) % cells.x;
      const glm::vec2 jitter(randomAt(number, 0, seed), randomAt(number, 1, seed));
      points_.push_back(glm::vec2(x, y) + 0.5F + jitter * 0.45F);
      numbers_.push_back(number);
    }
  }
}

WorleyCell WorleyNoise::at(glm::vec2 pixel) const {
  const glm::vec2 repeats = pixel / static_cast<float>(kSide) + 1.0F;
  const glm::vec2 place = (repeats - glm::vec2(glm::ivec2(repeats))) * glm::vec2(cells_);
  const glm::ivec2 corner(place);
  float nearest = 9;
  float next = 9;
  int found = 0;
  for (int y = corner.y; y < corner.y + 3; ++y) {
    for (int x = corner.x; x < corner.x + 3; ++x) {
      const int index = y * (cells_.x + 2) + x;
      const glm::vec2 offset = place - points_[index];
      const float squared = offset.x * offset.x + offset.y * offset.y;
      found = squared < nearest ? index : found;
      next = std::min(next, std::max(nearest, squared));
      nearest = std::min(nearest, squared);
    }
  }
  return {numbers_[found], place - points_[found], std::sqrt(next) - std::sqrt(nearest)};
}

Pattern highPass(const Pattern& pattern) {
  constexpr int kRadius = kSide / 12;
  const Pattern broad = blurAndTranspose(blurAndTranspose(pattern, kRadius), kRadius);
  return Pattern::of([&](int x, int y) { return pattern(x, y) - broad(x, y); });
}

}  // namespace meshkiln
