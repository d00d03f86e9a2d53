// FastNoise2 is in no package registry, so the benchmark loads a copy that the user supplies.

#include <dlfcn.h>

#include <cstdlib>
#include <stdexcept>

#include "bench/measure.hpp"
#include "terrain/noise.hpp"

namespace meshkiln::bench {
namespace {

constexpr int kSide = 241;  // A chunk and its margin.
constexpr int kChunks = 200;

/// The C interface of FastNoise2 1.1. Its default feature scale is ours: 100.
class FastNoise {
 public:
  explicit FastNoise(const std::string& type) {
    const char* const path = std::getenv("FASTNOISE2_LIBRARY");
    if (path == nullptr) throw NotMeasured{"set FASTNOISE2_LIBRARY to a libFastNoise.so"};
    library_ = dlopen(path, RTLD_NOW);
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    const int fbm = indexNamed("FractalFBm", call<int>("fnGetMetadataCount"), "fnGetMetadataName");
    const int source = indexNamed(type, call<int>("fnGetMetadataCount"), "fnGetMetadataName");
    const int octaves =
        indexNamed("Octaves", call<int>("fnGetMetadataVariableCount", fbm), "fnGetMetadataVariableName", fbm);
    node_ = call<void*>("fnNewFromMetadata", fbm, ~0U);
    if (!call<bool>("fnSetNodeLookup", node_, 0, call<void*>("fnNewFromMetadata", source, ~0U)) ||
        !call<bool>("fnSetVariableIntEnum", node_, octaves, Noise().octaves)) {
      throw std::runtime_error("FastNoise2 refused the settings");
    }
  }

  void fill(int column, float* values) const {
    call<void>("fnGenUniformGrid2D", node_, values, float(column), 0.0F, kSide, kSide, 1.0F, 1.0F, 0,
               static_cast<float*>(nullptr));
  }

 private:
  template <typename Result, typename... Arguments>
  Result call(const char* function, Arguments... arguments) const {
    void* const address = dlsym(library_, function);
    if (address == nullptr) throw std::runtime_error(dlerror());
    return reinterpret_cast<Result (*)(Arguments...)>(address)(arguments...);
  }

  template <typename... Owner>
  int indexNamed(const std::string& name, int count, const char* nameFunction, Owner... owner) const {
    for (int index = 0; index < count; ++index) {
      if (name == call<const char*>(nameFunction, owner..., index)) return index;
    }
    throw std::runtime_error("FastNoise2 has no " + name);
  }

  void* library_ = nullptr;
  void* node_ = nullptr;
};

Figure overFastNoise(NoiseType type, const std::string& theirName) {
  const FastNoise peer(theirName);
  const Lattice lattice{{kChunks * kSide}, {kSide}};
  HeightWindow window{{}, std::vector<float>(std::size_t{kSide} * kSide)};
  const auto ours = [&] {
    for (int chunk = 0; chunk < kChunks; ++chunk) {
      window.region = {chunk * kSide, 0, kSide, kSide};
      sampleNoise({type}, lattice, window.region, usableInstructionSet(), window);
    }
  };
  const auto theirs = [&] {
    for (int chunk = 0; chunk < kChunks; ++chunk) peer.fill(chunk * kSide, window.values.data());
  };
  return timeRatio(ours, theirs);
}

}  // namespace

std::vector<Target> noiseTargets() {
  const std::string meaning = "6 octaves on one thread, time over FastNoise2's";
  return {{"perlin", meaning, 1, [] { return overFastNoise(NoiseType::Perlin, "Perlin"); }},
          {"simplex", meaning, 1, [] { return overFastNoise(NoiseType::Simplex, "Simplex"); }}};
}

}  // namespace meshkiln::bench
