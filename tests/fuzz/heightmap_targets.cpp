// PGM and RAW files, with any options. Either is refused, or gives rows that keep the Heightmap's promises.

#include <cmath>

#include "base/read_file.hpp"
#include "fuzz/jobs.hpp"
#include "fuzz/mutators.hpp"

namespace meshkiln::fuzz {
namespace {

constexpr std::size_t kChoiceBytes = 18;
constexpr std::array kRawNames{"map.r16", "map.r32", "map.r8", "map.raw", "map.bin"};

/// Bytes of zero choose the defaults.
HeightmapOptions optionsOf(Chooser& choose) {
  constexpr std::array kVoids{0.0, 255.0, 65535.0, -9999.0, 0.5, -3.4028235e38, 1e308};
  HeightmapOptions options{choose.among(kRawNames)};
  options.encoding = static_cast<HeightEncoding>(choose.below(kHeightEncodingNames.size()));
  options.flip = choose.below(2) == 1;
  options.holes = static_cast<Holes>(choose.below(3));
  if (const int type = choose.below(kRawTypeNames.size() + 1)) options.type = static_cast<RawType>(type - 1);
  if (const int unit = choose.below(3)) options.unit = static_cast<HeightUnit>(unit - 1);
  if (const int mark = choose.below(kVoids.size() + 1)) options.nodata = kVoids.at(mark - 1);
  const auto side = [&] {
    constexpr int kLargest = std::numeric_limits<int>::max() / 2;  // That a preset can give.
    const int number = choose.below(16);
    return number == 15 ? kLargest : number;
  };
  const Region crop{side(), side(), side(), side()};
  if (choose.below(2) == 1) options.crop = crop;
  const std::array pixels{std::max(side(), 2), std::max(side(), 2)};
  if (choose.below(2) == 1) options.pixels = pixels;
  return options;
}

void requireSoundRows(Heightmap& map, int columns, int rows, const std::string& warnings) {
  bool leavesGrey = false;
  HeightWindow window;
  map.field(columns, rows).read({0, 0, columns, rows}, window);
  for (const float value : window.values) {
    require(!std::isinf(value), "heights are finite");
    require(!std::isnan(value) || map.mayHaveVoids(), "voids are announced");
    leavesGrey |= !map.isElevation() && (value < 0 || value > 1);
  }
  require(!leavesGrey || warnings.find("gray clamps") != std::string::npos, "grey is in 0..1, or warned of");
}

void testHeightmap(const Sample& sample, bool isRaw) {
  Chooser choose(sample);
  HeightmapOptions options = optionsOf(choose);
  if (!isRaw) {
    options.path = "map.pgm";
    options.type.reset();  // It would make RAW of whatever is no PGM.
  }
  save(options.path, sample.document);
  std::string warnings;
  Heightmap map(options, [&](const std::string& message) { warnings += message; });
  Workers workers(1);
  map.survey(workers);
  require(map.columns() >= 2 && map.rows() >= 2, "a heightmap has a cell");
  const bool resamples = choose.below(2) == 1;
  const int columns = 2 + choose.below(24);
  const int rows = 2 + choose.below(24);
  requireSoundRows(map, resamples ? columns : map.columns(), resamples ? rows : map.rows(), warnings);
}

std::string choicesOf(char name, HeightEncoding encoding = HeightEncoding::Auto, Holes holes = Holes::Cut) {
  std::string choices{name, static_cast<char>(encoding), '\0', static_cast<char>(holes)};
  choices.resize(kChoiceBytes);
  return choices;
}

std::string heightMapOf(int samples, const std::string& path) {
  const Request request{
      ShapeType::Terrain, "", {{"samples", std::to_string(samples)}}, {}, {{MapRequest::Kind::Height, path}}};
  build(request);
  return readFile(path);
}

std::vector<Sample> pgmSeeds() {
  saveInputs();
  const std::string samples = heightMapOf(6, "seed.r16");
  std::string utf16 = "\xff\xfe";
  for (const char letter : std::string_view("P2 2 2 9\r\n1 2 3 4\r\n")) utf16 += {letter, '\0'};
  return {{choicesOf(0), readFile("grey.pgm")},
          {choicesOf(0), "P5\n6 6\n65535\n" + samples},
          {choicesOf(0), "P5 # A comment.\r\n9 8 255\r\n" + samples},
          {choicesOf(0, HeightEncoding::TerrainRgb), "P6 6 4 255\n" + samples},
          {choicesOf(0), utf16},
          {choicesOf(0, HeightEncoding::Gray), "\xef\xbb\xbfP3 2 2 9\n0 1 2 3 4 5 6 7 8 9 0 1\n"}};
}

std::vector<Sample> rawSeeds() {
  saveInputs();
  return {{choicesOf(0), heightMapOf(16, "seed.r16")},
          {choicesOf(1), heightMapOf(16, "seed.r32")},
          {choicesOf(1), heightMapOf(3, "seed.r32")},
          {choicesOf(2), heightMapOf(4, "seed.r32")},
          {choicesOf(1), readFile("voids.r32")},
          {choicesOf(1, HeightEncoding::Meters, Holes::Fill), readFile("voids.r32")}};
}

}  // namespace

const FuzzTarget kPgmTarget{"pgm", kChoiceBytes, [](const Sample& sample) { testHeightmap(sample, false); },
                            pgmSeeds, mutateNumber};
const FuzzTarget kRawTarget{"raw", kChoiceBytes, [](const Sample& sample) { testHeightmap(sample, true); },
                            rawSeeds};

}  // namespace meshkiln::fuzz
