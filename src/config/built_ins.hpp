#pragma once

#include <span>
#include <string>
#include <string_view>

namespace meshkiln {

/// A file of presets/, compiled in.
struct BuiltIn {
  std::string_view name;
  std::string_view text;  // Strict JSON.

  /// The text under a top-level key such as "type" or "description".
  std::string field(const std::string& key) const;
};

/// In the order of their names.
std::span<const BuiltIn> builtIns();

/// Throws an InputError that lists the names, after `place`.
const BuiltIn& builtInNamed(std::string_view name, const std::string& place,
                            const std::string& otherRemedy = {});

}  // namespace meshkiln
