#include <random>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/temporaries.hpp"
#include "image/png_writer.hpp"
#include "raster/fill.hpp"
#include "raster/reading.hpp"
#include "raster/sample_store.hpp"
#include "terrain/cached.hpp"
#include "terrain/resampled.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

HeightField fieldOf(const Values& values, int columns) {
  const HeightWindow all{{0, 0, columns, static_cast<int>(values.size()) / columns}, values};
  return {all.region,
          [all](const Region& region, HeightWindow& window) { copySamples(all, region, window); }};
}

Values resample(const Values& values, int from, int columns, int rows) {
  return valuesOf(resampled(fieldOf(values, from), columns, rows));
}

/// Reads seeded regions, some past the edge, in no order and on several threads.
void checkAnyRegionMatchesTheWhole(const HeightField& field) {
  const Region whole = field.whole();
  const Values all = valuesOf(field);
  std::vector<char> matches(24);
  const auto compare = [&](std::size_t index, std::size_t) {
    std::mt19937 random(index);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const Region region = Region{below(whole.columns), below(whole.rows), below(200), below(60)}.grown(1);
    matches[index] = static_cast<char>(
        valuesOf(field, region) == gridOf(region.columns, region.rows, [&](int x, int z) {
          x += region.column;
          z += region.row;
          return x < 0 || z < 0 || x >= whole.columns || z >= whole.rows ? kHole : all[z * whole.columns + x];
        }));
  };
  Workers(3).inOrder(matches.size(), {compare});
  CHECK(std::ranges::count(matches, 0) == 0);
}

Values filled(Values values, int columns) {
  fillVoids(values, columns);
  return values;
}

float largestDifference(const Values& one, const Values& other) {
  REQUIRE(one.size() == other.size());
  float largest = 0;
  for (std::size_t index = 0; index < one.size(); ++index) {
    const float difference = std::abs(one[index] - other[index]);
    largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
  }
  return largest;
}

/// Rough ground with scattered voids and a large one.
Values pitted(int columns, int rows) {
  std::mt19937 random(5);
  return gridOf(columns, rows, [&](int x, int z) {
    const auto height = static_cast<float>(random() % 1000);
    return height < 30 || (x > 10 && z > 12 && x + z < 70) ? kVoid : height;
  });
}

}  // namespace

TEST_CASE("resampling keeps a plane, corner on corner, in either direction on either axis") {
  const auto plane = [](int columns, int rows) {
    return gridOf(columns, rows,
                  [=](int x, int z) { return 5 + 30.0 * x / (columns - 1) - 20.0 * z / (rows - 1); });
  };
  for (const int columns : {2, 3, 7, 22, 23, 24, 100}) {
    for (const int rows : {2, 5, 11, 16, 17, 61}) {
      CHECK(largestDifference(resample(plane(23, 17), 23, columns, rows), plane(columns, rows)) < 1e-5);
    }
  }
}

TEST_CASE("reducing averages over the area") {
  const Values stripes = gridOf(9, 2, [](int x, int) { return x % 2; });
  CHECK(resample(stripes, 9, 5, 2) == Values{0, 0.5, 0.5, 0.5, 0, 0, 0.5, 0.5, 0.5, 0});
  const Values spike = gridOf(9, 9, [](int x, int z) { return x == 3 && z == 5 ? 32 : 0; });
  CHECK(resample(spike, 9, 3, 3) == Values{0, 0, 0, 0, 2, 0, 0, 0, 0});
}

TEST_CASE("enlarging is smooth, keeps the samples and does not overshoot") {
  const Values step = resample({0, 0, 8, 8, 0, 0, 8, 8}, 4, 13, 2);
  CHECK(Values(step.begin(), step.begin() + 13) == Values{0, 0, 0, 0, 0, 1.25, 4, 6.75, 8, 8, 8, 8, 8});
  std::mt19937 random(1);
  const Values rough = gridOf(12, 12, [&](int, int) { return random() % 100; });
  const Values large = resample(rough, 12, 56, 56);
  for (int index = 0; index < 56 * 56; ++index) {
    const int x = index % 56;
    const int z = index / 56;
    const auto at = [&](int east, int south) { return rough[(z + south) / 5 * 12 + (x + east) / 5]; };
    const auto [low, high] = std::minmax({at(0, 0), at(4, 0), at(0, 4), at(4, 4)});
    REQUIRE((large[index] >= low && large[index] <= high));
  }
}

