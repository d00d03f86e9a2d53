#include "gdal/esri_text.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace meshkiln::gdal {
namespace {

constexpr int kEnd = -1;
constexpr int kDosEnd = 0x1a;
constexpr std::size_t kLongestWord = 400;

bool isSpace(int letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == kDosEnd;
}

/// "1,234" may be a thousand or so, or a little over one. "1234,567", "0,125" and "1,5" are decimals.
bool mayBeThousands(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  const std::size_t comma = word.find(',');
  return comma >= 1 && comma <= 3 && word.size() == comma + 4 && word.front() != '0';
}

bool parse(std::string_view word, double& value) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size() && word.size() < kLongestWord;
}

}  // namespace

EsriText::EsriText(const std::string& name, int columns, int rows)
    : file_(openUnpacked(name)), name_(CPLGetFilename(name.c_str())), columns_(columns), rows_(rows) {
  // GDAL has read the header's values. A key that comes again is refused below, as not a number.
  std::vector keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                   "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
  nextWord();
  while (std::erase_if(keys, [&](const char* key) { return EQUAL(key, word_.c_str()); }) > 0) {
    nextWord();
    takeNumber();
  }
}

void EsriText::read(int column, int row, std::span<float> values) {
  while (taken_ < static_cast<std::uint64_t>(row) * columns_ + column) takeSample();
  for (float& value : values) value = takeSample();
}

void EsriText::finish() {
  while (!word_.empty()) takeSample();
  if (taken_ != static_cast<std::uint64_t>(columns_) * rows_) failOnCount();
  if (!doubtfulComma_.empty() && !hasDecimalComma_) {
    throw InputError("\"{}\" in {} could be thousands or a decimal; write numbers without commas",
                     doubtfulComma_, name_);
  }
  if (mayBeCutShort_) {
    CPLError(CE_Warning, CPLE_AppDefined, "%s has no final line break, so its last number may be cut short",
             name_.c_str());
  }
}

int EsriText::nextByte() {
  if (place_ == piece_.size()) {
    piece_.resize(std::size_t{1} << 16);
    piece_.resize(VSIFReadL(piece_.data(), 1, piece_.size(), file_.get()));
    place_ = 0;
    if (piece_.empty()) return kEnd;
  }
  return static_cast<unsigned char>(piece_[place_++]);
}

void EsriText::nextWord() {
  const std::size_t previousLength = word_.size();
  word_.clear();
  int letter = std::exchange(endedLine_, false) ? '\n' : ' ';
  for (; isSpace(letter); letter = nextByte()) line_ += letter == '\n' ? 1 : 0;
  for (; letter != kEnd && !isSpace(letter); letter = nextByte()) {
    if (word_.size() <= kLongestWord) word_ += static_cast<char>(letter);
  }
  endedLine_ = letter == '\n';
  if (letter == kEnd && !word_.empty()) mayBeCutShort_ = word_.size() < previousLength;
}

double EsriText::takeNumber() {
  double value = std::numeric_limits<double>::quiet_NaN();
  if (word_ != "null" && !parse(word_, value)) {
    std::string withPoint = word_;
    std::ranges::replace(withPoint, ',', '.');
    if (word_.ends_with(',') || !parse(withPoint, value)) {
      throw InputError("line {} of {}: \"{}\" is not a number; write plain numbers with spaces between them",
                       line_, name_, word_.substr(0, 24));
    }
    hasDecimalComma_ = hasDecimalComma_ || !mayBeThousands(word_);
    if (doubtfulComma_.empty()) doubtfulComma_ = word_;
  }
  nextWord();
  return value;
}

float EsriText::takeSample() {
  if (word_.empty()) failOnCount();
  ++taken_;
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(takeNumber(), -kLargest, kLargest));
}

void EsriText::failOnCount() const {
  throw InputError("{} holds {} samples where its header promises {} x {}; get a whole copy, or mend it",
                   name_, taken_, columns_, rows_);
}

}  // namespace meshkiln::gdal
