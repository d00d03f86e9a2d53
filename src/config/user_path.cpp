#include "config/user_path.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace meshkiln {

std::filesystem::path existingPath(const std::string& written, const std::filesystem::path& folder,
                                   const std::string& place) {
  const bool hasControl =
      std::any_of(written.begin(), written.end(), [](char byte) { return (byte & 0xE0) == 0; });
  std::string slashed = written;
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  for (const std::string& spelling : {written, slashed}) {
    std::error_code ignored;
    const bool usable = !spelling.empty() && spelling.find('\0') == std::string::npos;
    if (usable && std::filesystem::exists(folder / spelling, ignored)) return folder / spelling;
  }
  // "maps\new.png" is valid JSON, with a newline in it.
  if (hasControl)
    throw InputError("{}: {} holds a control character; write a path with / or \\\\", place, written);
  throw InputError("{}: there is no file \"{}\"; check the path{}", place, (folder / written).string(),
                   folder.empty() ? "" : ", which is relative to the preset");
}

std::string baseName(const std::filesystem::path& path) {
  return (path.has_filename() ? path : path.parent_path()).filename().string();
}

}  // namespace meshkiln