TEST_CASE("voids never leak into resampled heights") {
  CHECK(resample({1, 2, kVoid, 1, 2, 3}, 3, 5, 2) == Values{1, 1.5, 2, kHole, kHole, 1, 1.5, 2, 2.5, 3});
  CHECK(resample({4, kVoid, 4, 4, 4, 4, kVoid, kVoid, 4, 4}, 5, 3, 2) == Values{4, 4, 4, 4, kHole, 4});
}

TEST_CASE_FIXTURE(Scratch, "a heightmap that resampling leaves all void is refused") {
  const Reading island({.path = save("a.pgm", "P2 3 3 999 0 0 0 0 7 0 0 0 0"), .nodata = 0});
  CHECK(contains(messageOf<InputError>([&] { island.map.field(2, 2); }), "only voids are left"));
}

TEST_CASE("filling reproduces a plane, and finds the membrane over a large hole") {
  const auto isHole = [](int x, int z) {
    return (x - 150) * (x - 150) + (z - 100) * (z - 100) < 8000 && x % 61 != z;
  };
  const auto check = [&](auto surface, float tolerance) {
    const Values holed = gridOf(300, 201, [&](int x, int z) { return isHole(x, z) ? kVoid : surface(x, z); });
    CHECK(largestDifference(filled(holed, 300), gridOf(300, 201, surface)) < tolerance);
  };
  check([](int x, int z) { return 100 + 0.5 * x - 0.25 * z; }, 1e-4F);
  // On this saddle, which rises 80 from the centre to the rim, every sample is the mean of its neighbours.
  check([](int x, int z) { return ((x - 150) * (x - 150) - (z - 100) * (z - 100)) / 100.0; }, 0.1F);
}

TEST_CASE("filling keeps the valid samples and their range, whatever the shape") {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const int columns = 2 + static_cast<int>(random() % 40);
    const unsigned rarity = 1 + random() % 200;
    Values values = gridOf(columns, 2 + static_cast<int>(random() % 40), [&](int, int) {
      return random() % rarity == 0 ? static_cast<float>(10 + random() % 10) : kVoid;
    });
    values[random() % values.size()] = 15;
    const Values result = filled(values, columns);
    CHECK(std::ranges::equal(values, result, [](float before, float after) {
      return std::isnan(before) ? after >= 10 && after <= 19 : after == before;
    }));
  }
}

TEST_CASE("resampled and filled values never change") {
  const auto hash = [](const Values& values) { return hashOf(bytesOf(values)); };
  CHECK(hash(resample(pitted(61, 50), 61, 23, 131)) == "d94fb7986bee63435b00559aed7d5c34");
  CHECK(hash(resample(pitted(61, 50), 61, 150, 37)) == "16603dbe3eeb1413a5f63c9a84d7bd47");
  CHECK(hash(filled(pitted(61, 50), 61)) == "25358362a45fe42e724ae95142aea1a1");
}

TEST_CASE("a resampled region does not depend on the region that is asked for") {
  for (const auto& [columns, rows] : {std::pair{23, 131}, {150, 37}, {3, 2}, {61, 400}, {500, 50}})
    checkAnyRegionMatchesTheWhole(resampled(fieldOf(pitted(61, 50), 61), columns, rows));
}

