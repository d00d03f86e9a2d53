#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace meshkiln {

using Json = nlohmann::json;

/// Parses JSON as people save it: any byte-order mark, UTF-16, comments, trailing commas, TRUE.
/// Refuses a repeated key, and text over the limits of size and depth. `source` names it in messages.
Json parseLenient(std::string_view bytes, const std::string& source, const Warn& warn);

/// True if `text` is one JSON value, so that `parseLenient` can fail only on a repeated key or a limit.
bool isJson(std::string_view text);

/// A value as a message shows it: short, and on one line.
std::string shown(const Json& value);

}  // namespace meshkiln
