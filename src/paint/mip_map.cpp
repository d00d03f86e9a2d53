#include "paint/mip_map.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

#include "image/srgb_tables.hpp"

namespace meshkiln {
namespace {

constexpr int kLastEagerLevel = 8;

/// Fills a row of the source with linear light, 0 to `MipLevel::kWhite`.
using RowSource = std::function<void(int y, std::span<Lanes> row)>;

/// The source texels under one texel of a smaller image. `first` may lie outside: the image repeats.
struct Taps {
  int first = 0;
  std::vector<float> weights;
};

/// A tent that reaches the next texel's centre. A box would let through enough detail to show as moire.
Taps tapsOf(int texel, int texels, int sourceTexels) {
  const double radius = static_cast<double>(sourceTexels) / texels;
  const double centre = (texel + 0.5) * radius - 0.5;
  Taps taps{static_cast<int>(std::floor(centre - radius)) + 1, {}};
  double sum = 0;
  for (int at = taps.first; at < centre + radius; ++at) {
    sum += taps.weights.emplace_back(static_cast<float>(radius - std::abs(at - centre)));
  }
  for (float& weight : taps.weights) weight = static_cast<float>(weight / sum);
  return taps;
}

int wrapped(int index, int count) {
  return index < 0 ? index + count : index >= count ? index - count : index;
}

void narrowRow(std::span<const Lanes> source, std::span<const Taps> columns, std::span<Lanes> row) {
  for (std::size_t x = 0; x < row.size(); ++x) {
    Lanes sum{};
    int at = columns[x].first;
    for (const float weight : columns[x].weights) {
      sum += source[wrapped(at++, static_cast<int>(source.size()))] * weight;
    }
    row[x] = sum;
  }
}

void storeRow(std::span<const Lanes> row, MipLevel::Texel* texels) {
  for (const Lanes& color : row) {
    const IntLanes codes = truncated(clampTo(color + 0.5F, MipLevel::kWhite));
    for (int channel = 0; channel < 3; ++channel)
      (*texels)[channel] = static_cast<std::uint16_t>(codes[channel]);
    ++texels;
  }
}

/// Holds only a few rows besides the result.
MipLevel shrunk(int sourceWidth, int sourceHeight, const RowSource& readRow, int number) {
  MipLevel level(std::min(sourceWidth, 1 << number), std::min(sourceHeight, 1 << number));
  std::vector<Taps> columns(level.width());
  for (int x = 0; x < level.width(); ++x) columns[x] = tapsOf(x, level.width(), sourceWidth);
  std::vector<Lanes> source(sourceWidth);
  std::vector<Lanes> narrow(level.width());
  std::vector<Lanes> sum(level.width());
  std::vector<Lanes> nextSum(level.width());
  // Neighbouring tents overlap by half, so each source row feeds this row and the next.
  Taps taps = tapsOf(0, level.height(), sourceHeight);
  for (int y = 0, at = taps.first; y < level.height(); ++y) {
    Taps next = tapsOf(y + 1, level.height(), sourceHeight);
    for (; at < taps.first + std::ssize(taps.weights); ++at) {
      readRow(wrapped(at, sourceHeight), source);
      narrowRow(source, columns, narrow);
      const float weight = taps.weights[at - taps.first];
      const float nextWeight = at < next.first ? 0 : next.weights[at - next.first];
      for (std::size_t x = 0; x < narrow.size(); ++x) {
        sum[x] += narrow[x] * weight;
        nextSum[x] += narrow[x] * nextWeight;
      }
    }
    storeRow(sum, level.row(y));
    sum.swap(nextSum);
    std::ranges::fill(nextSum, Lanes{});
    taps = std::move(next);
  }
  level.wrapEdges();
  return level;
}

MipLevel levelOf(const Image& image, int number) {
  const std::span<const float> linear = linearOfCodes(image.depth);
  const std::size_t step = image.channels < 3 ? 0 : 1;
  const auto readRow = [&](int y, std::span<Lanes> row) {
    const auto bytes = image.row(y);
    const auto light = [&](std::size_t index) { return linear[sampleAt(bytes, image.depth, index)]; };
    for (std::size_t x = 0, at = 0; x < row.size(); ++x, at += image.channels) {
      row[x] = Lanes{light(at), light(at + step), light(at + 2 * step), 0} * MipLevel::kWhite;
    }
  };
  return shrunk(image.width, image.height, readRow, number);
}

MipLevel levelOf(const MipLevel& finer, int number) {
  const auto readRow = [&](int y, std::span<Lanes> row) {
    std::transform(finer.row(y), finer.row(y) + row.size(), row.begin(), [](const MipLevel::Texel& texel) {
      return Lanes{static_cast<float>(texel[0]), static_cast<float>(texel[1]), static_cast<float>(texel[2]),
                   0};
    });
  };
  return shrunk(finer.width(), finer.height(), readRow, number);
}

}  // namespace

MipLevel::MipLevel(int width, int height)
    : size_{static_cast<float>(width), static_cast<float>(height)},
      stride_(width + 2),
      texels_(stride_ * (height + 2)) {}

void MipLevel::wrapEdges() {
  for (int y = 0; y < height(); ++y) {
    row(y)[-1] = row(y)[width() - 1];
    row(y)[width()] = row(y)[0];
  }
  std::copy_n(row(height() - 1) - 1, stride_, row(-1) - 1);
  std::copy_n(row(0) - 1, stride_, row(height()) - 1);
}

MipMap::MipMap(std::shared_ptr<const Image> image)
    : image_(std::move(image)),
      levels_(std::bit_width(std::max(image_->width, image_->height) - 1U) + 1),
      lastMade_(std::min(finest(), kLastEagerLevel)) {
  levels_[lastMade_] = levelOf(*image_, lastMade_);
  for (int number = lastMade_ - 1; number >= 0; --number)
    levels_[number] = levelOf(levels_[number + 1], number);
}

std::span<const MipLevel> MipMap::levelsUpTo(int last) const {
  if (last > lastMade_) {
    const std::scoped_lock lock(making_);
    for (; lastMade_ < last; ++lastMade_) levels_[lastMade_ + 1] = levelOf(*image_, lastMade_ + 1);
  }
  return std::span(levels_).first(last + 1);
}

glm::vec3 MipMap::meanColor() const {
  const MipLevel::Texel& texel = *levels_.front().row(0);
  return glm::vec3(texel[0], texel[1], texel[2]) / MipLevel::kWhite;
}

}  // namespace meshkiln
