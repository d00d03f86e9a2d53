#include "base/text.hpp"

#include <doctest/doctest.h>

using namespace meshkiln;

TEST_CASE("plain text is any script without controls, line breaks or broken UTF-8") {
  for (const char* text : {"", "île #1 \"50%\"", "山", "🏔"}) CHECK(isPlainText(text));
  for (const char* text : {"a\n", "\x7f", "\xc2\x85", "\xe2\x80\xa8", "\xe9", "\xc0\x80", "\xed\xa0\x80"}) {
    CHECK_FALSE(isPlainText(text));
  }
  CHECK(printable("a\n\xe9") == "a\\x0a\\xe9");
  CHECK(validUtf8("\xe9t\xc3\xa9", '_') == "_té");
}

TEST_CASE("numbers are spelled for people") {
  CHECK(withCommas(1'002'030) == "1,002,030");
  CHECK(counted(1, "vertex", "vertices") == "1 vertex");
  CHECK(counted(1200, "chunk") == "1,200 chunks");
  CHECK(byteSize(29'940'000) == "29.9 MB");
}
