#include "image/image_decoder.hpp"

// These need <cstdio> first, and this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace meshkiln {
namespace {

constexpr std::uint64_t kMaxPixelsInAByte = 512;  // Huffman codes spend a bit or more on each 8 x 8 block.

class JpegDecoder final : public ImageDecoder {
 public:
  using ImageDecoder::ImageDecoder;
  ~JpegDecoder() override { jpeg_destroy_decompress(&jpeg_); }

  void readHeader() override {
    header.format = ImageFormat::Jpeg;
    guarded([&] { open(); });
    const bool inked = jpeg_.out_color_space == JCS_CMYK;
    header.width = static_cast<int>(jpeg_.image_width);
    header.height = static_cast<int>(jpeg_.image_height);
    header.channels = jpeg_.num_components == 1 ? 1 : 3;
    header.widelyRead = !inked && jpeg_.arith_code == FALSE;
    if (jpeg_.arith_code == FALSE) requireFileBytes(header.pixels() / kMaxPixelsInAByte);
    if (inked) inks_.resize(std::size_t{4} * header.width);
  }

  void readRow(int y, std::uint8_t* row) override {
    if (y == 0) {
      if (header.heldWhole) requireMemoryFor(name(), header, header.pixels() * sizeof(JCOEF));
      guarded([&] { jpeg_start_decompress(&jpeg_); });
    }
    JSAMPROW target = inks_.empty() ? row : inks_.data();
    guarded([&] { jpeg_read_scanlines(&jpeg_, &target, 1); });
    if (!inks_.empty()) convertInks(row);
  }

  void readEnd() override {
    guarded([&] { jpeg_finish_decompress(&jpeg_); });
  }

 private:
  static void onError(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    static_cast<JpegDecoder*>(jpeg->client_data)->escape(message.data());
  }

  /// libjpeg only warns of damaged or missing data, and goes on with pixels that it makes up.
  static void onMessage(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level >= 0 || harmless) return;
    auto& self = *static_cast<JpegDecoder*>(jpeg->client_data);
    if (code != JWRN_EXTRANEOUS_DATA || !self.skippedPadding(jpeg->err->msg_parm.i[0])) onError(jpeg);
  }

  /// Whether the `count` bytes before the latest marker are padding. After a scan they must be zeros, since
  /// a damaged scan ends early and leaves its last bytes over.
  bool skippedPadding(long count) {
    if (jpeg_.input_scan_number == 0) return true;
    const long resume = std::ftell(file());
    const auto byteAt = [&](long offset) {
      return std::fseek(file(), offset, SEEK_SET) == 0 ? std::fgetc(file()) : EOF;
    };
    long last = resume - static_cast<long>(jpeg_.src->bytes_in_buffer) - 1;
    while (byteAt(last) == 0xFF) --last;  // The marker's start, if it ended a buffer.
    bool isZero = byteAt(last - count + 1) == 0;
    while (isZero && --count > 0) isZero = std::fgetc(file()) == 0;
    return std::fseek(file(), resume, SEEK_SET) == 0 && isZero;
  }

  void open() {
    jpeg_.err = jpeg_std_error(&errors_);
    errors_.error_exit = onError;
    errors_.emit_message = onMessage;
    jpeg_.client_data = this;
    jpeg_create_decompress(&jpeg_);
    jpeg_stdio_src(&jpeg_, file());
    jpeg_read_header(&jpeg_, TRUE);
    if (jpeg_.out_color_space == JCS_UNKNOWN) escape("its channels are not grey, colour or CMYK");
    jpeg_.dct_method = JDCT_ISLOW;  // The one that gives the same pixels on every processor.
    header.heldWhole = jpeg_has_multiple_scans(&jpeg_) != FALSE;
  }

  /// CMYK to RGB. Files with Adobe's marker store each ink inverted.
  void convertInks(std::uint8_t* row) const {
    const int flip = jpeg_.saw_Adobe_marker != FALSE ? 0 : 255;
    for (std::size_t x = 0; x < inks_.size() / 4; ++x) {
      const int key = inks_[4 * x + 3] ^ flip;
      for (std::size_t channel = 0; channel < 3; ++channel) {
        row[3 * x + channel] = static_cast<std::uint8_t>(((inks_[4 * x + channel] ^ flip) * key + 127) / 255);
      }
    }
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::vector<std::uint8_t> inks_;  // One row of a CMYK file.
};

}  // namespace

std::unique_ptr<ImageDecoder> makeJpegDecoder(ImageSource source) {
  return std::make_unique<JpegDecoder>(std::move(source));
}

}  // namespace meshkiln
