#include <fmt/format.h>

#include <cstdlib>

#include "base/error.hpp"
#include "cli/manual/completions.hpp"
#include "cli/manual/man_page.hpp"
#include "cli/manual/strings.hpp"
#include "config/key.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

std::vector<CommandSpec> someCommands() {
  const std::vector<OptionSpec> preset{{{"PRESET"}, "", "A file, - or a built-in's name."}};
  const std::vector<OptionSpec> options{
      {{"-o", "--output"}, "OUT", "FILE.EXT for one file;\nDIR/ for many."},
      {{"--flat"}, "", R"(.It's [odd]: "quotes", $HOME, `ticks` and a \ too.)"},
      {{"--topology"}, "triangles|quads|lines|points", "What joins the vertices."},
      {{"--chunk"}, "N|auto|none", "Vertices along a side."},
      {{"--height"}, "[LOW,]HIGH", "Heights."},
      {{"--map"}, "KIND=PATH", "An image."},
      {{"--set"}, "KEY=VALUE", "Any key."}};
  const std::string footer =
      "Examples:\n  meshkiln terrain --flat --set noise.type=simplex --set falloff=true -o an-island.obj\n\n"
      "An open mesh is no fault.";
  return {{"terrain", "Build a landscape.", footer, preset, options},
          {"cube", "Build a box.", "", preset, options},
          {"batch", "Build many.", "", preset, options},
          {"inspect", "Report on files.", "", {{{"FILE"}, "", "Meshes."}}, {}},
          {"verify", "Check a folder: it's a gate.", "", {{{"DIR"}, "", "A folder."}}, {}},
          {"presets", "List the built-ins.", "", {{{"NAME"}, "", "One to print."}}, {}},
          {"schema", "Print the schema.", "", {}, {}},
          {"completions", "Print completions.", "", {{{"SHELL"}, "", "The shell."}}, {}}};
}

/// What is typed, and what a press of Tab adds to it.
const std::vector<std::pair<std::string, std::string>> kPresses{
    {"terr", "ain"},
    {"--vers", "ion"},
    {"terrain --topo", "logy"},
    {"terrain --topology q", "uads"},
    {"terrain --topology=q", "uads"},
    {"terrain --topology surv", ""},
    {"terrain --chunk a", "uto"},
    {"terrain --chunk N", ""},
    {"terrain --height isl", ""},
    {"terrain isl", "and"},
    {"terrain --flat isl", "and"},
    {"terrain surv", "ey.json"},
    {"cube isl", ""},
    {"cube blo", "ck"},
    {"batch island blo", "ck"},
    {"terrain -o surv", "ey.json"},
    {"terrain --output=surv", "ey.json"},
    {"terrain -o isl", ""},
    {"terrain --set noise.oct", "aves="},
    {"terrain --set noise.type=si", "mplex"},
    {"terrain --set=noise.type=si", "mplex"},
    {"terrain --set falloff=t", "rue"},
    {"terrain --set seed=surv", ""},
    {"terrain --set heightmap.path=surv", "ey.json"},
    {"terrain --set seed=1 isl", "and"},
    {"cube --set noise.oct", ""},
    {"cube --set uv=c", "ross"},
    {"terrain --map spl", "at="},
    {"terrain --map splat=surv", "ey.json"},
    {"inspect survey.json surv", "ey.json"},
    {"inspect two", " words.obj"},
    {"inspect tiles/", "a.glb"},
    {"terrain --map height=tiles/", "a.glb"},
    {"verify til", "es"},
    {"verify surv", ""},
    {"presets mou", "ntains"},
    {"schema surv", ""},
    {"completions z", "sh"}};

/// The test fails unless the command succeeds.
std::string outputOf(const std::string& command) {
  const int status = std::system(fmt::format("({}) > output 2>&1", command).c_str());
  REQUIRE_MESSAGE(status == 0, command, "\n", load("output"));
  return load("output");
}

struct Typing : Scratch {
  Typing() {
    save("survey.json", "");
    save("two words.obj", "");
    save("tiles/a.glb", "");
  }

  /// Shells differ in what they leave after a folder or a flag.
  static void checkLines(const std::string& text) {
    const std::vector<std::string> lines = splitAt(text, "\n");
    REQUIRE_MESSAGE(lines.size() == kPresses.size() + 1, text);
    for (std::size_t i = 0; i < kPresses.size(); ++i) {
      std::string line = lines[i];
      if (line.ends_with('/') || line.ends_with("--topology=")) line.pop_back();
      CHECK(line == kPresses[i].first + kPresses[i].second);
    }
  }

