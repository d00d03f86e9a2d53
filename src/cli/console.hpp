#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

#include "base/error.hpp"

namespace meshkiln {

/// Gives each closed standard stream a stand-in that fails as it would. Otherwise the next file to be opened
/// would get its number, and with it the messages. Call it first.
void reserveStandardStreams();

inline constexpr int kStatusDone = 0;
inline constexpr int kStatusFailed = 1;
inline constexpr int kStatusBadInput = 2;

/// Standard output carries data only. Throws a RunError if the text does not arrive.
void printData(std::string_view text);

/// These print one line on standard error, whatever the text holds.
void printError(std::string_view message);
void printNote(std::string_view message);

/// Ends the process with status 1 and no temporary file, after a failure that no caller can catch: a
/// worker that cannot start the next thread.
[[noreturn]] void failAtOnce();

/// Prints warnings, or with `quiet` drops them.
Warn warningPrinter(bool quiet);

/// Drawn on standard error if that is a terminal; gone again afterwards.
class ProgressBar {
 public:
  explicit ProgressBar(bool quiet);
  ~ProgressBar();
  void show(std::uint64_t done, std::uint64_t steps);

 private:
  bool enabled_;
  std::chrono::steady_clock::time_point nextDraw_{};
};

}  // namespace meshkiln
