#include "fuzz/sandbox.hpp"

#include <cstdlib>
#include <fstream>

#include "base/read_file.hpp"
#include "fuzz/target.hpp"

namespace meshkiln::fuzz {
namespace {

namespace fs = std::filesystem;

std::string sandboxFolder;  // With a slash after it; empty while there is none.

}  // namespace

// meshkiln asks for the status of a path that a document names before it opens it. The linker sends that
// call here, so that the rule holds however a format spells or escapes its paths.
#define STATUS_SYMBOL "_ZNSt10filesystem6statusERKNS_7__cxx114pathERSt10error_code"
fs::file_status trueStatus(const fs::path& path, std::error_code& error) asm("__real_" STATUS_SYMBOL);
fs::file_status confinedStatus(const fs::path& path, std::error_code& error) asm("__wrap_" STATUS_SYMBOL);

fs::file_status confinedStatus(const fs::path& path, std::error_code& error) {
  if (sandboxFolder.empty() || isInSandbox(path)) return trueStatus(path, error);
  error = std::make_error_code(std::errc::no_such_file_or_directory);
  return fs::file_status(fs::file_type::not_found);
}

Sandbox::Sandbox() : before_(fs::current_path()) {
  std::string pattern = fs::temp_directory_path() / "meshkiln-fuzz-XXXXXX";
  require(mkdtemp(pattern.data()) != nullptr, "the temporary folder can be written", pattern);
  fs::current_path(pattern);
  sandboxFolder = fs::current_path() / "";
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::current_path(before_, ignored);
  fs::remove_all(sandboxFolder, ignored);
  sandboxFolder.clear();
}

bool isInSandbox(const fs::path& path) {
  // The system reads a name only up to a zero byte.
  return (fs::path(sandboxFolder) / path.c_str() / "").lexically_normal().native().starts_with(sandboxFolder);
}

void save(const fs::path& path, std::string_view bytes) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  std::ofstream file(path, std::ios::binary);
  file << bytes << std::flush;
  require(file.good(), "the fuzzer's own files can be written", path.native());
}

SavedFiles filesBelow(const fs::path& folder) {
  SavedFiles files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path()] = readFile(entry.path());
  }
  return files;
}

}  // namespace meshkiln::fuzz