  /// Types at an interactive shell on a terminal, where meshkiln is a function that notes its arguments.
  static void checkOnTerminal(const std::string& shell, const std::string& setUp) {
    std::string keys = setUp + "; meshkiln() { echo \"$*\" >> lines; }\n";
    for (const auto& [typed, added] : kPresses) keys += "meshkiln " + typed + "\t\n";
    save("keys", keys + "exit\n");
    outputOf(fmt::format("HOME=$PWD TERM=xterm timeout 120 script -qec '{}' /dev/null < keys", shell));
    checkLines(load("lines"));
  }
};

TEST_CASE_FIXTURE(Typing, "bash completes") {
  save("script", completionsFor("bash", someCommands()));
  checkOnTerminal("bash --norc", "source ./script");
}

TEST_CASE_FIXTURE(Typing, "zsh completes") {
  save("functions/_meshkiln", completionsFor("zsh", someCommands()));
  std::string setUp = "autoload compinit; ";
  SUBCASE("from its path") {
    setUp += "fpath+=($PWD/functions); compinit -uD";
  }
  SUBCASE("once sourced") {
    setUp += "compinit -uD; source functions/_meshkiln";
  }
  checkOnTerminal("zsh -f", setUp);
}

TEST_CASE_FIXTURE(Typing, "fish completes") {
  // Fish also lists loose matches, after those that start with the word.
  std::string script = completionsFor("fish", someCommands()) + R"(
function press
    set -l words (string split ' ' -- $argv[1])
    set -l found (complete -C "meshkiln $argv[1]" | string split -f 1 \t | string match -- "$words[-1]*")
    set -q found[1]; and set words[-1] (string join , -- $found)
    echo "$words"
end
)";
  for (const auto& [typed, added] : kPresses) script += fmt::format("press '{}'\n", typed);
  save("script", script);
  checkLines(outputOf("HOME=$PWD fish --no-config script"));
}

TEST_CASE("another shell is refused") {
  CHECK(contains(messageOf<InputError>([] { completionsFor("csh", {}); }), "bash, zsh or fish"));
}

/// Each key must head an entry of its own, by its whole path, with its help after it. `page` has single
/// spaces.
void checkKeysAreIn(const std::string& page, std::span<const Key> keys, const std::string& group) {
  for (const Key& key : keys) {
    const std::string path = joinPath(group, key.name);
    const std::string entry = fmt::format(" {} {} Takes ", path, key.help);
    if (!key.help.empty()) CHECK_MESSAGE(contains(page, entry), entry);
    if (group == "faces") continue;  // A face's members are described under `material`.
    checkKeysAreIn(page, key.members, key.rule.kind == Rule::Kind::List ? path + ".N" : path);
  }
}

TEST_CASE_FIXTURE(Scratch, "the man page is clean, and says what it was given") {
  const CommandSpec program{"meshkiln",
                            "meshkiln builds meshes.",
                            "Examples:\n  meshkiln cube -o a.obj\n\nExit status: 0 or not.",
                            {},
                            {{{"--version"}, "", "Print the version."}}};
  save("meshkiln.1", manPage(program, someCommands(), "1.2.3"));
  // The date's lint depends on this machine's clock.
  CHECK(outputOf("mandoc -Tlint meshkiln.1 2>&1 | sed '/date in the future/d'") == "");
  CHECK(outputOf("MANWIDTH=80 man --warnings=w -l meshkiln.1 > /dev/null") == "");
  const std::string page = outputOf("mandoc -Tascii meshkiln.1 | sed 's/.\\x08//g'");
  for (const std::string_view part :
       {"meshkiln 1.2.3", "meshkiln verify DIR", "-o, --output OUT", "--version", "EXIT STATUS",
        "meshkiln cube -o a.obj", "simplex \\\n", "An open mesh is no fault.", "island (terrain)",
        "noise.octaves", R"(.It's [odd]: "quotes", $HOME, `ticks` and a \ too.)"})
    CHECK_MESSAGE(contains(page, part), part);
  CHECK_FALSE(contains(page, "0 or not"));
  checkKeysAreIn(outputOf("mandoc -Tascii -Owidth=1000 meshkiln.1 | sed 's/.\\x08//g' | tr -s ' \\n' ' '"),
                 presetKeys(), "");
}

}  // namespace
}  // namespace meshkiln::test
