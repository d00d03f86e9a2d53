#include "support/process.hpp"

#include <sys/mman.h>
#include <sys/wait.h>

#include <csignal>
#include <sstream>

#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

std::string textOf(const Descriptor& file) {
  return load("/proc/self/fd/" + std::to_string(file.get()));
}

}  // namespace

Process::Process(Words words, const std::function<void()>& setUp)
    : out_(memfd_create("out", MFD_CLOEXEC)), err_(memfd_create("err", MFD_CLOEXEC)), id_(fork()) {
  if (id_ != 0) {
    REQUIRE(id_ > 0);
    return;
  }
  dup2(out_.get(), STDOUT_FILENO);
  dup2(err_.get(), STDERR_FILENO);
  // A test run in the background inherits these as ignored.
  for (const int number : {SIGINT, SIGHUP}) std::signal(number, SIG_DFL);
  if (setUp) setUp();
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  execvp(words[0].c_str(), arguments.data());
  _exit(127);
}

void Process::signal(int number) const {
  kill(id_, number);
}

Outcome Process::wait() const {
  int status = 0;
  REQUIRE(waitpid(id_, &status, 0) == id_);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), textOf(out_), textOf(err_)};
}

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Outcome runMeshkiln(const Words& words, int status, const std::function<void()>& setUp) {
  Outcome outcome = Process(Words{MESHKILN_BINARY} + words, setUp).wait();
  std::string command = "meshkiln";
  for (const std::string& word : words) command += " " + word;
  REQUIRE_MESSAGE(outcome.status == status, command, "\n", outcome.err, outcome.out.substr(0, 500));
  return outcome;
}

std::vector<std::pair<std::string, std::string>> listedPresets() {
  std::vector<std::pair<std::string, std::string>> presets;
  std::istringstream lines(runMeshkiln({"presets"}).out);
  for (std::string name, type, rest; lines >> name >> type && std::getline(lines, rest);)
    presets.emplace_back(name, type);
  REQUIRE(presets.size() >= 6);
  return presets;
}

}  // namespace meshkiln::test
