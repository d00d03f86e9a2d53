#pragma once

// All in the header, since the GDAL module uses it too.

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace meshkiln {

/// Metres in a unit as a file spells it; nothing if it is unknown.
inline std::optional<double> metresIn(std::string_view unit) {
  struct Unit {
    std::string_view spellings;
    double metres;
  };
  constexpr std::array<Unit, 7> kUnits{{
      {" m meter meters metre metres gpm ", 1},
      {" ft foot feet internationalfoot internationalfeet footinternational ", 0.3048},
      {" ftus usft sft footus usfoot usfeet ussurveyfoot ussurveyfeet ", 1200.0 / 3937},
      {" km kilometer kilometers kilometre kilometres ", 1000},
      {" dm decimeter decimeters decimetre decimetres ", 0.1},
      {" cm centimeter centimeters centimetre centimetres ", 0.01},
      {" mm millimeter millimeters millimetre millimetres ", 0.001},
  }};
  std::string word;
  for (const char letter : unit) {
    if (const char lower = static_cast<char>(letter | 0x20); lower >= 'a' && lower <= 'z') word += lower;
  }
  // What the heights are counted from may follow: "metres above sea level", "ft MSL".
  for (const std::string_view datum : {"above", "amsl", "asl", "msl", "navd", "ngvd"})
    word = word.substr(0, word.find(datum));
  for (const auto& [spellings, metres] : kUnits) {
    if (spellings.find(' ' + word + ' ') != std::string_view::npos) return metres;
  }
  return std::nullopt;
}

}  // namespace meshkiln
