#include <algorithm>
#include <charconv>

#include "base/file_set.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "pipeline/run.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

Destination destinationOf(const std::string& output) {
  using Kind = Destination::Kind;
  if (output.empty()) return {};
  if (output.ends_with('/')) return {Kind::Folder, output};
  if (std::error_code ignored; output != "-" && fs::is_directory(output, ignored)) {
    throw InputError("{0}: is a folder; write -o {0}/ for one file a chunk, or name a file", output);
  }
  return {isStream(output) ? Kind::Stream : Kind::File, output};
}

Request requestOf(ShapeType type, const BuildArguments& arguments) {
  Request request{type, arguments.preset, arguments.flags, destinationOf(arguments.output)};
  for (const std::string& assignment : arguments.assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw InputError("--set {}: write KEY=VALUE, as in --set output.up=z", assignment);
    }
    request.overrides.push_back({assignment.substr(0, equals), assignment.substr(equals + 1), true});
  }
  return request;
}

int threadsOf(const std::string& text) {
  constexpr int kMostThreads = 1024;
  if (text.empty()) return 0;
  int threads = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, threads).ptr != end || threads < 1 || threads > kMostThreads) {
    throw InputError("-j {}: write a number of threads from 1 to {}", text, kMostThreads);
  }
  return threads;
}

void checkOutputs(const BuildArguments& arguments) {
  if (arguments.printPreset) return;
  if (arguments.output.empty()) {
    throw InputError("no output is named; give -o FILE.glb (or another format), -o DIR/ or -o -");
  }
  if (arguments.json && (arguments.output == "-" || arguments.output == "/dev/stdout")) {
    throw InputError("--json: the mesh already goes to standard output; drop --json, or give -o a file");
  }
}

std::string summaryLine(const Preset& preset, const Summary& summary, std::chrono::duration<double> took) {
  const Tally& tally = summary.tally;
  const std::string path = preset.destination.path;
  return fmt::format("{}: {}, {}, {}, {} in {:.2f} s", path == "-" ? "standard output" : path,
                     counted(tally.meshes, "chunk"), counted(tally.vertices, "vertex", "vertices"),
                     counted(tally.triangles, "triangle"), byteSize(static_cast<double>(summary.bytes)),
                     took.count());
}

}  // namespace

InstructionSet instructionSetFor(const std::string& simd, const Warn& warn) {
  if (simd.empty()) return usableInstructionSet();
  const auto& names = kInstructionSetNames;
  const auto* const found = std::find(names.begin(), names.end(), lowerCase(simd));
  if (found == names.end()) throw InputError("--simd {}: choose {}", simd, listChoices(names));
  const auto highest = static_cast<InstructionSet>(found - names.begin());
  if (isOfThisArchitecture(highest)) return usableInstructionSet(highest);
  warn(fmt::format("--simd {}: has no effect on this kind of processor", simd));
  return usableInstructionSet();
}

int buildCommand(ShapeType type, const BuildArguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  const Warn warn = warningPrinter(arguments.quiet);
  RunOptions options{threadsOf(arguments.threads), instructionSetFor(arguments.simd, warn), warn};
  const Preset preset = loadPreset(requestOf(type, arguments), warn);
  checkOutputs(arguments);
  if (arguments.printPreset) {
    printData(preset.resolved + "\n");
    return kStatusDone;
  }
  ProgressBar bar(arguments.quiet);
  options.progress = [&](std::uint64_t done, std::uint64_t steps) { bar.show(done, steps); };
  if (arguments.json) options.report = printData;
  const Summary summary = run(preset, options);
  if (!arguments.quiet) printNote(summaryLine(preset, summary, std::chrono::steady_clock::now() - start));
  return kStatusDone;
}

}  // namespace meshkiln
