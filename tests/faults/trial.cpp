#include "faults/trial.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <cstdlib>
#include <optional>

#include "cli/images.hpp"

namespace meshkiln::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

Files outputs() {
  return fs::exists("out") ? contents("out") : Files();
}

std::optional<std::string> bytesIn(const Files& files, const std::string& name) {
  const auto found = files.find(name);
  return found == files.end() ? std::nullopt : std::optional(found->second);
}

Words namesOf(const Files& files) {
  Words names;
  for (const auto& [name, bytes] : files) names.push_back(name);
  return names;
}

bool isMeshWithCompanions(const std::string& name) {
  return name.ends_with(".gltf") || name.ends_with(".obj");
}

/// The files that a mesh, its materials or a manifest name.
Words referredToBy(const Files& files, const std::string& name) {
  if (!isMeshWithCompanions(name) && !name.ends_with(".json")) return {};
  const std::string text =
      files.at(name) + bytesIn(files, fs::path(name).replace_extension("mtl")).value_or("");
  Words names;
  for (const auto& [other, bytes] : files) {
    if (contains(text, fs::path(other).filename().native())) names.push_back(other);
  }
  return names;
}

std::string differences(const Files& one, const Files& other) {
  Files both = one;
  both.insert(other.begin(), other.end());
  std::string names;
  for (const auto& [name, bytes] : both) {
    if (bytesIn(one, name) != bytesIn(other, name)) names += name + " ";
  }
  return names;
}

/// What the modes read.
void saveInputs() {
  savePlainPng("old/wood.png", {200, 100, 0});
  savePlainPng("new/wood.png", {0, 100, 200});
  savePng("hills.png", {5, 3, 1}, [](int x, int y, int) { return 40 * x + 9 * y; });
  fs::create_directories("spool");
}

}  // namespace

FaultTrial::FaultTrial(OutputMode mode) : mode_(std::move(mode)) {
  saveInputs();
  fs::remove_all("out");
  for (const Words& words : mode_.earlier) runMeshkiln(words);
  old_ = outputs();
  printed_ = runMeshkiln(mode_.command).out;
  new_ = outputs();
  REQUIRE((old_ != new_ || !printed_.empty()));
}

void FaultTrial::restoreOldFiles() const {
  fs::remove_all("out");
  for (const auto& [name, bytes] : old_) save("out/" + name, bytes);
}

StruckOutcome FaultTrial::run(const Fault& fault) const {
  restoreOldFiles();
  return runAgain(fault);
}

StruckOutcome FaultTrial::runAgain(const Fault& fault) const {
  const Descriptor shared(memfd_create("fault", 0));
  REQUIRE(ftruncate(shared.get(), sizeof(FaultRecord)) == 0);
  void* const memory =
      mmap(nullptr, sizeof(FaultRecord), PROT_READ | PROT_WRITE, MAP_SHARED, shared.get(), 0);
  REQUIRE(memory != MAP_FAILED);
  const auto* const record = new (memory) FaultRecord{fault};
  const auto inject = [&] {
    const char* const given = std::getenv("ASAN_OPTIONS");
    const std::string options = std::string(given != nullptr ? given : "") + ":verify_asan_link_order=0";
    setenv("ASAN_OPTIONS", options.c_str(), 1);
    setenv("LD_PRELOAD", FAULT_INJECTOR, 1);
    setenv(kFaultRecordVariable, std::to_string(shared.get()).c_str(), 1);
    setenv("TMPDIR", "spool", 1);
    const rlimit noCoreFile{};
    setrlimit(RLIMIT_CORE, &noCoreFile);
  };
  StruckOutcome outcome{Process(Words{MESHKILN_BINARY} + mode_.command, inject).wait(), record->struck,
                        record->seen};
  REQUIRE_MESSAGE(record->loaded.load(), outcome.err);
  munmap(memory, sizeof(FaultRecord));
  return outcome;
}

unsigned FaultTrial::strikeEach(Fault fault, const std::function<void(const StruckOutcome&)>& check) const {
  unsigned kinds = 0;
  for (fault.nth = 1;; ++fault.nth) {
    const StruckOutcome outcome = run(fault);
    INFO(mode_.name, ": call ", fault.nth, ", of kind ", outcome.struck, ": ", outcome.err);
    if (outcome.struck == 0) {
      checkDone(outcome);
      return kinds;
    }
    kinds |= outcome.struck;
    check(outcome);
  }
}

void FaultTrial::checkWhole() const {
  const Files now = outputs();
  for (const std::string& name : namesOf(now)) {
    if (name.ends_with(".tmp") || now.at(name) == bytesIn(old_, name)) continue;
    REQUIRE_MESSAGE((now.at(name) == bytesIn(new_, name)), name, " is neither old nor new");
    for (const std::string& other : referredToBy(new_, name))
      CHECK_MESSAGE((bytesIn(now, other) == new_.at(other)), name, " came before ", other);
  }
  for (const std::string& name : namesOf(old_))
    CHECK_MESSAGE((now.contains(name) || !new_.contains(name)), name, " is lost");
}

void FaultTrial::checkTidy() const {
  checkWhole();
  const Files now = outputs();
  for (const std::string& name : namesOf(now)) CHECK_MESSAGE(!name.ends_with(".tmp"), name, " is left");
  CHECK(fs::is_empty("spool"));
  for (const std::string& name : namesOf(new_)) {
    if (!isMeshWithCompanions(name) || bytesIn(now, name) == new_.at(name)) continue;
    for (const std::string& other : referredToBy(new_, name)) {
      const bool isShared = !other.starts_with(fs::path(name).replace_extension().native());
      CHECK_MESSAGE((isShared || bytesIn(now, other) == bytesIn(old_, other)), other, " came without ", name);
    }
  }
}

void FaultTrial::checkDone(const Outcome& outcome) const {
  CHECK(outcome.status == 0);
  CHECK((outcome.out == printed_));
  CHECK(differences(outputs(), new_) == "");
}

void FaultTrial::checkRerunMends() const {
  checkDone(runMeshkiln(mode_.command));
}

}  // namespace meshkiln::test
