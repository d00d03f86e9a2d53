#pragma once

#include <filesystem>
#include <string>

namespace meshkiln {

/// The file that a user meant by `written`, relative to `folder`; Windows's backslashes will do.
/// Throws an InputError that starts with `place` if there is none.
std::filesystem::path existingPath(const std::string& written, const std::filesystem::path& folder,
                                   const std::string& place);

}  // namespace meshkiln
