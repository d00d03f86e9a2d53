#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace meshkiln::fuzz {

/// While one lives, the program works in an empty temporary folder, and meshkiln finds no file outside it.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

 private:
  std::filesystem::path before_;
};

bool isInSandbox(const std::filesystem::path& path);

/// Writes a file, making its folder.
void save(const std::filesystem::path& path, std::string_view bytes);

/// Bytes by path.
using SavedFiles = std::map<std::string, std::string>;

SavedFiles filesBelow(const std::filesystem::path& folder);

}  // namespace meshkiln::fuzz
