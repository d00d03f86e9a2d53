#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "base/output_file.hpp"
#include "base/workers.hpp"

namespace meshkiln {

/// Stores a value as it lies in memory, at any alignment, and returns its end.
template <typename Value>
char* put(char* out, const Value& value) {
  std::memcpy(out, &value, sizeof value);
  return out + sizeof value;
}

/// Writes records of one size, which the workers make a slice at a time.
class RecordWriter {
 public:
  /// Stores records `first` to `end` - 1 at `out`.
  using Fill = std::function<void(char* out, std::size_t first, std::size_t end)>;

  explicit RecordWriter(Workers& workers) : workers_(workers), slices_(workers.slots()) {}

  void write(OutputFile& file, std::size_t count, std::size_t recordBytes, const Fill& fill);

 private:
  Workers& workers_;
  std::vector<std::string> slices_;  // One for each of the workers' slots.
};

}  // namespace meshkiln
