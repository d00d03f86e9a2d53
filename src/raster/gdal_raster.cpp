#include <algorithm>
#include <set>

#include "base/read_file.hpp"
#include "base/text.hpp"
#include "raster/gdal_module.hpp"
#include "raster/raster.hpp"

namespace meshkiln {
namespace {

/// One handle on a file, for one thread at a time.
class GdalFile {
 public:
  GdalFile(const std::filesystem::path& path, Warn warn)
      : module_(loadGdalModule(path)), name_(path.string()), path_(absolute(path)), warn_(std::move(warn)) {
    dataset_ = {module_.open(path_.c_str(), &listener_), module_.close};
    if (dataset_ == nullptr) readFile(path, 0);  // GDAL calls a file that it cannot open one of unknown kind.
    settle(dataset_ != nullptr);
  }
  GdalFile(const GdalFile&) = delete;
  GdalFile& operator=(const GdalFile&) = delete;

  gdal::Description describe() {
    gdal::Description description{};
    settle(module_.describe(dataset_.get(), &description));
    return description;
  }
  void verify() { settle(module_.verify(dataset_.get())); }
  void read(const gdal::Window& window, float* values) {
    settle(module_.read(dataset_.get(), window, values));
  }

  /// Filled by `describe`.
  const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  static void hear(void* context, gdal::News news, const char* text) {
    GdalFile& self = *static_cast<GdalFile*>(context);
    if (news == gdal::News::File) self.files_.insert(text);
    if (news == gdal::News::Warning && self.warningsLeft_ > 0) self.warnings_.push_back(self.tidied(text));
    if (news == gdal::News::Failure) self.failure_ = self.tidied(text);
  }

  /// GDAL may say the same thing with the file's name and without.
  std::string tidied(std::string_view text) const {
    for (const std::string& prefix : {path_.string() + ": ", path_.filename().string() + ": "}) {
      if (text.starts_with(prefix)) text.remove_prefix(prefix.size());
    }
    return printable(text);
  }

  void settle(bool succeeded) {
    if (!succeeded) throw InputError("{}: {}", name_, failure_);
    for (const std::string& warning : warnings_) warn_(fmt::format("{}: {}", name_, warning));
    warningsLeft_ -= std::ssize(warnings_);
    warnings_.clear();
  }

  const gdal::Interface& module_;
  std::string name_;
  std::filesystem::path path_;  // Absolute, so that it cannot be taken for a connection string.
  Warn warn_;
  std::vector<std::string> warnings_;
  std::ptrdiff_t warningsLeft_ = 8;  // Some files draw a complaint for every block.
  std::string failure_;
  std::set<std::filesystem::path> files_;
  gdal::Listener listener_{this, hear};
  std::unique_ptr<gdal::Dataset, void (*)(gdal::Dataset*)> dataset_{nullptr, nullptr};
};

/// Asks for a few rows at a time, as each call has its price. Batches end where blocks do.
class GdalRows : public RasterReader {
 public:
  GdalRows(const std::filesystem::path& path, const Warn& warn, const Region& window, int blockRows)
      : file_(path, warn), window_(window), blockRows_(blockRows) {}

  void read(int row, std::span<float> codes) override {
    constexpr int kBatchRows = 16;
    if (row >= end_) {
      first_ = row;
      const int period = blockRows_ * std::max(kBatchRows / blockRows_, 1);
      end_ = row + std::min({kBatchRows, period - row % period, window_.row + window_.rows - row});
      batch_.resize(codes.size() * (end_ - first_));
      file_.read({window_.column, first_, window_.columns, end_ - first_}, batch_.data());
    }
    std::copy_n(&batch_[codes.size() * (row - first_)], codes.size(), codes.begin());
  }

 private:
  GdalFile file_;
  Region window_;
  int blockRows_;
  int first_ = 0;
  int end_ = 0;
  std::vector<float> batch_;
};

/// The file as the user named it, then the others in a fixed order.
std::vector<std::filesystem::path> listFiles(const std::filesystem::path& path, const GdalFile& file) {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  if (!is_directory(path, ignored)) files.push_back(path);
  for (const std::filesystem::path& other : file.files()) {
    if (!equivalent(other, path, ignored)) files.push_back(other);
  }
  return files;
}

}  // namespace

Raster openGdalRaster(const std::filesystem::path& path, const Warn& warn) {
  GdalFile file(path, warn);
  const gdal::Description found = file.describe();
  Raster raster;
  raster.columns = found.columns;
  raster.rows = found.rows;
  raster.channels = found.channels;
  raster.largestCode = found.largestCode;
  raster.isSigned = found.isSigned;
  raster.mayHaveVoids = found.mayHaveVoids;
  raster.scale = found.scale;
  raster.offset = found.offset;
  raster.heightUnit = found.heightUnit;
  raster.heightUnitNaming = found.heightUnitNaming;
  raster.hasCoordinateSystem = found.hasCoordinateSystem;
  if (found.isPlaced) raster.placement = found.placement;
  raster.access = found.hasIndependentBlocks ? Raster::Access::Blocks : Raster::Access::Sequential;
  raster.blockRows = found.blockRows;
  raster.isCostly = !found.isUncompressed;
  raster.readerBytes = found.blockBytes;
  raster.files = listFiles(path, file);
  raster.openReader = [path, warn, blockRows = found.blockRows](const Region& window) {
    return std::make_unique<GdalRows>(path, warn, window, blockRows);
  };
  raster.verify = [path, warn] { GdalFile(path, warn).verify(); };
  return raster;
}

}  // namespace meshkiln
