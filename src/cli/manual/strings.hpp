#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

/// The parts between separators, empty ones too.
std::vector<std::string> splitAt(std::string_view text, std::string_view separator);

std::string joinedBy(std::span<const std::string> parts, std::string_view separator);

/// Puts a backslash before each character that is in `special`.
std::string backslashed(std::string_view text, std::string_view special);

/// One word for bash or zsh.
std::string shellQuoted(std::string_view text);

/// The first sentence of some help, on one line and without its full stop: what fits in a menu.
std::string firstSentence(std::string_view help);

}  // namespace meshkiln
