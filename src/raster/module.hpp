#pragma once

#include <string_view>

namespace meshkiln {

/// A part of meshkiln that is a file of its own, because its library is slow to load or may be absent.
struct Module {
  std::string_view file;
  const char* pathVariable;  // In the environment, it names another file.
  const char* symbol;        // A structure that starts with an int, its version.
  int version;
  std::string_view library;
  std::string_view buildPackage, runPackage;  // Debian's.
};

/// Returns the symbol; the module stays loaded. Throws an InputError that starts with `name`.
const void* loadModule(const Module& module, std::string_view name);

}  // namespace meshkiln
