#pragma once

#include "fuzz/target.hpp"

namespace meshkiln::fuzz {

/// Sets a key from the table to a value of its kind, often an extreme one, or else does `mutateJson`.
void mutatePreset(std::string& document, Random& random);

/// The same for lines of KEY=VALUE.
void mutateAssignments(std::string& document, Random& random);

/// Replaces, removes or repeats one value. Text that is not JSON has a number replaced instead.
void mutateJson(std::string& document, Random& random);

/// Replaces one number in any text by one at the edge of some type.
void mutateNumber(std::string& document, Random& random);

/// Words worth inserting into a target's documents, escaped for a libFuzzer dictionary.
std::vector<std::string> dictionaryFor(std::string_view target);

}  // namespace meshkiln::fuzz
