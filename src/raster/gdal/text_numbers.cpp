#include "raster/gdal/text_numbers.hpp"

#include <algorithm>
#include <charconv>

#include "base/error.hpp"

namespace meshkiln::gdal {
namespace {

/// "1,234" may be a thousand or so, or a little over one. "1234,567", "0,125" and "1,5" are decimals.
bool mayBeThousands(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  const std::size_t comma = word.find(',');
  return comma >= 1 && comma <= 3 && word.size() == comma + 4 && word.front() != '0';
}

bool parse(std::string_view word, double& value) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() && word.size() < TextNumbers::kLongestWord;
}

bool parseWithComma(std::string_view word, double& value) {
  std::string withPoint(word);
  std::ranges::replace(withPoint, ',', '.');
  return !word.ends_with(',') && parse(withPoint, value);
}

}  // namespace

bool TextNumbers::isNumber(std::string_view word) {
  double ignored = 0;
  return parseWithComma(word, ignored);
}

double TextNumbers::read(std::string_view word, std::uint64_t line) {
  double value = 0;
  if (parse(word, value)) return value;
  if (!parseWithComma(word, value)) {
    throw InputError("line {} of {}: \"{}\" is not a number; write plain numbers with spaces between them",
                     line, fileName_, word.substr(0, 24));
  }
  hasDecimalComma_ = hasDecimalComma_ || !mayBeThousands(word);
  if (doubtfulComma_.empty()) doubtfulComma_ = word;
  return value;
}

void TextNumbers::finish() const {
  if (doubtfulComma_.empty() || hasDecimalComma_) return;
  throw InputError("\"{}\" in {} could be thousands or a decimal; write numbers without commas",
                   doubtfulComma_, fileName_);
}

}  // namespace meshkiln::gdal
