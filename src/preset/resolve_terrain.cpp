#include "preset/resolve.hpp"

namespace meshkiln {
namespace {

Noise resolveNoise(Settings& settings) {
  Noise noise;
  noise.type = settings.choice<NoiseType>("noise.type");
  noise.seed = std::get<std::uint64_t>(settings.read("seed"));
  noise.offset = settings.axes("noise.offset");
  if (noise.type == NoiseType::Random) return noise;
  noise.fractal = settings.choice<Fractal>("noise.fractal");
  noise.scale = settings.number("noise.scale");
  noise.warp = settings.number("noise.warp");
  noise.octaves = settings.integer("noise.octaves");
  if (noise.octaves == 1) return noise;
  noise.persistence = settings.number("noise.persistence");
  noise.lacunarity = settings.number("noise.lacunarity");
  return noise;
}

Shaping resolveShaping(Settings& settings) {
  Shaping shaping;
  if (const auto height = settings.readIf<Numbers>("height")) {
    shaping.low = height->front();
    shaping.high = height->back();
  }
  settings.resolve("height", Numbers{shaping.low, shaping.high});
  shaping.exaggeration = settings.number("exaggeration");
  if (settings.isOn("falloff")) {
    shaping.falloff = {settings.choice<Falloff::Shape>("falloff.shape"), settings.number("falloff.steepness"),
                       settings.number("falloff.shift")};
  }
  shaping.curve = settings.readIf<Points>("curve").value_or(Points());
  return shaping;
}

}  // namespace

Terrain resolveTerrain(Settings& settings) {
  return {resolveLattice(settings), resolveNoise(settings), resolveShaping(settings)};
}

}  // namespace meshkiln
