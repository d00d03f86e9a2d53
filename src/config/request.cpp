#include "config/request.hpp"

#include "base/error.hpp"

namespace meshkiln {

Override overrideOf(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError("--set {}: write KEY=VALUE, as in --set output.up=z", assignment);
  }
  return {assignment.substr(0, equals), assignment.substr(equals + 1), true};
}

}  // namespace meshkiln
