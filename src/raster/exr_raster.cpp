#include <algorithm>
#include <limits>

#include "base/text.hpp"
#include "raster/exr_interface.hpp"
#include "raster/module.hpp"
#include "raster/raster.hpp"

namespace meshkiln {
namespace {

constexpr Module kExrModule{"meshkiln-exr.so",
                            "MESHKILN_EXR_MODULE",
                            exr::kInterfaceSymbol,
                            exr::kInterfaceVersion,
                            "OpenEXR",
                            "libopenexr-dev",
                            "openexr"};

/// One handle on a file, for one thread at a time. It holds one block of whole rows.
class ExrFile {
 public:
  explicit ExrFile(const std::filesystem::path& path)
      : name_(path.string()), module_(*static_cast<const exr::Interface*>(loadModule(kExrModule, name_))) {
    exr::Image* image = nullptr;
    check(module_.open(path.c_str(), &image, &description_));
    image_ = {image, module_.close};
  }

  const exr::Description& description() const { return description_; }
  std::size_t pixelValues() const { return description_.channels + (description_.hasAlpha ? 1 : 0); }
  std::size_t rowValues() const { return pixelValues() * description_.columns; }

  std::span<const float> row(int index) {
    const int first = index - index % description_.blockRows;
    if (first != firstRow_) {
      const int rows = std::min(description_.blockRows, description_.rows - first);
      block_.resize(rowValues() * rows);
      check(module_.read(image_.get(), first, rows, block_.data()));
      firstRow_ = first;
    }
    return std::span(block_).subspan(rowValues() * (index - first), rowValues());
  }

  /// A file ends with its last row, its first or a reduced copy, and a crop may hold none of them.
  void readEnds() {
    row(0);
    row(description_.rows - 1);
    check(module_.readLastLevel(image_.get()));
  }

 private:
  void check(const char* failure) const {
    if (failure != nullptr) throw InputError("{}: {}", name_, printable(failure));
  }

  std::string name_;
  const exr::Interface& module_;
  exr::Description description_{};
  std::unique_ptr<exr::Image, void (*)(exr::Image*)> image_{nullptr, nullptr};
  std::vector<float> block_;
  int firstRow_ = -1;  // Of `block_`.
};

class ExrRows : public RasterReader {
 public:
  ExrRows(const std::filesystem::path& path, const exr::Description& expected, int firstColumn,
          bool usesAlpha)
      : file_(path), firstColumn_(firstColumn), usesAlpha_(usesAlpha) {
    if (file_.description() != expected)
      throw InputError("{}: changed while it was read; try again", path.string());
  }

  void read(int row, std::span<float> codes) override {
    const std::size_t channels = file_.description().channels, stride = file_.pixelValues();
    const float* pixel = &file_.row(row)[stride * firstColumn_];
    for (std::size_t code = 0; code < codes.size(); pixel += stride) {
      const bool isVoid = usesAlpha_ && !(pixel[channels] > 0);
      for (std::size_t channel = 0; channel < channels; ++channel)
        codes[code++] = isVoid ? std::numeric_limits<float>::quiet_NaN() : pixel[channel];
    }
  }

 private:
  ExrFile file_;
  int firstColumn_;
  bool usesAlpha_;
};

}  // namespace

Raster openExrRaster(const std::filesystem::path& path) {
  const ExrFile file(path);
  const exr::Description found = file.description();
  Raster raster;
  raster.columns = found.columns;
  raster.rows = found.rows;
  raster.channels = found.channels;
  raster.largestCode = found.isInteger ? std::numeric_limits<std::uint32_t>::max() : 0;
  raster.mayHaveVoids = !found.isInteger || found.hasAlpha;
  raster.access = Raster::Access::Blocks;
  raster.blockRows = found.blockRows;
  raster.isCostly = found.isCompressed;
  // Our block, and the library's.
  raster.readerBytes = 2 * sizeof(float) * file.rowValues() * std::min(found.blockRows, found.rows);
  raster.files = {path};
  const auto opener = [&](bool usesAlpha) {
    return [path, found, usesAlpha](const Region& window) {
      return std::make_unique<ExrRows>(path, found, window.column, usesAlpha);
    };
  };
  raster.openReader = opener(found.hasAlpha);
  if (found.hasAlpha) raster.openOpaqueReader = opener(false);
  raster.verify = [path] { ExrFile(path).readEnds(); };
  return raster;
}

}  // namespace meshkiln
