#include "support/scratch.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace meshkiln::test {

namespace fs = std::filesystem;

Scratch::Scratch() : before_(fs::current_path()) {
  std::string pattern = (fs::temp_directory_path() / "meshkiln-test-XXXXXX").string();
  REQUIRE(mkdtemp(pattern.data()) != nullptr);
  folder_ = pattern;
  fs::current_path(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
  fs::remove_all(folder_, ignored);
}

std::string save(const std::string& path, std::string_view bytes) {
  if (fs::path(path).has_parent_path()) fs::create_directories(fs::path(path).parent_path());
  std::ofstream file(path, std::ios::binary);
  file << bytes << std::flush;
  REQUIRE(file.good());
  return path;
}

std::string load(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.good(), path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string widened(std::string_view text, std::size_t width, bool bigEndian) {
  std::string wide;
  for (const char letter : text)
    wide += bigEndian ? std::string(width - 1, '\0') + letter : letter + std::string(width - 1, '\0');
  return wide;
}

std::map<std::string, std::string> contents(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder).string()] = load(entry.path());
  }
  return files;
}

}  // namespace meshkiln::test
