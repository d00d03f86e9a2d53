#include <sys/resource.h>

#include <random>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "raster/fill.hpp"
#include "raster/reading.hpp"
#include "raster/resample.hpp"
#include "raster/row_band.hpp"
#include "raster/row_store.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

class GridRows : public RowStream {
 public:
  GridRows(Values values, int columns)
      : RowStream(columns, static_cast<int>(values.size()) / columns), values_(std::move(values)) {}
  void finish() override {}

 private:
  void produce(int row, std::span<float> values) override {
    std::copy_n(&values_[row * values.size()], values.size(), values.begin());
  }
  Values values_;
};

Values resample(const Values& values, int from, int columns, int rows) {
  return valuesOf(*resampled(std::make_unique<GridRows>(values, from), columns, rows, "grid"));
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
  const Values island = gridOf(5, 5, [](int x, int z) { return x == 2 && z == 2 ? 1 : kVoid; });
  CHECK_THROWS_AS(resample(island, 5, 2, 2), InputError);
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

TEST_CASE("a band gives each chunk its samples, reading ahead by at most a row of chunks") {
  const Region whole{0, 0, 50, 83};
  const auto height = [](int x, int z) { return x + 100 * z; };
  for (const auto& [every, threads] : {std::pair{1, 1}, {17, 1}, {1, 2}, {3, 3}, {17, 2}}) {
    auto stream = std::make_unique<GridRows>(gridOf(whole.columns, whole.rows, height), whole.columns);
    const RowStream& watched = *stream;
    std::vector<std::pair<Region, RowBand::Rows>> taken;
    {
      RowBand band(std::move(stream));
      SideTask ahead;
      const auto take = [&, step = every, isAlone = threads == 1](std::size_t index, std::size_t) {
        const int chunk = static_cast<int>(index) * step;
        const Region region = overlap({chunk % 5 * 10, chunk / 5 * 10, 11, 11}, whole).grown(1);
        taken.emplace_back(region, band.take(region, ahead));
        if (chunk % 2 == 0) return;
        taken.pop_back();
        ahead.wait();
        const Region known = overlap(region, whole);
        CHECK(watched.rowsRead() == std::min(known.row + (isAlone ? 1 : 2) * known.rows, whole.rows));
      };
      const auto nothing = [](std::size_t, std::size_t) {};
      Workers(threads).inOrder((5 * 9 - 1) / every + 1, {take, nothing, nothing, &ahead});
    }
    for (const auto& [region, rows] : taken) {
      const Region known = overlap(region, whole);
      HeightWindow window;
      window.moveTo(known, whole);
      rows.copyTo(region, window);
      CHECK(window.values == gridOf(known.columns, known.rows,
                                    [&](int x, int z) { return height(known.column + x, known.row + z); }));
    }
  }
}

TEST_CASE("a spool gives back every bit, of whole numbers and of the rest") {
  const std::vector<Values> rows{{-32767, 0, 32767}, {kVoid, 5, -5}, {-32768, 1, 2},       {32768, 1, 2},
                                 {1, 2, 0.5},        {1, -0.0F, 2},  {3e9F, 1e-40F, kVoid}};
  RowStore store = RowStore::spooled(3, 1 << 20);  // Too large to stay in memory.
  for (int row = 0; row < std::ssize(rows); ++row) {
    store.put(row, rows[rows.size() - 1 - row]);  // A second survey writes over the first.
    store.put(row, rows[row]);
  }
  for (int row = 0; row < std::ssize(rows); ++row) {
    Values values(3);
    store.get(row, values);
    CHECK(bytesOf(values) == bytesOf(rows[row]));
  }
}

TEST_CASE("a spool mistakes no number near the 16-bit ones for another") {
  RowStore store = RowStore::spooled(1, 1 << 22);
  std::size_t changed = 0;
  for (int halves = -140'000; halves <= 140'000; halves += 3) {
    const Values row{static_cast<float>(halves) / 2};
    Values values(1);
    store.put(0, row);
    store.get(0, values);
    changed += bytesOf(values) == bytesOf(row) ? 0 : 1;
  }
  CHECK(changed == 0);
}

TEST_CASE("a large spool gives back its room as it is read, and keeps the rows to come") {
  constexpr int kColumns = 4001, kRows = 3203;  // Three files, the last one short.
  const auto rowOf = [](int row) {
    return gridOf(kColumns, 1, [&](int x, int) { return x - row + (row % 3 == 0 ? 0.5 : 0); });
  };
  const auto before = openFiles();
  RowStore store = RowStore::spooled(kColumns, kRows);
  std::vector<int> rows;
  for (int row = 0; row < kRows; ++row) {
    if (row % 1068 < 3 || row % 1068 > 1064) rows.push_back(row);
  }
  for (const int row : rows) store.put(row, rowOf(row));
  for (const int row : rows) {
    store.dropBefore(row);
    Values values(kColumns);
    store.get(row, values);
    CHECK(values == rowOf(row));
    CHECK(openFiles() - before == 3 - row / 1068);
  }
}

TEST_CASE("a spool makes do with one file when few may be open") {
  rlimit usual{};
  REQUIRE(getrlimit(RLIMIT_NOFILE, &usual) == 0);
  const auto before = openFiles();
  const rlimit low{static_cast<rlim_t>(before + 8), usual.rlim_max};
  REQUIRE(setrlimit(RLIMIT_NOFILE, &low) == 0);
  const RowStore store = RowStore::spooled(4001, 3203);
  REQUIRE(setrlimit(RLIMIT_NOFILE, &usual) == 0);
  CHECK(openFiles() - before == 1);
}

TEST_CASE("the range and the voids are found wherever in a row they lie") {
  constexpr int kLength = 11;
  for (int first = 0; first < kLength; ++first) {
    Values row(kLength, 3);
    row[first] = -0.0F;
    row[(first + 1) % kLength] = row[(first + 4) % kLength] = kVoid;
    row[(first + 2) % kLength] = 9;
    RasterStats facts;
    facts.include(row);
    facts.include(Values(kLength, kVoid));
    CHECK((facts.low == 0 && !std::signbit(facts.low)));
    CHECK(facts.high == 9);
    CHECK(facts.voids == 2 + kLength);
  }
}
