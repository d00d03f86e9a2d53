#pragma once

#include <string>

namespace meshkiln {

/// A JSON Schema (draft-07) of presets, from the table of keys. It takes each key and value in its plain
/// spelling only, so it is stricter than the reader.
std::string presetSchema();

}  // namespace meshkiln
