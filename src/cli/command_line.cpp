#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/help.hpp"
#include "pipeline/run.hpp"

namespace meshkiln {
namespace {

/// What the parser fills, and the status that the subcommand leaves.
struct Parsed {
  BuildArguments build;
  PreviewArguments preview;
  std::vector<std::string> files;
  std::string name;
  int status = kStatusDone;
};

CLI::App& addCommand(CLI::App& app, std::string_view name) {
  const CommandHelp help = helpFor(name);
  return *app.add_subcommand(std::string(name), std::string(help.summary))->footer(std::string(help.footer));
}

/// An empty argument is most often an unset shell variable, and must not pass for "the default".
CLI::Option* addText(CLI::App& command, const std::string& names, std::string& text,
                     const std::string& placeholder, std::string_view help) {
  const auto notEmpty = [](const std::string& value) { return value.empty() ? "the value is empty" : ""; };
  return command.add_option(names, text, wrapped(help))->type_name(placeholder)->check(notEmpty);
}

/// One value each time, so that it does not swallow the preset after it.
CLI::Option* addRepeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                           const std::string& placeholder, std::string_view help) {
  return command.add_option(name, values, wrapped(help))
      ->type_name(placeholder)
      ->expected(1)
      ->allow_extra_args(false)
      ->take_all();
}

void addRunOptions(CLI::App& command, std::string& threads, bool& quiet) {
  addText(command, "-j,--threads", threads, "N", "Threads. By default, every usable core.");
  command.add_flag("-q,--quiet", quiet, "Print errors only.");
}

CLI::Option* addKeyFlag(CLI::App& command, const Key& key, const Flag& flag, const std::string& path,
                        std::vector<Override>& overrides) {
  const std::string name = fmt::format("--{}", flag.name);
  const std::string help = wrapped(flag.help.empty() ? key.help : flag.help);
  const auto set = [&overrides, path](const std::string& value) { overrides.push_back({path, value}); };
  // On parse, so that of two flags for one key the later wins.
  if (!flag.value.empty()) {
    return command
        .add_flag_callback(
            name, [set, value = flag.value] { set(std::string(value)); }, help)
        ->disable_flag_override()
        ->trigger_on_parse();
  }
  // With its value forgotten, a flag takes the next flag for it.
  const auto notAFlag = [](const std::string& value) {
    return value == "-o" || value.starts_with("--") ? "needs a value" : "";
  };
  return command.add_option_function<std::string>(name, set, help)
      ->check(notAFlag)
      ->type_name(placeholderFor(key.rule))
      ->trigger_on_parse();
}

/// Another shape's flag is hidden but accepted, to get the same warning as its key.
void addKeyFlags(CLI::App& command, ShapeType type, std::span<const Key> keys, const std::string& group,
                 bool shown, std::vector<Override>& overrides) {
  for (const Key& key : keys) {
    if (key.flags.empty() && key.members.empty()) continue;
    if (!key.appliesTo(type) && findKey(keys, key.name, type) != &key) continue;
    const std::string path = joinPath(group, key.name);
    const bool applies = shown && key.appliesTo(type);
    for (const Flag& flag : key.flags)
      addKeyFlag(command, key, flag, path, overrides)->group(applies ? "Preset keys" : "");
    addKeyFlags(command, type, key.members, path, applies, overrides);
  }
}

void addBuildOptions(CLI::App& command, ShapeType type, BuildArguments& build) {
  addText(command, "PRESET", build.preset, "",
          "A JSON file, - for standard input, or a built-in's name (see meshkiln presets).");
  addText(
      command, "-o,--output", build.output, "OUT",
      "FILE.EXT for one file; DIR/ for a file a chunk and a manifest; - for standard output, with --format.");
  CLI::Option* const map =
      addRepeatable(command, "--map", build.maps, "KIND=PATH",
                    "Also write an image with a pixel for each sample: height (.png, .r16, .r32), normal, "
                    "color or splat (.png). Repeatable; -o is then optional.");
  if (type != ShapeType::Terrain) map->group("");
  addText(command, "--preview", build.preview, "PNG", "Also draw the result.");
  command.add_flag("--wireframe", build.wireframe, "Show the triangles in the preview.");
  command.add_flag("--json", build.json, "Print the run's report on standard output.");
  command.add_flag("--print-preset", build.printPreset, "Print the resolved preset instead of building.");

  addText(command, "--simd", build.simd, "SET",
          fmt::format("The highest instruction set to use: {}.", listChoices(kInstructionSetNames)));
  addRunOptions(command, build.threads, build.quiet);
  addKeyFlags(command, type, presetKeys(), "", true, build.flags);
  addRepeatable(command, "--set", build.assignments, "KEY=VALUE",
                "Set any key, after all other flags. VALUE is JSON, or else text. Repeatable.")
      ->group("Preset keys");
}

void addShapeCommand(CLI::App& app, ShapeType type, Parsed& parsed) {
  CLI::App& command = addCommand(app, nameOf(type));
  // Only the chosen subcommand gets its options, which shortens every start.
  command.preparse_callback(
      [&command, type, &parsed](std::size_t) { addBuildOptions(command, type, parsed.build); });
  command.callback([type, &parsed] { parsed.status = buildCommand(type, parsed.build); });
}

void addInspectCommand(CLI::App& app, Parsed& parsed) {
  CLI::App& command = addCommand(app, "inspect");
  command.add_option("FILE", parsed.files, "Files from any program.")->type_name("")->required();
  command.add_flag("--json", parsed.build.json, "Print a JSON list with one report a file.");
  command.callback([&parsed] { parsed.status = inspectCommand(parsed.files, parsed.build.json); });
}

void addPreviewCommand(CLI::App& app, Parsed& parsed) {
  CLI::App& command = addCommand(app, "preview");
  PreviewArguments& preview = parsed.preview;
  addText(command, "FILE", preview.file, "", "A mesh file, a manifest, or a folder with one.")->required();
  addText(command, "-o,--output", preview.output, "PNG", "The picture; - for standard output.")->required();
  addText(command, "--size", preview.size, "N|W,H", "The picture's size in pixels. By default 1024,768.");
  command.add_flag("--wireframe", preview.wireframe, "Show the triangles.");
  addText(command, "--up", preview.up, "y|z",
          "The file's up axis. By default what the manifest says, z for STL, else y.");
  addRunOptions(command, preview.threads, preview.quiet);
  command.callback([&parsed] { parsed.status = previewCommand(parsed.preview); });
}

void addPresetsCommand(CLI::App& app, Parsed& parsed) {
  CLI::App& command = addCommand(app, "presets");
  addText(command, "NAME", parsed.name, "", "The built-in to print, as strict JSON.");
  command.callback([&parsed] { parsed.status = presetsCommand(parsed.name); });
}

void describeProgram(CLI::App& app, Parsed& parsed) {
  app.name("meshkiln")
      ->description(std::string(helpFor("").summary))
      ->footer(std::string(helpFor("").footer));
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Print this help.");
  addText(app, "--simd", parsed.build.simd, "SET", "")->group("");  // Before --version, which reads it.
  app.set_version_flag(
      "--version",
      [&parsed] {
        const InstructionSet set = instructionSetFor(parsed.build.simd, warningPrinter(false));
        return fmt::format("{} ({})\n", generatorName(), nameOf(set));
      },
      "Print the version and the instruction set in use.");

  for (const ShapeType type : {ShapeType::Plane, ShapeType::Cube, ShapeType::Terrain})
    addShapeCommand(app, type, parsed);
  addInspectCommand(app, parsed);
  addPreviewCommand(app, parsed);
  addPresetsCommand(app, parsed);
}

/// CLI11 lists what it did not expect backwards, and suggests nothing.
std::string complaintAbout(const CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> extras = app.remaining(true);
  if (dynamic_cast<const CLI::ExtrasError*>(&error) == nullptr || extras.empty()) return error.what();
  const std::string word = extras.front().substr(0, extras.front().find('='));
  const bool chosen = !app.get_subcommands().empty();
  if (chosen && !word.starts_with('-')) return fmt::format("{}: one argument too many", word);
  std::vector<std::string> known;
  if (chosen) {
    for (const CLI::Option* option : app.get_subcommands().front()->get_options())
      known.push_back(option->get_name());
  } else {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  }
  const std::string_view nearest = nearestWord(word, known);
  return fmt::format("{}: unknown {}{}", word, chosen ? "flag" : "subcommand",
                     nearest.empty() ? "" : fmt::format(" (did you mean {}?)", nearest));
}

}  // namespace

int runCommandLine(int count, const char* const* arguments) {
  Parsed parsed;
  CLI::App app;
  describeProgram(app, parsed);
  try {
    app.parse(count, arguments);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("a subcommand");
  } catch (const CLI::CallForHelp&) {
    printData(app.help());
  } catch (const CLI::CallForVersion& version) {
    printData(version.what());
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InputError("{}; see meshkiln {}--help", complaintAbout(app, error),
                     chosen.empty() ? "" : chosen[0]->get_name() + " ");
  }
  return parsed.status;
}

}  // namespace meshkiln
