#include "raster/gdal/text_grid.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "raster/gdal/file_views.hpp"

namespace meshkiln::gdal {
namespace {

constexpr int kEnd = -1;
constexpr int kDosEnd = 0x1a;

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
  return error == std::errc() && end == word.data() + word.size() &&
         word.size() < TextNumbers::kMaxWordLength;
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
    throw InputError(
        "line {} of {}: \"{}\" is not a number; write plain numbers, with no units or thousands separators, "
        "and keep them apart",
        line, fileName_, word.substr(0, 24));
  }
  hasDecimalComma_ = hasDecimalComma_ || !mayBeThousands(word);
  if (ambiguousComma_.empty()) ambiguousComma_ = word;
  return value;
}

void TextNumbers::finish() const {
  if (ambiguousComma_.empty() || hasDecimalComma_) return;
  throw InputError("\"{}\" in {} could be thousands or a decimal; write numbers without commas",
                   ambiguousComma_, fileName_);
}

TextGrid::TextGrid(GDALDataset& raster)
    : file_(openUnpacked(std::string(kTextView) + raster.GetDescription())),
      name_(CPLGetFilename(raster.GetDescription())),
      numbers_(name_),
      columns_(raster.GetRasterXSize()),
      rows_(raster.GetRasterYSize()) {
  // GDAL has read the header's values. A key that is unknown or comes again is refused as not a number.
  using Keys = std::vector<const char*>;
  Keys keys = driverOf(raster) == "AAIGrid"
                  ? Keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                         "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"}
                  : Keys{"north", "south", "east", "west", "rows", "cols", "null", "type"};
  nextWord();
  while (std::erase_if(keys, [&](const char* key) { return EQUAL(key, word_.c_str()); }) > 0) {
    const bool takesWord = EQUAL(word_.c_str(), "type");
    nextWord();
    if (!takesWord && word_ != "null") numbers_.read(word_, line_);
    nextWord();
  }
  isInHeader_ = false;
}

void TextGrid::read(int column, int row, std::span<float> values) {
  while (taken_ < static_cast<std::uint64_t>(row) * columns_ + column) takeSample();
  for (float& value : values) value = takeSample();
}

void TextGrid::finish() {
  while (!word_.empty()) takeSample();
  if (taken_ != static_cast<std::uint64_t>(columns_) * rows_) failOnCount();
  numbers_.finish();
  if (mayBeCutShort_) {
    CPLError(CE_Warning, CPLE_AppDefined, "%s has no final line break, so its last number may be cut short",
             name_.c_str());
  }
}

int TextGrid::nextByte() {
  if (next_ == piece_.size()) {
    piece_.resize(std::size_t{1} << 16);
    piece_.resize(VSIFReadL(piece_.data(), 1, piece_.size(), file_.get()));
    next_ = 0;
    if (piece_.empty()) return kEnd;
  }
  return static_cast<unsigned char>(piece_[next_++]);
}

void TextGrid::nextWord() {
  const std::size_t previousLength = word_.size();
  word_.clear();
  const auto separates = [this](int letter) { return isSpace(letter) || (isInHeader_ && letter == ':'); };
  int letter = std::exchange(endedLine_, false) ? '\n' : ' ';
  for (; separates(letter); letter = nextByte()) line_ += letter == '\n' ? 1 : 0;
  for (; letter != kEnd && !separates(letter); letter = nextByte()) {
    if (word_.size() <= TextNumbers::kMaxWordLength) word_ += static_cast<char>(letter);
  }
  endedLine_ = letter == '\n';
  if (letter == kEnd && !word_.empty()) mayBeCutShort_ = word_.size() < previousLength;
}

float TextGrid::takeSample() {
  if (word_.empty()) failOnCount();
  ++taken_;
  const bool isVoid = std::string_view(word_) == "null" || std::string_view(word_) == "*";
  const double value = isVoid ? std::numeric_limits<double>::quiet_NaN() : numbers_.read(word_, line_);
  nextWord();
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

void TextGrid::failOnCount() const {
  throw InputError("{} holds {} samples where its header promises {} x {}; get a whole copy, or mend it",
                   name_, taken_, columns_, rows_);
}

}  // namespace meshkiln::gdal
