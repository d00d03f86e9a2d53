#include "build/size_estimate.hpp"

#include <doctest/doctest.h>

#include <random>

using namespace meshkiln;

TEST_CASE("an estimate scales up the chunks, but not the header or what the first chunk brought for all") {
  SampleBytes bytes{500, std::vector<std::uint64_t>(16, 100)};
  bytes.chunks.front() += 1'000'000;
  const SizeEstimate estimate = estimateFileSize(bytes, 16, 1000);
  CHECK(estimate.likely == doctest::Approx(100'500));
  CHECK(estimate.least > 50'000);
  CHECK(estimate.least < estimate.likely);
  CHECK(estimateFileSize({500}, 16, 1000).likely == 500);
}

TEST_CASE("an estimate's lower bound holds for uneven worlds, and closes in as the sample grows") {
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
        const double least = estimateFileSize(bytes, sampled, kChunks).least;
        tooHigh += least > truth ? 1 : 0;
        sum += least;
      }
      CHECK(tooHigh <= 1);
      if (sampled == 1024) CHECK(sum / kRounds > truth / 2);
    }
  }
}
