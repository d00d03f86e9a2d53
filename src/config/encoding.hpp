#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace meshkiln {

/// The text of a file that starts with an ASCII character, as UTF-8 with no byte-order mark. Reads
/// UTF-8, UTF-16 and UTF-32, and with a warning Windows-1252. Refuses what is not text.
std::string toUtf8(std::string_view bytes, const std::string& source, const Warn& warn);

}  // namespace meshkiln
