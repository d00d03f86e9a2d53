#include <png.h>

#include <algorithm>
#include <cstring>
#include <new>

#include "base/error.hpp"
#include "base/text.hpp"
#include "image/image_decoder.hpp"

namespace meshkiln {
namespace {

constexpr int kLongestSide = 262'145;
constexpr std::uint64_t kBestDeflateRatio = 1032;

/// Big-endian samples to little-endian. png_set_swap does the same, but does not vectorise.
void swapPairs(std::uint8_t* bytes, std::size_t count) {
  for (std::size_t start = 0; start < count; start += 2) {
    std::uint16_t pair = 0;
    std::memcpy(&pair, bytes + start, sizeof pair);
    pair = static_cast<std::uint16_t>(pair << 8 | pair >> 8);
    std::memcpy(bytes + start, &pair, sizeof pair);
  }
}

class PngDecoder final : public ImageDecoder {
 public:
  using ImageDecoder::ImageDecoder;
  ~PngDecoder() override { png_destroy_read_struct(&png_, &info_, nullptr); }

  void readHeader() override {
    header.format = ImageFormat::Png;
    guarded([&] { open(); });
    header.width = static_cast<int>(png_get_image_width(png_, info_));
    header.height = static_cast<int>(png_get_image_height(png_, info_));
    if (std::max(header.width, header.height) > kLongestSide) {
      throw InputError("{}: {} x {} pixels is over the limit of {} a side; use a smaller image", name(),
                       header.width, header.height, withCommas(kLongestSide));
    }
    const std::uint64_t bits =
        header.pixels() * png_get_channels(png_, info_) * png_get_bit_depth(png_, info_);
    requireFileBytes(bits / 8 / kBestDeflateRatio);
    guarded([&] { chooseLayout(); });
  }

  void readRow(int y, std::uint8_t* row) override {
    if (header.heldWhole) {
      if (y == 0) readAllPasses();
      std::ranges::copy(whole_.row(y), row);
    } else {
      guarded([&] { png_read_row(png_, row, nullptr); });
    }
    if (header.depth == 16) swapPairs(row, header.rowBytes());
  }

  void readEnd() override {
    whole_ = {};
    guarded([&] { png_read_end(png_, info_); });
  }

 private:
  static void onError(png_structp png, const char* message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->escape(message);
  }

  /// libpng only warns of a wrong checksum at the end of the pixels. Padding after them does no harm.
  static void onWarning(png_structp png, const char* message) {
    const std::string_view text(message);
    if (text.starts_with("IDAT") && !text.ends_with("Extra compressed data")) onError(png, message);
  }

  static void onRead(png_structp png, png_bytep bytes, std::size_t count) {
    auto* const file = static_cast<std::FILE*>(png_get_io_ptr(png));
    if (std::fread(bytes, 1, count, file) != count) onError(png, "it ends early");
  }

  void open() {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, onError, onWarning);
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, file(), onRead);
    // Our own check of the sides has the better message.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(png_, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    // Skips text, profiles and all else that does not change a sample.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
  }

  void chooseLayout() {
    const int stored = png_get_bit_depth(png_, info_);
    // libpng turns a transparent code into alpha only along with scaling the codes to 8 bits.
    const bool shallowGrey = stored < 8 && png_get_color_type(png_, info_) == PNG_COLOR_TYPE_GRAY &&
                             png_get_valid(png_, info_, PNG_INFO_tRNS) == 0;
    if (shallowGrey) {
      png_set_packing(png_);
    } else {
      png_set_expand(png_);
    }
    passes_ = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    header.channels = png_get_channels(png_, info_);
    header.depth = png_get_bit_depth(png_, info_);
    header.largestCode = (1U << (shallowGrey ? stored : header.depth)) - 1;
    header.heldWhole = passes_ > 1;
  }

  void readAllPasses() {
    requireMemoryFor(name(), header, header.rowBytes() * header.height);
    whole_ = Image(header);
    guarded([&] {
      for (int pass = 0; pass < passes_; ++pass) {
        for (int y = 0; y < header.height; ++y) png_read_row(png_, whole_.row(y).data(), nullptr);
      }
    });
  }

  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  int passes_ = 1;
  Image whole_;
};

}  // namespace

std::unique_ptr<ImageDecoder> makePngDecoder(ImageSource source) {
  return std::make_unique<PngDecoder>(std::move(source));
}

}  // namespace meshkiln
