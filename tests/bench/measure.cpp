#include "bench/measure.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>

#include "base/text.hpp"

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

struct Cost {
  double seconds = 0;
  double mebibytes = 0;
};

/// Through GNU time, because a child of ours would start with our own peak. The output goes to `log`.
Cost costOf(const Words& command) {
  const Words timed{"sh", "-c", R"(exec /usr/bin/time -f %M -o peak "$@" >log 2>&1)", "sh"};
  const double seconds = secondsOf([&] { run(timed + command); });
  double kibibytes = 0;
  if (!(std::ifstream("peak") >> kibibytes)) throw std::runtime_error("GNU time gave no figure");
  return {seconds, kibibytes / 1024};
}

std::string firstErrorInLog() {
  std::ifstream log("log");
  for (std::string line; std::getline(log, line);) {
    if (lowerCase(line).find("error") != std::string::npos) return line;
  }
  return "it gave no reason";
}

}  // namespace

std::string Size::meaning(const std::string& measure) const {
  return fmt::format("{0} x {0}, {1}", side, measure);
}

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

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

void needPackage(const std::string& name) {
  needProgram("node");
  if (!std::filesystem::exists(NODE_MODULES "/" + name)) throw NotMeasured{"./dev bench installs " + name};
}

Words nodeScript(const std::string& name) {
  const std::string modules = "NODE_PATH=" NODE_MODULES, script = BENCH_FOLDER "/" + name;
  return {"env", modules, "node", "--max-old-space-size=16384", script};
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

Target twoThreadsOverOne(const std::string& name, const Words& words) {
  constexpr double kMax = 0.588;  // 1.7 times as fast.
  return {name, "time on two threads over time on one", kMax, [=] {
            return timeRatio(meshkilnRun(words + Words{"-j", "2"}), meshkilnRun(words + Words{"-j", "1"}));
          }};
}

Figure overSlowPeer(const Words& ours, const Words& peer) {
  const Cost before = costOf(quietCommand(ours));
  Cost theirs;
  try {
    theirs = costOf(peer);
  } catch (const std::runtime_error&) {
    throw NotMeasured{"the peer failed: " + firstErrorInLog()};
  }
  const double seconds = (before.seconds + costOf(quietCommand(ours)).seconds) / 2;
  return {seconds / theirs.seconds, fmt::format("{:.2f} s in {:.0f} MiB, and {:.1f} s in {:.0f} MiB", seconds,
                                                before.mebibytes, theirs.seconds, theirs.mebibytes)};
}

double peakMebibytes(const Words& words) {
  std::vector<double> peaks(3);
  std::ranges::generate(peaks, [&] { return costOf(quietCommand(words)).mebibytes; });
  return medianOf(peaks);
}

}  // namespace meshkiln::bench
