#include "config/user_path.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace meshkiln {

std::filesystem::path userPath(const std::string& written, const std::filesystem::path& folder) {
  std::error_code ignored;
  if (std::filesystem::exists(folder / written, ignored)) return folder / written;
  std::string slashed = written;
  std::ranges::replace(slashed, '\\', '/');
  return folder / slashed;
}

std::filesystem::path existingPath(const std::string& written, const std::filesystem::path& folder,
                                   const std::string& place) {
  std::error_code ignored;
  std::filesystem::path path = userPath(written, folder);
  if (!written.empty() && written.find('\0') == std::string::npos && std::filesystem::exists(path, ignored))
    return path;
  // "maps\new.png" is valid JSON, with a newline in it.
  if (std::ranges::any_of(written, [](char byte) { return (byte & 0xE0) == 0; }))
    throw InputError("{}: {} holds a control character; write a path with / or \\\\", place, written);
  throw InputError("{}: there is no file \"{}\"; check the path{}", place, (folder / written).string(),
                   folder.empty() ? "" : ", which is relative to the preset");
}

std::string baseName(const std::filesystem::path& path) {
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

}  // namespace meshkiln
