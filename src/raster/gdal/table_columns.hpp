#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace meshkiln::gdal {

/// Where a table of points keeps its coordinates, and what their names say of them.
struct TableColumns {
  std::size_t x = 0, y = 1, z = 2;
  std::string groundUnit{};  // "degrees", a length, or empty.
  std::string heightUnit{};  // As the name spells it; may be empty.
  bool isDepth = false;
};

/// Whether one of the names is that of x, and another that of y.
bool namesCoordinates(std::span<const std::string> names);

/// By their names, or else the first three. `point` is a row of the table, in which labels show.
/// Throws an InputError if the names leave the choice of the height open.
TableColumns columnsOf(std::span<const std::string> names, std::span<const std::string> point);

/// Whether it is a unit and no more, as in a row of units below the names.
bool isUnitName(const std::string& text);

}  // namespace meshkiln::gdal
