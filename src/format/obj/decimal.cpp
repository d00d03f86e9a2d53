#include "format/obj/decimal.hpp"

#include <charconv>
#include <string_view>

namespace meshkiln {

constexpr std::array<std::uint32_t, 10'000> kFourDigits = [] {
  std::array<std::uint32_t, 10'000> table{};
  std::uint32_t number = 0;
  for (std::uint32_t& digits : table) {
    digits = number / 1000 | number / 100 % 10 << 8 | number / 10 % 10 << 16 | number % 10 << 24;
    ++number;
  }
  return table;
}();

char* printLongWhole(char* out, std::uint64_t number) {
  const auto last = static_cast<std::uint32_t>(number % kEightDigitLimit);
  return Digits{eightDigits(last), 8}.print(printWhole(out, number / kEightDigitLimit));
}

DecimalPrinter::DecimalPrinter(int decimals) : decimals_(decimals) {
  if (decimals > 8) return;
  quickBelow_ = 1e7;  // Times the greatest scale, that is still below 2^52.
  for (int place = 0; place < decimals; ++place) {
    scale_ *= 10;
    unit_ /= 10;
  }
}

std::string DecimalPrinter::text(double value) const {
  std::array<char, kLongestDecimal + kPrintSlack> buffer{};
  return {buffer.data(), print(buffer.data(), value)};
}

char* DecimalPrinter::printSlowly(char* out, double value, int decimals) {
  char* end = std::to_chars(out, out + kLongestDecimal, value, std::chars_format::fixed, decimals).ptr;
  if (decimals > 0) {
    while (end[-1] == '0') --end;
    if (end[-1] == '.') --end;
  }
  return std::string_view(out, end) == "-0" ? printWhole(out, 0) : end;
}

}  // namespace meshkiln
