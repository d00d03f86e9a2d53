#include <png.h>
#include <zlib.h>

#include <random>

#include "base/error.hpp"
#include "base/file_set.hpp"
#include "image/image_reader.hpp"
#include "image/png_writer.hpp"
#include "support/scratch.hpp"

// It needs <cstdio> first.
#include <jpeglib.h>

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

Image randomImage(const ImageLayout& layout, unsigned largest = 255) {
  std::mt19937 random(7);
  Image image(layout);
  for (std::uint8_t& byte : image.bytes) byte = static_cast<std::uint8_t>(random() & largest);
  return image;
}

/// One channel, written by libpng. A palette maps code n to (n, 2n, 3n).
std::string foreignPng(Image codes, int bits, int colorType, int interlace) {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + count);
  };
  png_set_write_fn(png, &bytes, append, nullptr);
  png_set_IHDR(png, info, codes.width, codes.height, bits, colorType, interlace, 0, 0);
  std::vector<png_color> palette(1 << bits);
  for (int n = 0; n < 1 << bits; ++n) palette[n] = {png_byte(n), png_byte(2 * n), png_byte(3 * n)};
  if (colorType == PNG_COLOR_TYPE_PALETTE) png_set_PLTE(png, info, palette.data(), 1 << bits);
  std::vector<png_bytep> rows(codes.height);
  for (int y = 0; y < codes.height; ++y) rows[y] = codes.row(y).data();
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_PACKING, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

/// 40 x 24 pixels of one colour.
std::string flatJpeg(const std::vector<std::uint8_t>& pixel, J_COLOR_SPACE space, bool progressive) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  std::vector<unsigned char> buffer(1 << 16);
  unsigned char* start = buffer.data();
  unsigned long size = buffer.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = 40;
  jpeg.image_height = 24;
  jpeg.input_components = static_cast<int>(pixel.size());
  jpeg.in_color_space = space;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  std::vector<std::uint8_t> row;
  for (int x = 0; x < 40; ++x) row.insert(row.end(), pixel.begin(), pixel.end());
  for (JSAMPROW samples = row.data(); jpeg.next_scanline < 24;) jpeg_write_scanlines(&jpeg, &samples, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {start, start + size};
}

std::string bigEndian(std::size_t number) {
  return {char(number >> 24), char(number >> 16), char(number >> 8), char(number)};
}

std::string chunk(const std::string& typeAndData) {
  const auto sum = crc32_z(0, reinterpret_cast<const Bytef*>(typeAndData.data()), typeAndData.size());
  return bigEndian(typeAndData.size() - 4) + typeAndData + bigEndian(sum);
}

constexpr std::size_t kAfterHeader = 33;

std::string refusalOf(const std::string& bytes) {
  return messageOf<InputError>([&] { decodeImage(bytes, "bad.img"); });
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "both PNG encoders keep every sample, at every depth and channel count") {
  for (const int depth : {8, 16}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Image image = randomImage({211, 157, channels, depth});
      CHECK(decodeImage(encodePng(image), "a.png") == image);
      FileSet files("a.png", "map", false);
      PngWriter writer(files.main(), image);
      writer.writeRows(image.row(0));
      writer.writeRows(std::span(image.bytes).subspan(image.rowBytes()));
      files.commit();
      ImageReader reader("a.png");
      Image read(reader.header());
      for (int y = 0; y < read.height; ++y) reader.readRow(read.row(y));
      CHECK(read == image);
    }
  }
}

TEST_CASE("16-bit samples are big-endian in the file alone") {
  Image image({1, 1, 1, 16});
  image.bytes = {0x12, 0x34};
  CHECK(decodeImage(foreignPng(image, 16, PNG_COLOR_TYPE_GRAY, 0), "a.png").sample(0, 0, 0) == 0x1234);
}

TEST_CASE("shallow, paletted and interlaced PNGs are read") {
  for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
    for (const int bits : {1, 2, 4, 8}) {
      const unsigned largest = (1U << bits) - 1;
      const Image codes = randomImage({13, 9, 1, 8}, largest);
      const std::string grey = foreignPng(codes, bits, PNG_COLOR_TYPE_GRAY, interlace);
      ImageReader reader(grey, "a.png");
      CHECK(reader.header().largestCode == largest);
      Image read(reader.header());
      for (int y = 0; y < read.height; ++y) reader.readRow(read.row(y));
      CHECK(read == codes);
      CHECK(decodeImage(grey, "a.png").sample(5, 7, 0) == codes.sample(5, 7, 0) * 255 / largest);
      const Image colored = decodeImage(foreignPng(codes, bits, PNG_COLOR_TYPE_PALETTE, interlace), "a.png");
      CHECK(colored.sample(5, 7, 2) == codes.sample(5, 7, 0) * 3 % 256);
    }
  }
}

