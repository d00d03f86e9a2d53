#pragma once

#include <string>

namespace meshkiln::gdal {

/// Throws an InputError unless an Esri ASCII grid holds exactly `columns` x `rows` plain numbers under a
/// sound header. GDAL would read a word as 0, and shift every later sample if one is missing.
void checkEsriGrid(const std::string& name, int columns, int rows);

}  // namespace meshkiln::gdal
