#include "raster/gdal/esri_text.hpp"

#include <cpl_conv.h>

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace meshkiln::gdal {
namespace {

constexpr int kEnd = -1;
constexpr int kDosEnd = 0x1a;

bool isSpace(int letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r') || letter == kDosEnd;
}

}  // namespace

EsriText::EsriText(const std::string& name, int columns, int rows)
    : file_(openUnpacked(name)),
      name_(CPLGetFilename(name.c_str())),
      numbers_(name_),
      columns_(columns),
      rows_(rows) {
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
  numbers_.finish();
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
    if (word_.size() <= TextNumbers::kLongestWord) word_ += static_cast<char>(letter);
  }
  endedLine_ = letter == '\n';
  if (letter == kEnd && !word_.empty()) mayBeCutShort_ = word_.size() < previousLength;
}

double EsriText::takeNumber() {
  const double value =
      word_ == "null" ? std::numeric_limits<double>::quiet_NaN() : numbers_.read(word_, line_);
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
