#include "build/forecast.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace meshkiln;

TEST_CASE("a forecast scales up the chunks, but not the header or what the first chunk brought for all") {
  SampleBytes bytes{500, std::vector<std::uint64_t>(16, 100)};
  bytes.chunks.front() += 1'000'000;
  const Forecast forecast = forecastOf(bytes, 16, 1000);
  CHECK(forecast.likely == doctest::Approx(100'500));
  CHECK(forecast.least > 50'000);
  CHECK(forecast.least < forecast.likely);
  CHECK(forecastOf({500}, 16, 1000).likely == 500);
}

TEST_CASE("a forecast's lower bound holds for uneven worlds, and closes in as the sample grows") {
  constexpr std::size_t kChunks = 10'000, kLandBytes = 1000;
  constexpr int kRounds = 500;
  std::mt19937 random(1);
  for (const unsigned landPercent : {5U, 50U, 90U}) {
    const double truth = kChunks * kLandBytes * (landPercent / 100.0);
    for (const std::size_t sampled : {4, 16, 1024}) {
      int tooHigh = 0;
      double sum = 0;
      for (int round = 0; round < kRounds; ++round) {
        SampleBytes bytes;
        for (std::size_t chunk = 0; chunk < sampled; ++chunk) {
          if (random() % 100 < landPercent) bytes.chunks.push_back(kLandBytes);
        }
        const double least = forecastOf(bytes, sampled, kChunks).least;
        tooHigh += least > truth ? 1 : 0;
        sum += least;
      }
      CHECK(tooHigh <= 1);
      if (sampled == 1024) CHECK(sum / kRounds > truth / 2);
    }
  }
}
