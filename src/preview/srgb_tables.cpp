#include "preview/srgb_tables.hpp"

#include <algorithm>

#include "base/portable_math.hpp"

namespace meshkiln::preview {

const SrgbTables& SrgbTables::get() {
  static const SrgbTables tables;
  return tables;
}

SrgbTables::SrgbTables() {
  for (int code = 0; code < 256; ++code) linear_[code] = static_cast<float>(srgbToLinear(code / 255.0));
  for (int step = 0; step <= kSteps; ++step) {
    const double root = std::min((step + 0.5) / kSteps, 1.0);
    codes_[step] = static_cast<std::uint8_t>(std::lround(255 * linearToSrgb(root * root)));
  }
}

}  // namespace meshkiln::preview
