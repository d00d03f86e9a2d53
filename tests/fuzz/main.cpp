// libFuzzer's entry points. It leaves alone the arguments that start with two dashes:
//   fuzz --target=NAME --prepare=FOLDER    writes FOLDER/seeds/ and FOLDER/dictionary
//   fuzz --target=NAME [-FLAG...] CORPUS   fuzzes; with files in place of a corpus, replays them

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>

#include "base/error.hpp"
#include "fuzz/mutators.hpp"
#include "fuzz/sandbox.hpp"
#include "fuzz/target.hpp"

namespace meshkiln::fuzz {
namespace {

constexpr std::array kTargets{&kPresetTarget, &kSetTarget, &kManifestTarget, &kPgmTarget,
                              &kRawTarget,    &kStlTarget, &kPlyTarget,      &kInspectTarget};

const FuzzTarget* target = nullptr;

Sample sampleOf(const std::uint8_t* data, std::size_t size) {
  std::string bytes(data, data + size);
  bytes.resize(std::max(size, target->choiceBytes));
  const std::size_t start = target->choiceBytes;
  const std::size_t mark = std::min(bytes.find(kCompanionMark, start), bytes.size());
  return {bytes.substr(0, start), bytes.substr(start, mark - start),
          bytes.substr(std::min(mark + kCompanionMark.size(), bytes.size()))};
}

std::string bytesOf(const Sample& sample) {
  const std::string start = sample.choices + sample.document;
  return sample.companion.empty() ? start : start + std::string(kCompanionMark) + sample.companion;
}

std::string valueOf(std::string_view flag, std::span<char*> arguments) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(flag)) return std::string(argument.substr(flag.size()));
  }
  return {};
}

void prepare(const std::filesystem::path& folder) {
  const Sandbox sandbox;
  int number = 0;
  for (const Sample& seed : target->seeds()) save(folder / "seeds" / std::to_string(++number), bytesOf(seed));
  std::string dictionary;
  for (const std::string& word : dictionaryFor(target->name)) dictionary += fmt::format("\"{}\"\n", word);
  save(folder / "dictionary", dictionary);
}

void start(std::span<char*> arguments) {
  const std::string name = valueOf("--target=", arguments);
  const auto* const found = std::ranges::find(kTargets, name, &FuzzTarget::name);
  if (found == kTargets.end()) {
    fmt::print(stderr, "fuzz: no target is called \"{}\"; give --target= and one of:", name);
    for (const FuzzTarget* known : kTargets) fmt::print(stderr, " {}", known->name);
    fmt::print(stderr, "\n");
    std::exit(2);
  }
  target = *found;
  const std::string folder = valueOf("--prepare=", arguments);
  if (folder.empty()) return;
  prepare(std::filesystem::absolute(folder));
  std::exit(0);
}

}  // namespace

void require(bool holds, std::string_view promise, std::string_view detail) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n{}\n", promise, detail);
  std::abort();
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);

int LLVMFuzzerInitialize(int* count, char*** arguments) {
  start({*arguments, static_cast<std::size_t>(*count)});
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Sandbox sandbox;
  try {
    target->test(sampleOf(data, size));
  } catch (const InputError& refusal) {
    require(*refusal.what() != '\0', "a refusal says why");
  }
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room, unsigned seed) {
  Random random(seed);
  Sample sample = sampleOf(data, size);
  const auto draw = random() % 8;
  if (draw == 0 && !sample.choices.empty()) {
    sample.choices[random() % sample.choices.size()] = static_cast<char>(random());
  } else if (draw < 6 && target->mutate != nullptr) {
    target->mutate(sample.document, random);
  }
  const std::string bytes = bytesOf(sample);
  if (bytes.size() > room || bytes == std::string(data, data + size))
    return LLVMFuzzerMutate(data, size, room);
  std::ranges::copy(bytes, data);
  return bytes.size();
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace meshkiln::fuzz
