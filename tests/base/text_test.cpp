#include "base/text.hpp"

#include <doctest/doctest.h>

#include "base/encoding.hpp"

using namespace meshkiln;

TEST_CASE("plain text is any script without controls, line breaks or broken UTF-8") {
  for (const char* text : {"", "île #1 \"50%\"", "山", "\xc2\xa0", "\xf4\x8f\xbf\xbf", "🏔"})
    CHECK(isPlainText(text));
  for (const char* text : {"a\n", "\x7f", "\xc2\x85", "\xe2\x80\xa8", "\xe9", "\xc0\x80", "\xed\xa0\x80",
                           "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80", "\xe5\xb1"}) {
    CHECK_FALSE(isPlainText(text));
  }
  CHECK(printable("a\n\xe9") == "a\\x0a\\xe9");
  CHECK(validUtf8("\xe9t\xc3\xa9", '_') == "_té");
}

TEST_CASE("an encoding is known by its mark or its zeros, and converted") {
  using namespace std::string_view_literals;
  for (const std::string_view bytes :
       {"a\xc3\xa9"sv, "\xef\xbb\xbf\x61\xc3\xa9"sv, "a\0\xe9\0"sv, "\0a\0\xe9"sv, "\xff\xfe\x61\0\xe9\0"sv,
        "\xfe\xff\0a\0\xe9"sv, "\xff\xfe\0\0a\0\0\0\xe9\0\0\0"sv, "\0\0\0a\0\0\0\xe9"sv}) {
    const Encoding encoding = encodingOf(bytes);
    CHECK(transcode(bytes.substr(encoding.markBytes), encoding, "UTF-8", '?') == "aé");
  }
  // A character of two units, then half a unit.
  CHECK(narrowed("1\0\xe9\0\x3c\xd8\xd4\xdf\x32\0\x33"sv, {"UTF-16LE", 2}) == "1???2");
}

TEST_CASE("numbers are spelled for people") {
  CHECK(withCommas(1'002'030) == "1,002,030");
  CHECK(counted(1, "vertex", "vertices") == "1 vertex");
  CHECK(counted(1200, "chunk") == "1,200 chunks");
  CHECK(byteSize(29'940'000) == "29.9 MB");
}
