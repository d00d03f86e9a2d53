#pragma once

#include <fmt/format.h>

#include <sstream>

#include "cli/images.hpp"

namespace meshkiln::test {

/// Splits at spaces. A word with = in it is the argument of a --set.
inline Words wordsOf(const std::string& line) {
  Words words;
  std::istringstream text(line);
  for (std::string word; text >> word;) {
    if (contains(word, "=") && (words.empty() || words.back() != "--map")) words.emplace_back("--set");
    words.push_back(word);
  }
  return words;
}

/// A run that may be refused, with what it wrote under out/. It uses one thread, which starts fastest.
struct Attempt : Outcome {
  explicit Attempt(const std::string& line) {
    std::filesystem::remove_all("out");
    static_cast<Outcome&>(*this) = Process(Words{MESHKILN_BINARY} + wordsOf(line + " -j 1")).wait();
    if (std::filesystem::exists("out")) files = contents("out");
  }

  std::map<std::string, std::string> files;
};

/// Small heightmaps and textures that need no GDAL.
struct Inputs : Scratch {
  Inputs() {
    std::vector<float> heights;
    for (int row = 0; row < 8; ++row) {
      for (int column = 0; column < 8; ++column)
        heights.push_back(
            static_cast<float>(100 + (row * row * 5 + column * column * 3 + row * column) % 11));
    }
    save("whole.r32", bytesOf(heights));
    heights[2 * 8 + 3] = heights[2 * 8 + 4] = NAN;
    save("holed.r32", bytesOf(heights));
    save("degrees.xyz", "7 46.5 100\n7.5 46.5 130\n7 46 170\n7.5 46 120\n");
    savePng("grey.png", {8, 8, 1, 16}, [](int x, int y, int) { return 1200 * x * y + 103 * x; });
    savePlainPng("red.png", {200, 30, 30});
    savePlainPng("blue.png", {30, 30, 200});
  }
};

}  // namespace meshkiln::test