TEST_CASE("grey, colour, progressive and CMYK JPEGs are read") {
  for (const bool progressive : {false, true}) {
    CHECK(decodeImage(flatJpeg({90}, JCS_GRAYSCALE, progressive), "a").sample(39, 23, 0) == 90);
    const Image color = decodeImage(flatJpeg({200, 100, 50}, JCS_RGB, progressive), "a");
    CHECK(color.sample(39, 23, 0) == doctest::Approx(200).epsilon(0.01));
    const std::string inked = flatJpeg({255, 128, 0, 128}, JCS_CMYK, progressive);
    CHECK_FALSE(ImageReader(inked, "a").header().widelyRead);
    CHECK(decodeImage(inked, "a").sample(39, 23, 1) == 64);
  }
}

TEST_CASE("a JPEG may have padding between its segments, but no bytes left over from a scan") {
  for (const bool progressive : {false, true}) {
    const std::string whole = flatJpeg({200, 100, 50}, JCS_RGB, progressive);
    const auto with = [&](const char* marker, const std::string& bytes) {
      return std::string(whole).insert(whole.rfind(marker), bytes);
    };
    CHECK(decodeImage(with("\xff\xdb", "any bytes"), "a") == decodeImage(whole, "a"));
    // The longer ones end around the end of libjpeg's first buffer.
    for (const std::size_t length :
         {whole.size() + 20, std::size_t{4096}, std::size_t{4097}, std::size_t{4098}}) {
      for (const char* marker : {"\xff\xda", "\xff\xd9"})
        CHECK(decodeImage(with(marker, std::string(length - whole.size(), '\0')), "a") ==
              decodeImage(whole, "a"));
    }
    CHECK(contains(refusalOf(with("\xff\xd9", "bytes that were never decoded")), "extraneous"));
  }
}

TEST_CASE("a transparent code becomes alpha, even in a shallow grey PNG") {
  Image codes({2, 1, 1, 8});
  codes.bytes = {1, 2};
  std::string png = foreignPng(codes, 2, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE);
  png.insert(kAfterHeader, chunk({"tRNS\0\2", 6}));
  CHECK(decodeImage(png, "a.png").bytes == std::vector<std::uint8_t>{85, 255, 170, 0});
}

TEST_CASE("every truncation, and every flipped bit of a PNG, is refused by name") {
  const std::string png = encodePng(randomImage({5, 4, 3, 8}));
  for (const std::string& whole :
       {png, flatJpeg({1, 2, 3}, JCS_RGB, false), flatJpeg({1}, JCS_GRAYSCALE, true)}) {
    for (std::size_t size = 0; size < whole.size(); ++size) {
      CHECK(refusalOf(whole.substr(0, size)).starts_with("bad.img: "));
    }
  }
  for (std::size_t bit = 0; bit < png.size() * 8; ++bit) {
    std::string flipped = png;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ 1 << bit % 8);
    CHECK(refusalOf(flipped).starts_with("bad.img: "));
  }
}

TEST_CASE("a wrong checksum of the pixels is refused even in a sound chunk") {
  const std::string png = encodePng(randomImage({5, 4, 3, 8}));
  const std::string pixels = png.substr(kAfterHeader + 4, png.size() - kAfterHeader - 24);
  CHECK(contains(refusalOf(png.substr(0, kAfterHeader) + chunk(pixels) + chunk("IDAT1234") + chunk("IEND")),
                 "corrupt"));
}

TEST_CASE("a bad colour profile does no harm") {
  const Image image = randomImage({5, 4, 3, 8});
  CHECK(decodeImage(encodePng(image).insert(kAfterHeader, chunk("iCCPnonsense")), "a.png") == image);
}

TEST_CASE("a header is held to the limit and to the file's size") {
  const std::string png = encodePng(Image({262'145, 1, 1, 8}));
  CHECK(decodeImage(png, "a.png").width == 262'145);
  const auto claiming = [&](std::size_t side) {
    return png.substr(0, 8) + chunk("IHDR" + bigEndian(side) + bigEndian(side) + png.substr(24, 5)) +
           png.substr(kAfterHeader);
  };
  CHECK(contains(refusalOf(claiming(60'000)), "cannot hold 60000 x 60000"));
  CHECK(contains(refusalOf(claiming(262'146)), "262,145 a side"));
  std::string jpeg = flatJpeg({1}, JCS_GRAYSCALE, true);
  jpeg.replace(jpeg.find("\xff\xc2") + 5, 4, "\xea\x60\xea\x60");
  CHECK(contains(refusalOf(jpeg), "cannot hold 60000 x 60000"));
}

TEST_CASE_FIXTURE(Scratch, "a missing file and a folder are refused by name") {
  CHECK(messageOf<InputError>([] { ImageReader("gone.png").finish(); }).starts_with("gone.png: cannot read"));
  CHECK(messageOf<InputError>([] { ImageReader(".").finish(); }).starts_with(".: cannot read"));
}
