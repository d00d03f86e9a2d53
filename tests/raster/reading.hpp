#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "raster/heightmap.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

using Values = std::vector<float>;

/// Stands for a void in `Values`, where NaN would equal nothing.
inline constexpr float kHole = -1e9F;

inline Values valuesOf(const HeightField& field, const std::optional<Region>& region = {}) {
  HeightWindow window;
  field.read(region.value_or(field.whole()), window);
  Values values = std::move(window.values);
  std::ranges::replace_if(
      values, [](float value) { return std::isnan(value); }, kHole);
  return values;
}

template <typename Height>
Values gridOf(int columns, int rows, Height height) {
  Values values;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column)
      values.push_back(static_cast<float>(height(column, row)));
  }
  return values;
}

inline std::ptrdiff_t openFiles() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}) - 1;
}

/// A heightmap, surveyed and read to its end.
struct Reading {
  explicit Reading(const HeightmapOptions& options, int threads = 1)
      : map(options, [this](const std::string& message) { warnings += message + '\n'; }) {
    Workers workers(threads);
    map.survey(workers);
    values = valuesOf(map.field(map.columns(), map.rows()));
  }

  std::string warnings;
  Heightmap map;
  Values values;
};

inline Values read(const HeightmapOptions& options) {
  return Reading(options).values;
}

/// Checks that the refusal names the file and holds `part`.
inline void checkRefused(const HeightmapOptions& options, std::string_view part) {
  const std::string message = messageOf<InputError>([&] { read(options); });
  INFO(options.path.string(), " gave: ", message);
  CHECK(message.starts_with(options.path.string() + ": "));
  CHECK(contains(message, part));
}

}  // namespace meshkiln::test
