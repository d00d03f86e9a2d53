#include <cstring>
#include <limits>

#include "image/image_reader.hpp"
#include "raster/raster.hpp"

namespace meshkiln {
namespace {

int channelsWithoutAlpha(const ImageLayout& layout) {
  return layout.channels < 3 ? 1 : 3;
}

/// Keeps the first `Kept` of each pixel's `stored` samples.
template <typename Code, int Kept>
void unpack(const std::uint8_t* bytes, std::size_t stored, std::span<float> codes) {
  const auto at = [bytes](std::size_t index) {
    Code code = 0;
    std::memcpy(&code, bytes + index * sizeof(Code), sizeof(Code));
    return static_cast<float>(code);
  };
  if (stored == Kept) {
    for (std::size_t index = 0; index < codes.size(); ++index) codes[index] = at(index);
    return;
  }
  for (std::size_t pixel = 0; pixel < codes.size() / Kept; ++pixel) {
    for (int channel = 0; channel < Kept; ++channel)
      codes[pixel * Kept + channel] = at(pixel * stored + channel);
  }
}

/// Alpha is the last sample of a pixel.
void markTransparent(const ImageLayout& layout, std::span<const std::uint8_t> bytes, std::span<float> codes) {
  const std::size_t kept = channelsWithoutAlpha(layout);
  for (std::size_t pixel = 0; pixel < codes.size() / kept; ++pixel) {
    if (sampleAt(bytes, layout.depth, pixel * (kept + 1) + kept) == 0)
      codes[pixel * kept] = std::numeric_limits<float>::quiet_NaN();
  }
}

class ImageRows : public RasterReader {
 public:
  ImageRows(const std::filesystem::path& path, const ImageLayout& expected, int firstColumn, bool usesAlpha)
      : reader_(path), layout_(reader_.header()), firstColumn_(firstColumn), usesAlpha_(usesAlpha) {
    if (layout_ != expected) throw InputError("{}: changed while it was read; try again", path.string());
    bytes_.resize(layout_.rowBytes());
  }

  void read(int row, std::span<float> codes) override {
    while (reader_.rowsRead() <= row) reader_.readRow(bytes_);
    const bool isGrey = channelsWithoutAlpha(layout_) == 1;
    const auto unpack8 = isGrey ? unpack<std::uint8_t, 1> : unpack<std::uint8_t, 3>;
    const auto unpack16 = isGrey ? unpack<std::uint16_t, 1> : unpack<std::uint16_t, 3>;
    const auto pixels = std::span(bytes_).subspan(firstColumn_ * layout_.pixelBytes());
    (layout_.depth == 8 ? unpack8 : unpack16)(pixels.data(), layout_.channels, codes);
    if (usesAlpha_) markTransparent(layout_, pixels, codes);
  }

  void finish() override { reader_.finish(); }

 private:
  ImageReader reader_;
  ImageLayout layout_;
  int firstColumn_;
  bool usesAlpha_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

Raster openImageRaster(const std::filesystem::path& path) {
  const ImageHeader header = ImageReader(path).header();
  Raster raster;
  raster.columns = header.width;
  raster.rows = header.height;
  raster.channels = channelsWithoutAlpha(header);
  raster.largestCode = header.largestCode;
  // Only a lower bound: a palette or a subsampled colour is held in less than the rows that come of it.
  if (header.heldWhole) raster.readerBytes = header.pixels() * (header.depth / 8);
  raster.files = {path};
  raster.isLossy = header.format == ImageFormat::Jpeg;
  raster.mayHaveWorldFile = true;
  const auto opener = [&](bool usesAlpha) {
    return [path, header, usesAlpha](const Region& window) {
      return std::make_unique<ImageRows>(path, header, window.column, usesAlpha);
    };
  };
  const bool hasAlpha = header.channels != raster.channels;
  raster.mayHaveVoids = hasAlpha;
  raster.openReader = opener(hasAlpha);
  if (hasAlpha) raster.openOpaqueReader = opener(false);
  return raster;
}

}  // namespace meshkiln