TEST_CASE_FIXTURE(Scratch,
                  "a heightmap serves any region in any order, with a copy of its samples or without") {
  Image image({1500, 1450, 1});  // Too large to stay in memory.
  for (std::size_t i = 0; i < image.bytes.size(); ++i) image.bytes[i] = static_cast<std::uint8_t>(i % 251);
  save("a.png", encodePng(image));
  save("a.r8", bytesOf(image.bytes));
  const Values expected = gridOf(1500, 1450, [](int x, int z) { return (z * 1500 + x) % 251; });
  const auto check = [&](HeightmapOptions options, std::ptrdiff_t copies) {
    options.encoding = HeightEncoding::Meters;
    options.pixels = {1500, 1450};
    const auto namelessFiles = [] {
      return std::ranges::count_if(std::filesystem::directory_iterator("/proc/self/fd"),
                                   [](const auto& open) {
                                     std::error_code closed;
                                     return read_symlink(open.path(), closed).native().ends_with("(deleted)");
                                   });
    };
    const auto before = namelessFiles();
    const Reading reading(options, 2);
    CHECK(namelessFiles() - before == copies);
    if (!options.flip) CHECK(reading.values == expected);
    if (options.flip)
      CHECK(std::equal(expected.begin(), expected.begin() + 1500, reading.values.end() - 1500));
    checkAnyRegionMatchesTheWhole(reading.map.field(1500, 1450));
    checkAnyRegionMatchesTheWhole(reading.map.field(300, 100));
  };
  check({.path = "a.png"}, 1);
  check({.path = "a.png", .flip = true}, 1);
  check({.path = "a.r8"}, 0);
  check({.path = "a.r8", .flip = true}, 0);
  const std::string usual = temporaryFolder();
  setenv("TMPDIR", "absent", 1);
  check({.path = "a.png"}, 0);
  CHECK(contains(messageOf<RunError>([] { read({.path = "a.png", .flip = true}); }), "set TMPDIR"));
  setenv("TMPDIR", usual.c_str(), 1);
}

TEST_CASE("a cache loads each band once for chunks in their order, and forgets those far behind") {
  const Region whole{0, 0, 2000, 800};
  std::vector<int> loads(whole.rows);
  const HeightField field = cached({whole, [&](const Region& rows, HeightWindow&) {
                                      CHECK(rows.columns == whole.columns);
                                      for (int row = 0; row < rows.rows; ++row) ++loads[rows.row + row];
                                    }});
  HeightWindow window;
  field.read({0, 200, 41, 41}, window);  // Ahead of its turn.
  for (int chunk = 0; chunk < 2 * 20; ++chunk)
    field.read(Region{chunk % 2 * 40, chunk / 2 * 40, 41, 41}.grown(1), window);
  CHECK(loads == std::vector(whole.rows, 1));
  field.read({0, 0, 1, 1}, window);
  CHECK(loads.front() == 2);
}

TEST_CASE("a store gives back every bit, across its panels") {
  const Region whole{0, 0, 300, 1 << 14};
  SampleStore store(whole);
  HeightWindow rows{{0, 9000, 300, 3}, gridOf(300, 3, [](int x, int z) { return x + z / 3.0; })};
  rows.at(127, 9001) = kVoid;
  rows.at(128, 9001) = -0.0F;
  rows.at(299, 9002) = 1e-40F;
  store.write({rows.region, Values(900)});  // A second survey writes over the first.
  store.write(rows);
  HeightWindow back{rows.region, Values(900)};
  store.read({0, 9000, 100, 3}, back);
  store.read({100, 9000, 200, 3}, back);
  CHECK(bytesOf(back.values) == bytesOf(rows.values));
}

TEST_CASE("the range and the voids are found wherever in a row they lie") {
  constexpr int kLength = 11;
  for (int first = 0; first < kLength; ++first) {
    Values row(kLength, 3);
    row[first] = -0.0F;
    row[(first + 1) % kLength] = row[(first + 4) % kLength] = kVoid;
    row[(first + 2) % kLength] = 9;
    RasterStats stats;
    stats.include(row);
    stats.include(Values(kLength, kVoid));
    CHECK((stats.low == 0 && !std::signbit(stats.low)));
    CHECK(stats.high == 9);
    CHECK(stats.voids == 2 + kLength);
  }
}
