#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <string>

// Numbers as text, eight digits to a machine word. Each `print` returns the end of its text, and may
// overwrite up to `kPrintSlack` bytes beyond it.

namespace meshkiln {

inline constexpr std::size_t kPrintSlack = 16;
inline constexpr std::size_t kLongestDecimal = 58;  // A sign, 39 digits, a point and 17 decimals.
inline constexpr std::uint32_t kEightDigitLimit = 100'000'000;

/// The four digits of each number, as values from 0 to 9, the first in the lowest byte.
extern const std::array<std::uint32_t, 10'000> kFourDigits;

/// Likewise, for a number below `kEightDigitLimit`.
inline std::uint64_t eightDigits(std::uint32_t number) {
  return kFourDigits[number / 10'000] | std::uint64_t{kFourDigits[number % 10'000]} << 32;
}

/// Up to eight digits, ready to be printed any number of times.
struct Digits {
  std::uint64_t values;
  unsigned count;

  /// `number` is below `kEightDigitLimit`.
  static Digits ofWhole(std::uint32_t number) {
    constexpr std::uint64_t kKeepLastDigit = std::uint64_t{1} << 56;
    const std::uint64_t padded = eightDigits(number);
    const unsigned zeros = static_cast<unsigned>(std::countr_zero(padded | kKeepLastDigit)) / 8;
    return {padded >> (8 * zeros), 8 - zeros};
  }

  char* print(char* out) const {
    const std::uint64_t text = values | 0x3030'3030'3030'3030;
    std::memcpy(out, &text, sizeof text);
    return out + count;
  }
};

char* printLongWhole(char* out, std::uint64_t number);

inline char* printWhole(char* out, std::uint64_t number) {
  if (number >= kEightDigitLimit) return printLongWhole(out, number);
  return Digits::ofWhole(static_cast<std::uint32_t>(number)).print(out);
}

/// Prints numbers in the range of a float to a number of decimals, with no trailing zero and never as "-0". A
/// float is rounded correctly; a double that all but ties may go either way.
class DecimalPrinter {
 public:
  /// `decimals` is 0..17. Up to 8, numbers below ten million take the quick path.
  explicit DecimalPrinter(int decimals);

  char* print(char* out, double value) const {
    const double size = std::fabs(value);
    if (!(size < quickBelow_)) return printSlowly(out, value, decimals_);
    // A float's product is exact (24 bits times 19), and the sum rounds it, ties to even, into the low bits.
    constexpr double kNoFraction = 0x1p52;
    const std::uint64_t units =
        std::bit_cast<std::uint64_t>(size * scale_ + kNoFraction) - std::bit_cast<std::uint64_t>(kNoFraction);
    auto whole = static_cast<std::uint32_t>(size);
    auto fraction = static_cast<std::uint32_t>(units * unit_ - std::uint64_t{whole} * kEightDigitLimit);
    if (fraction == kEightDigitLimit) [[unlikely]] {
      ++whole;
      fraction = 0;
    }
    *out = '-';
    out += static_cast<int>(std::signbit(value)) & static_cast<int>(units != 0);
    out = Digits::ofWhole(whole).print(out);
    if (fraction == 0) return out;
    *out = '.';
    const std::uint64_t digits = eightDigits(fraction);
    return Digits{digits, 8 - static_cast<unsigned>(std::countl_zero(digits)) / 8}.print(out + 1);
  }

  std::string text(double value) const;

 private:
  static char* printSlowly(char* out, double value, int decimals);

  int decimals_;
  double quickBelow_ = 0;
  double scale_ = 1;                       // 10 to the power `decimals_`.
  std::uint64_t unit_ = kEightDigitLimit;  // The last decimal, in units of the eighth.
};

}  // namespace meshkiln
