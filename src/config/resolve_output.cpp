#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "config/resolve.hpp"

namespace meshkiln {
namespace {

/// The extensions of the formats that pass `test`: "gltf or glb".
template <typename Test>
std::string formatsThat(Test test) {
  std::vector<std::string_view> extensions;
  for (const Format& format : formats()) {
    if (test(format)) extensions.push_back(format.extension);
  }
  return listChoices(extensions);
}

std::string everyFormat() {
  return formatsThat([](const Format&) { return true; });
}

/// The format that the destination's own name asks for, if it does.
const Format* formatOfName(const Destination& destination) {
  const std::string extension = destination.path.extension().string();
  if (destination.kind == Destination::Kind::Folder || extension.empty()) return nullptr;
  const Format* const format = findFormat(extension.substr(1));
  if (format == nullptr && destination.kind == Destination::Kind::File) {
    throw InputError("{}: unknown extension {}; use {}, or end a folder's name with a slash",
                     destination.path.string(), extension, everyFormat());
  }
  return format;
}

const Format* resolveFormat(Settings& settings, const Destination& destination) {
  const std::string key = "output.format";
  const Format* const named = formatOfName(destination);
  if (const Source* const source = settings.sourceOf(key)) {
    const Format* const chosen = findFormat(std::get<std::string>(settings.peek(key)));
    if (named == nullptr || named == chosen) return findFormat(settings.text(key));
    // -o is a flag, so it wins over a preset; against another flag, neither can.
    if (source->commandLine) {
      throw InputError("{}: {} disagrees with -o {}; change one of them", settings.place(key),
                       chosen->extension, destination.path.string());
    }
  }
  if (named != nullptr || destination.kind == Destination::Kind::None) return named;
  if (destination.kind == Destination::Kind::Folder) return findFormat("glb");
  throw InputError(
      "-o {}: the format is not known; give --format {}{}", destination.path.string(), everyFormat(),
      destination.kind == Destination::Kind::File ? ", add an extension, or end a folder's name with a slash"
                                                  : "");
}

void checkFormatHolds(const Settings& settings, const Preset& preset) {
  if (preset.format == nullptr) return;
  const auto holdsTopology = [topology = preset.style.topology](const Format& format) {
    return std::array{true, format.holdsQuads, format.holdsLines,
                      format.holdsPoints}[static_cast<std::size_t>(topology)];
  };
  if (!holdsTopology(*preset.format)) {
    throw InputError("{}: {} cannot hold {}; use triangles, or write {}", settings.place("topology"),
                     preset.format->extension, std::get<std::string>(settings.peek("topology")),
                     formatsThat(holdsTopology));
  }
  if (preset.style.chunkOrigin && !preset.format->holdsOffsets &&
      preset.destination.kind != Destination::Kind::Folder) {
    throw InputError("{}: one {} file cannot place its chunks; write {}, or a folder with -o DIR/",
                     settings.place("output.origin"), preset.format->extension,
                     formatsThat([](const Format& one) { return one.holdsOffsets; }));
  }
}

/// The extremes of a shape's grids, before scaling.
struct Measures {
  double longestGroundSide = 0;
  double finestSpacing = std::numeric_limits<double>::infinity();
  int mostCells = 0;
};

Measures measure(const std::vector<Sheet>& sheets) {
  Measures measures;
  for (const Sheet& sheet : sheets) {
    for (const SheetAxis& direction : {sheet.across, sheet.down}) {
      if (direction.world != 1)
        measures.longestGroundSide = std::max(measures.longestGroundSide, direction.axis.length());
      measures.finestSpacing = std::min(measures.finestSpacing, direction.axis.spacing);
      measures.mostCells = std::max(measures.mostCells, direction.axis.cells);
    }
  }
  return measures;
}

/// The fewest decimals whose last digit is worth no more than `step`.
int decimalsFor(double step) {
  constexpr int kMax = 17;
  constexpr double kSlack = 1 - 1e-9;  // Powers of ten are not exact.
  int decimals = 0;
  for (; step < kSlack && decimals < kMax; step *= 10) ++decimals;
  return decimals;
}

int resolvePrecision(Settings& settings, const Measures& measures, double scale, const Warn& warn) {
  const std::string key = "output.precision";
  const double step = measures.finestSpacing * scale;
  const int precision = settings.integer(key);
  if (!settings.given(key)) {
    const int enough =
        std::max({precision, decimalsFor(step / 1000), decimalsFor(0.01 / measures.mostCells)});
    settings.resolve(key, static_cast<double>(enough));
    return enough;
  }
  // Rounding moves a position by half of the last digit at most.
  if (const int needed = decimalsFor(step / 50); precision < needed) {
    warn(fmt::format("{}: {} can round positions by over 1% of the spacing; use {}", settings.place(key),
                     counted(precision, "decimal"), needed));
  }
  return precision;
}

}  // namespace

void resolveOutput(Settings& settings, Preset& preset) {
  preset.format = resolveFormat(settings, preset.destination);
  MeshStyle& style = preset.style;
  style.topology = settings.choice<Topology>("topology");
  style.flat = hasFaces(style.topology) && settings.text("shading") == "flat";
  const Format* const format = preset.format;
  if (format != nullptr && !format->holdsNormals) {
    const std::string why = fmt::format("because {} holds only bare, flat faces", format->extension);
    for (const char* key : {"output.normals", "output.uvs"}) settings.dismiss(key, why);
    if (!style.flat) settings.dismiss("shading", why);
  }
  style.normals = (format == nullptr || format->holdsNormals) && settings.isOn("output.normals");
  style.uvs = (format == nullptr || format->holdsUvs) && settings.isOn("output.uvs");
  preset.compress =
      (format == nullptr || format->compressible) && settings.text("output.compress") == "meshopt";
  style.zUp = settings.given("output.up") ? settings.text("output.up") == "z"
                                          : format != nullptr && format->zUpByDefault;
  if (format != nullptr) settings.resolve("output.up", std::string(style.zUp ? "z" : "y"));
  // Until the format is known, a default that some formats lack stays out of the resolved preset.
  for (const char* key : {"output.normals", "output.uvs", "output.compress"}) {
    if (format == nullptr && !settings.given(key)) settings.resolve(key);
  }
  style.chunkOrigin = settings.text("output.origin") == "chunk";
  checkFormatHolds(settings, preset);
}

bool holdsMaterials(const Preset& preset) {
  if (preset.format == nullptr) return true;
  return preset.format->holdsMaterials &&
         (preset.destination.kind != Destination::Kind::Stream || preset.format->embedsMaterials);
}

void resolveScale(Settings& settings, Preset& preset, const Warn& warn) {
  const Measures measures = measure(preset.sheets);
  if (!settings.given("output.fit")) {
    // Left out of the resolved preset unless given, so that output.fit can be added to that.
    if (settings.given("output.scale")) preset.style.scale = settings.number("output.scale");
  } else if (settings.given("output.scale")) {
    throw InputError("{}: cannot go with {}; remove one, or set it to null", settings.place("output.fit"),
                     settings.place("output.scale"));
  } else {
    preset.style.scale = settings.number("output.fit") / measures.longestGroundSide;
  }
  if (preset.format == nullptr ? settings.given("output.precision") : preset.format->printsDecimals) {
    preset.precision = resolvePrecision(settings, measures, preset.style.scale, warn);
  }
}

}  // namespace meshkiln
