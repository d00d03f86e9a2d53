#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "image/image.hpp"

namespace meshkiln {

enum class ImageFormat { Png, Jpeg };

/// Judges by a file's first 8 bytes.
std::optional<ImageFormat> imageFormatOf(std::string_view start);

/// Describes the rows that a reader gives. Palettes and CMYK become RGB, and transparency an alpha channel.
struct ImageHeader : ImageLayout {
  ImageFormat format = ImageFormat::Png;
  unsigned largestCode = 255;  // 1, 3 or 15 for an opaque, shallow grey PNG: unscaled codes, a byte each.
  bool heldWhole = false;      // Interlaced or progressive: reading takes memory for the whole image.
  bool widelyRead = true;      // False for the kinds of JPEG that many viewers refuse: CMYK, arithmetic.
};

class ImageDecoder;

/// Reads a PNG or JPEG row by row. Every failure is an InputError that names the file, after which the
/// reader is of no more use. Opening reads the header only, and allocates nothing large.
class ImageReader {
 public:
  explicit ImageReader(const std::filesystem::path& path);
  /// `bytes` must outlive the reader; `name` is for messages.
  ImageReader(std::string_view bytes, const std::string& name);
  ImageReader(ImageReader&& other) noexcept;
  ImageReader& operator=(ImageReader&& other) noexcept;
  ~ImageReader();

  const ImageHeader& header() const;
  int rowsRead() const { return rowsRead_; }

  /// Fills the first `header().rowBytes()` of `row`. The last row also checks the end of the file.
  void readRow(std::span<std::uint8_t> row);
  /// Reads and drops the rows that are left. Until the last is read, damage may have gone unseen.
  void finish();

 private:
  std::unique_ptr<ImageDecoder> decoder_;
  int rowsRead_ = 0;
};

/// A whole PNG or JPEG. Shallow codes are scaled to 8 bits. Throws an InputError that starts with `name`.
Image decodeImage(std::string_view bytes, const std::string& name);

}  // namespace meshkiln
