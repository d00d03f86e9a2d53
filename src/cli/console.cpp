#include "cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "base/file_set.hpp"
#include "base/text.hpp"

namespace meshkiln {
namespace {

constexpr int kBarWidth = 30;

std::atomic<bool> barIsDrawn = false;

/// Takes the bar's place. A closed standard error is no reason to fail.
void printOverBar(const std::string& text) {
  const std::string erase = barIsDrawn.exchange(false) ? fmt::format("\r{:{}}\r", "", kBarWidth + 8) : "";
  std::fputs((erase + text).c_str(), stderr);
}

}  // namespace

void reserveStandardStreams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void printData(std::string_view text) {
  FileSet output("-", "data", false);
  output.main().write(text);
  output.commit();
}

void printError(std::string_view message) {
  printNote(fmt::format("meshkiln: {}", message));
}

void printNote(std::string_view message) {
  printOverBar(printable(message) + "\n");
}

void failAtOnce() {
  removeAllTemporaries();
  try {
    if (std::current_exception()) throw;
    printError("internal error; please report the command");
  } catch (const std::exception& error) {
    std::fprintf(stderr, "meshkiln: %s; try fewer threads (-j)\n", error.what());
  }
  _exit(kStatusFailed);
}

Warn warningPrinter(bool quiet) {
  return [quiet](const std::string& message) {
    if (!quiet) printError("warning: " + message);
  };
}

ProgressBar::ProgressBar(bool quiet) : enabled_(!quiet && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  printOverBar("");
}

void ProgressBar::show(std::uint64_t done, std::uint64_t steps) {
  if (!enabled_ || done == steps) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < nextDraw_) return;
  nextDraw_ = now + std::chrono::milliseconds(100);
  const std::string filled(done * kBarWidth / steps, '#');
  std::fputs(fmt::format("\r[{:<{}}] {:3}%", filled, kBarWidth, 100 * done / steps).c_str(), stderr);
  barIsDrawn = true;
}

}  // namespace meshkiln
