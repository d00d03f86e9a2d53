#include "image/mipmap.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <string>
#include <utility>

#include "base/portable_math.hpp"
#include "image/srgb_tables.hpp"

using namespace meshkiln;

namespace {

/// Black in its left half and white in its right.
std::shared_ptr<const Image> halves(int width, int height) {
  Image image({width, height, 1, 8});
  for (int y = 0; y < height; ++y) {
    for (int x = width / 2; x < width; ++x) image.row(y)[x] = 255;
  }
  return std::make_shared<const Image>(std::move(image));
}

double lightAt(const Mipmap& mipmap, int level, float u) {
  return mipmap.levelsUpTo(level).back().read(Lanes{u, 0.5F})[0] / MipLevel::kWhite;
}

}  // namespace

TEST_CASE("a mipmap's levels are squares, or keep the image's shape") {
  const Mipmap square(halves(600, 20)), shaped(halves(600, 20), {.square = false});
  const auto sizeOf = [](const Mipmap& mipmap, int number) {
    const MipLevel& level = mipmap.levelsUpTo(number).back();
    return std::to_string(level.width()) + " x " + std::to_string(level.height());
  };
  REQUIRE(square.finest() == 10);
  CHECK(sizeOf(square, 10) == "600 x 20");
  CHECK(sizeOf(square, 9) == "512 x 20");
  CHECK(sizeOf(square, 3) == "8 x 8");
  CHECK(sizeOf(shaped, 10) == "600 x 20");
  CHECK(sizeOf(shaped, 7) == "75 x 3");
  CHECK(sizeOf(shaped, 0) == "1 x 1");
}

TEST_CASE("a mipmap's edge blends with the opposite one only if it repeats") {
  const Mipmap repeating(halves(64, 64)), clamped(halves(64, 64), {.repeats = false});
  for (int level = 3; level <= repeating.finest(); ++level) {
    CAPTURE(level);
    CHECK(lightAt(repeating, level, 0) == doctest::Approx(0.5).epsilon(0.001));
    CHECK(lightAt(clamped, level, 0) == 0);
    CHECK(lightAt(clamped, level, 1) == 1);
  }
  CHECK(lightAt(repeating, 0, 0) == doctest::Approx(0.5).epsilon(0.001));
  CHECK(lightAt(clamped, 0, 0) == doctest::Approx(0.5).epsilon(0.001));
}

TEST_CASE("reading the image gives what its finest level gives") {
  auto image = std::make_shared<Image>(ImageLayout{5, 3, 4, 16});
  for (std::size_t i = 0; i < image->bytes.size(); ++i)
    image->bytes[i] = static_cast<std::uint8_t>(i * i * 37);
  for (const bool repeats : {true, false}) {
    const Mipmap mipmap(image, {.repeats = repeats});
    for (const Lanes place : {Lanes{0, 0}, Lanes{1, 1}, Lanes{0.03F, 0.9F}, Lanes{0.42F, 0.61F}}) {
      const Lanes difference =
          mipmap.readImage(place) - mipmap.levelsUpTo(mipmap.finest()).back().read(place);
      for (int channel = 0; channel < 3; ++channel) CHECK(std::abs(difference[channel]) < 1);
    }
  }
}

TEST_CASE("a mipmap takes memory for a fine level only once it is asked for") {
  const Mipmap mipmap(halves(256, 256), {.eagerLevel = 4});
  constexpr std::size_t kPixels = std::size_t{256} * 256;
  CHECK(mipmap.bytes() < 2 * kPixels);
  CHECK(lightAt(mipmap, 8, 0.75F) == 1);
  CHECK(mipmap.bytes() > kPixels * sizeof(MipLevel::Texel));
}

TEST_CASE("every sRGB code survives linear light, and values out of range are clamped") {
  const SrgbTables& srgb = SrgbTables::get();
  std::vector<float> linear{-1, 2, std::numeric_limits<float>::quiet_NaN()};
  std::vector<std::uint8_t> expected{0, 7, 255, 7, 0, 7};
  for (int code = 0; code <= 255; ++code) {
    linear.push_back(srgb.decode(static_cast<std::uint8_t>(code)));
    CHECK(std::abs(linear.back() - srgbToLinear(code / 255.0)) < 1e-7);
    expected.insert(expected.end(), {static_cast<std::uint8_t>(code), 7});
  }
  std::vector<std::uint8_t> codes(expected.size(), 7);
  srgb.encode(linear.data(), linear.size(), codes.data(), 2);
  CHECK(codes == expected);
}
