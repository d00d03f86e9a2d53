#pragma once

#include <string>
#include <string_view>

// Users' text, respelled so that no reader takes part of it for syntax. A name that has to change gets
// a short hash of the original, so distinct names stay distinct.

namespace meshkiln {

/// For the rest of an OBJ line: valid UTF-8 with no control character, '#' or backslash.
std::string safeLine(std::string_view name);

/// For one word of an OBJ or MTL line: also with no white space and no leading '-'.
std::string safeWord(std::string_view name);

/// "STEM.EXTENSION" as one such word, with no slash, and short enough for a file system.
std::string safeFileName(std::string_view stem, std::string_view extension);

/// A file name, in any encoding, as a relative URI.
std::string uriOf(std::string_view fileName);

}  // namespace meshkiln
