#include "gdal/esri_check.hpp"

#include <cpl_conv.h>
#include <cpl_error.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "gdal/files.hpp"

namespace meshkiln::gdal {
namespace {

constexpr std::size_t kLongestWord = 400;
constexpr std::array kKeys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                           "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

bool isNumber(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error == std::errc::invalid_argument || end != word.data() + word.size()) return false;
  // Of the many ways to spell these, GDAL reads the others as 0.
  return std::isfinite(value) || word == "nan" || word == "NaN" || word == "inf" || word == "-inf";
}

/// "1,234" may be a thousand or so, or a little over one. "1234,567", "0,125" and "1,5" are decimals.
bool mayBeThousands(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  const std::size_t comma = word.find(',');
  return comma >= 1 && comma <= 3 && word.size() == comma + 4 && word.front() != '0';
}

class GridText {
 public:
  explicit GridText(const std::string& name) : name_(CPLGetFilename(name.c_str())) {}

  void add(std::string_view piece) {
    for (const char letter : piece) {
      if (letter != ' ' && (letter < '\t' || letter > '\r')) {
        if (word_.size() <= kLongestWord) word_ += letter;
        continue;
      }
      if (!word_.empty()) endWord();
      if (letter == '\n') ++line_;
    }
  }

  void finish(int columns, int rows) {
    if (word_ == "\x1a") word_.clear();  // The end-of-file mark of DOS.
    const bool endsAbruptly = !word_.empty() && word_.size() < previousLength_;
    if (!word_.empty()) endWord();
    if (samples_ != static_cast<std::uint64_t>(columns) * rows) {
      throw InputError("{} holds {} samples where its header promises {} x {}; get a whole copy, or mend it",
                       name_, samples_, columns, rows);
    }
    if (!doubtfulComma_.empty() && !hasDecimalComma_) {
      throw InputError("\"{}\" in {} could be thousands or a decimal; write numbers without commas",
                       doubtfulComma_, name_);
    }
    if (endsAbruptly) {
      CPLError(CE_Warning, CPLE_AppDefined, "%s has no final line break, so its last number may be cut short",
               name_.c_str());
    }
  }

 private:
  void endWord() {
    const auto isWord = [&](const char* key) { return EQUAL(key, word_.c_str()); };
    if (samples_ == 0 && !awaitsValue_ && std::ranges::any_of(kKeys, isWord)) {
      awaitsValue_ = true;
    } else {
      checkNumber();
      if (!std::exchange(awaitsValue_, false)) ++samples_;
    }
    previousLength_ = word_.size();
    word_.clear();
  }

  void checkNumber() {
    const std::size_t comma = word_.find(',');
    if (comma != std::string::npos) word_[comma] = '.';
    const bool isSound = word_.size() <= kLongestWord && isNumber(word_) && comma != word_.size() - 1;
    if (comma != std::string::npos) word_[comma] = ',';
    if (!isSound) {
      throw InputError("line {} of {}: \"{}\" is not a number; write plain numbers with spaces between them",
                       line_, name_, word_.substr(0, 24));
    }
    if (comma == std::string::npos) return;
    if (!mayBeThousands(word_)) {
      hasDecimalComma_ = true;
    } else if (doubtfulComma_.empty()) {
      doubtfulComma_ = word_;
    }
  }

  std::string name_;
  std::string word_;
  std::size_t previousLength_ = 0;
  std::uint64_t line_ = 1;
  std::uint64_t samples_ = 0;
  bool awaitsValue_ = false;
  bool hasDecimalComma_ = false;
  std::string doubtfulComma_;
};

}  // namespace

void checkEsriGrid(const std::string& name, int columns, int rows) {
  GridText text(name);
  readUnpacked(name, [&](std::string_view piece) { text.add(piece); });
  text.finish(columns, rows);
}

}  // namespace meshkiln::gdal
