#pragma once

#include <string>
#include <string_view>

namespace meshkiln {

/// How a file of ASCII text stores its letters, as its byte-order mark tells. PowerShell's `>` and Excel's
/// "Unicode text" write UTF-16. Each unit becomes one letter, so a reader can still seek.
class Lettering {
 public:
  /// `start` is the file's first three bytes or more.
  explicit Lettering(std::string_view start)
      : isBigEndian_(start.starts_with("\xFE\xFF")),
        isWide_(isBigEndian_ || start.starts_with("\xFF\xFE")),
        markBytes_(start.starts_with("\xEF\xBB\xBF") ? 3 : 2 * static_cast<std::size_t>(isWide_)) {}

  bool isWide() const { return isWide_; }
  std::size_t markBytes() const { return markBytes_; }
  std::size_t letterBytes() const { return isWide_ ? 2 : 1; }

  /// The letter of one UTF-16 unit; a question mark beyond ASCII.
  char letterOf(char first, char second) const {
    const char low = isBigEndian_ ? second : first;
    const char high = isBigEndian_ ? first : second;
    return high == 0 && (low & 0x80) == 0 ? low : '?';
  }

  /// `bytes` come after the mark, and start with a whole letter.
  std::string lettersOf(std::string_view bytes) const {
    if (!isWide_) return std::string(bytes);
    std::string letters(bytes.size() / 2, '\0');
    for (std::size_t i = 0; i < letters.size(); ++i) letters[i] = letterOf(bytes[2 * i], bytes[2 * i + 1]);
    return letters;
  }

 private:
  bool isBigEndian_;
  bool isWide_;
  std::size_t markBytes_;
};

}  // namespace meshkiln
