#include "bench/measure.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>

namespace meshkiln::bench {
namespace {

double secondsOf(const Action& action) {
  std::filesystem::remove_all("out");
  std::filesystem::create_directory("out");
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double longestSecondsOf(const std::vector<Action>& actions) {
  double longest = 0;
  for (const Action& action : actions) longest = std::max(longest, secondsOf(action));
  return longest;
}

double medianOf(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

Words quietCommand(Words words) {
  words.insert(words.begin(), MESHKILN_BINARY);
  words.emplace_back("-q");
  return words;
}

}  // namespace

void run(Words words) {
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, words[0].c_str(), nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(words[0] + " failed");
  }
}

void needProgram(const std::string& program) {
  try {
    run({"sh", "-c", R"(command -v "$0" >/dev/null)", program});
  } catch (const std::runtime_error&) {
    throw NotMeasured{program + " is not on the PATH"};
  }
}

Action meshkilnRun(Words words) {
  return [command = quietCommand(std::move(words))] { run(command); };
}

Figure timeRatio(const Action& ours, const Action& theirs, int rounds) {
  return timeRatio(ours, std::vector{theirs}, rounds);
}

Figure timeRatio(const Action& ours, const std::vector<Action>& theirs, int rounds) {
  secondsOf(ours);
  longestSecondsOf(theirs);
  std::vector<double> ourTimes, theirTimes, ratios;
  for (int round = 0; round < rounds; ++round) {
    ourTimes.push_back(secondsOf(ours));
    theirTimes.push_back(longestSecondsOf(theirs));
    ratios.push_back(ourTimes.back() / theirTimes.back());
  }
  return {medianOf(ratios),
          fmt::format("{:.1f} ms and {:.1f} ms", 1000 * medianOf(ourTimes), 1000 * medianOf(theirTimes))};
}

double peakMebibytes(Words words) {
  // Through GNU time, because a child of ours would start with our own peak.
  words = quietCommand(std::move(words));
  words.insert(words.begin(), {"/usr/bin/time", "-f", "%M", "-o", "peak"});
  secondsOf([&] { run(words); });
  double kibibytes = 0;
  if (!(std::ifstream("peak") >> kibibytes)) throw std::runtime_error("GNU time gave no figure");
  return kibibytes / 1024;
}

}  // namespace meshkiln::bench
