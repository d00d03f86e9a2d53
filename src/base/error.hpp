#pragma once

#include <fmt/format.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace meshkiln {

/// `what()` ends at a zero byte, which a message may quote from the user's file.
inline std::string withZerosSpelled(std::string_view message) {
  std::string spelled;
  for (const char byte : message) spelled += byte == '\0' ? "\\x00" : std::string(1, byte);
  return spelled;
}

/// The command line, a preset or an input file is wrong, or the job is over a limit: status 2.
/// The message reads "where: what; the remedy".
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(withZerosSpelled(fmt::format(message, std::forward<Args>(args)...))) {}
};

/// The job was sound and the machine failed it (disk, permissions): status 1.
class RunError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit RunError(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// Takes a warning for the user. Only the command line prints.
using Warn = std::function<void(const std::string&)>;

}  // namespace meshkiln
