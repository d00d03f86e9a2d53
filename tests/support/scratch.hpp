#pragma once

#include <doctest/doctest.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace meshkiln::test {

/// A fixture: the test runs in an empty folder of its own, which is removed afterwards.
class Scratch {
 public:
  Scratch();
  ~Scratch();

 private:
  std::filesystem::path before_;
  std::filesystem::path folder_;
};

/// Writes a file, making its folder, and returns its path.
std::string save(const std::string& path, std::string_view bytes);
std::string load(const std::filesystem::path& path);

/// Each byte as a unit of UTF-16 or UTF-32, with no byte-order mark.
std::string widened(std::string_view text, std::size_t width, bool bigEndian);

/// Every file below `folder`, hidden ones too, by relative path.
std::map<std::string, std::string> contents(const std::filesystem::path& folder = ".");

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The message of the `Error` that `action` throws. The test fails if it throws none.
template <typename Error, typename Action>
std::string messageOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  FAIL_CHECK("nothing was thrown");
  return {};
}

}  // namespace meshkiln::test
