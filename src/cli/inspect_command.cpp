#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "tools/inspect.hpp"

namespace meshkiln {
namespace {

using OrderedJson = nlohmann::ordered_json;

OrderedJson jsonOf(const Inspection& report) {
  const auto& [low, high] = report.bounds;
  return {{"path", report.path},
          {"meshes", report.meshes},
          {"vertices", report.vertices},
          {"triangles", report.triangles},
          {"bounds", report.bounds.empty() ? OrderedJson()
                                           : OrderedJson{{low.x, low.y, low.z}, {high.x, high.y, high.z}}},
          {"watertight", report.watertight},
          {"problems", report.problems}};
}

std::string textOf(const Inspection& report) {
  const auto& [low, high] = report.bounds;
  std::string text =
      fmt::format("{}: {}, {}, {}, {}\n", printable(report.path), counted(report.meshes, "mesh", "meshes"),
                  counted(report.vertices, "vertex", "vertices"), counted(report.triangles, "triangle"),
                  report.watertight ? "watertight" : "open");
  if (!report.bounds.empty()) {
    text +=
        fmt::format("  bounds: ({}, {}, {}) to ({}, {}, {})\n", low.x, low.y, low.z, high.x, high.y, high.z);
  }
  for (const std::string& problem : report.problems) text += fmt::format("  fault: {}\n", printable(problem));
  return report.problems.empty() ? text + "  no faults\n" : text;
}

}  // namespace

int inspectCommand(const std::vector<std::string>& paths, bool json) {
  int status = kStatusDone;
  std::string list;
  for (const std::string& path : paths) {
    try {
      const Inspection report = inspect(path);
      if (!report.problems.empty()) status = std::max(status, kStatusFailed);
      if (json) {
        list += (list.empty() ? "[\n  " : ",\n  ") +
                jsonOf(report).dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
      } else {
        printData(textOf(report));
      }
    } catch (const InputError& error) {
      printError(error.what());
      status = kStatusBadInput;
    }
  }
  if (!list.empty()) printData(list + "\n]\n");
  return status;
}

}  // namespace meshkiln
