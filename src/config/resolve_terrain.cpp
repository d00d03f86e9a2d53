#include "base/machine.hpp"
#include "base/text.hpp"
#include "config/limits.hpp"
#include "config/resolve.hpp"

namespace meshkiln {
namespace {

Noise resolveNoise(Settings& settings) {
  Noise noise;
  noise.type = settings.choice<NoiseType>("noise.type");
  noise.seed = std::get<std::uint64_t>(settings.read("seed"));
  noise.offset = settings.axes("noise.offset");
  if (noise.type == NoiseType::Random) {
    for (const char* key : {"fractal", "scale", "warp", "octaves", "persistence", "lacunarity"})
      settings.dismiss(joinPath("noise", key), "because noise.type is random");
    return noise;
  }
  noise.fractal = settings.choice<Fractal>("noise.fractal");
  noise.scale = settings.number("noise.scale");
  noise.warp = settings.number("noise.warp");
  noise.octaves = settings.integer("noise.octaves");
  if (noise.octaves == 1) {
    for (const char* key : {"noise.persistence", "noise.lacunarity"})
      settings.dismiss(key, "with one octave");
    return noise;
  }
  noise.persistence = settings.number("noise.persistence");
  noise.lacunarity = settings.number("noise.lacunarity");
  return noise;
}

HeightmapOptions resolveHeightmapOptions(Settings& settings) {
  if (!settings.given("heightmap.path")) {
    throw InputError("{}: names no file; give heightmap.path or --heightmap", settings.place("heightmap"));
  }
  HeightmapOptions options{settings.file("heightmap.path"),
                           settings.choice<HeightEncoding>("heightmap.encoding")};
  if (settings.given("heightmap.pixels")) {
    const glm::ivec2 pixels = settings.axes("heightmap.pixels");
    options.pixels = {pixels.x, pixels.y};
  }
  if (const auto crop = settings.readIf<Numbers>("heightmap.crop")) {
    const auto at = [&](std::size_t i) { return static_cast<int>((*crop)[i]); };
    options.crop = {at(0), at(1), at(2), at(3)};
  }
  if (settings.given("heightmap.type")) options.type = settings.choice<RawType>("heightmap.type");
  if (settings.given("heightmap.unit")) options.unit = settings.choice<HeightUnit>("heightmap.unit");
  options.flip = settings.isOn("heightmap.flip");
  options.nodata = settings.readIf<double>("heightmap.nodata");
  options.holes =
      settings.readIf<double>("heightmap.holes") ? Holes::Height : settings.choice<Holes>("heightmap.holes");
  return options;
}

/// Whether the samples go into the meshes as they are, whatever their range.
bool needsNoRange(const Settings& settings, const Terrain& terrain) {
  const Region whole = terrain.lattice.whole();
  return whole.columns == terrain.heightmap->columns() && whole.rows == terrain.heightmap->rows() &&
         std::ranges::none_of(std::array{"height", "falloff", "curve", "layers", "base"},
                              [&](const char* key) { return settings.given(key); });
}

void survey(Settings& settings, const Terrain& terrain, const Surveying& surveying) {
  Heightmap& heightmap = *terrain.heightmap;
  if (const std::uint64_t ceiling = memoryCeiling(); heightmap.leastMemory() > ceiling) {
    throw InputError(
        "{}: needs at least {} of memory, and there is {}; crop it, do not fill its holes, or save it "
        "without interlacing",
        settings.place("heightmap"), byteSize(static_cast<double>(heightmap.leastMemory())),
        byteSize(static_cast<double>(ceiling)));
  }
  const bool isPutOff = surveying.mayPutOff && needsNoRange(settings, terrain) &&
                        heightmap.putOffSurvey(surveying.workers.threads());
  if (!isPutOff) heightmap.survey(surveying.workers);
  for (const UnusedOption& unused : heightmap.unusedOptions()) {
    settings.dismiss(joinPath("heightmap", unused.key), fmt::format("because {}", unused.reason));
  }
}

}  // namespace

Shaping resolveShaping(Settings& settings, const Heightmap* heightmap) {
  Shaping shaping;
  if (heightmap != nullptr && heightmap->isElevation()) {
    const std::optional<RasterStats>& facts = heightmap->facts();
    shaping.low = shaping.sourceLow = facts ? facts->low : -kLongestLength;
    shaping.high = shaping.sourceHigh = facts ? facts->high : kLongestLength;
  }
  if (const auto height = settings.readIf<Numbers>("height")) {
    shaping.low = height->front();
    shaping.high = height->back();
  }
  if (std::max(std::abs(shaping.low), std::abs(shaping.high)) > kLongestLength) {
    throw InputError(
        "{}: {} holds heights from {:g} to {:g}, which is no ground; if it is not corrupt, set "
        "heightmap.nodata to the value that marks voids, or give height",
        settings.place("heightmap"), heightmap->path().string(), shaping.low, shaping.high);
  }
  settings.resolve("height", Numbers{shaping.low, shaping.high});
  shaping.exaggeration = settings.number("exaggeration");
  if (settings.isOn("falloff")) {
    shaping.falloff = {settings.choice<Falloff::Shape>("falloff.shape"), settings.number("falloff.steepness"),
                       settings.number("falloff.shift")};
  }
  shaping.curve = settings.readIf<CurvePoints>("curve").value_or(CurvePoints());
  return shaping;
}

void resolveTerrain(Settings& settings, Preset& preset, const Surveying& surveying, const Warn& warn) {
  Terrain& terrain = preset.terrain.emplace();
  if (settings.given("heightmap"))
    terrain.heightmap = std::make_shared<Heightmap>(resolveHeightmapOptions(settings), warn);
  terrain.lattice = resolveLattice(settings, terrain.heightmap.get());
  if (terrain.heightmap) {
    for (const char* key : {"seed", "noise"})
      settings.dismiss(key, "because the heightmap replaces the noise");
    terrain.holeHeight = settings.readIf<double>("heightmap.holes");
    for (const auto& file : terrain.heightmap->files()) preset.inputs.push_back({"heightmap.path", file});
    survey(settings, terrain, surveying);
  } else {
    terrain.noise = resolveNoise(settings);
  }
  terrain.shaping = resolveShaping(settings, terrain.heightmap.get());
}

}  // namespace meshkiln
