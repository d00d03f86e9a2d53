#pragma once

#include <filesystem>
#include <string>

namespace meshkiln {

/// The file that a user meant by `written`, relative to `folder`; Windows's backslashes will do.
std::filesystem::path userPath(const std::string& written, const std::filesystem::path& folder);

/// The same, but it throws an InputError that starts with `place` if there is no such file.
std::filesystem::path existingPath(const std::string& written, const std::filesystem::path& folder,
                                   const std::string& place);

/// The last part of a path, even that of a folder with a slash after it.
std::string baseName(const std::filesystem::path& path);

}  // namespace meshkiln
