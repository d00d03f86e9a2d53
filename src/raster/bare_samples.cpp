#include "raster/bare_samples.hpp"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/descriptor.hpp"

namespace meshkiln {
namespace {

void unpack(RawType type, const std::uint8_t* bytes, std::span<float> codes) {
  const auto each = [&](auto codeAt) {
    for (std::size_t index = 0; index < codes.size(); ++index)
      codes[index] = static_cast<float>(codeAt(index));
  };
  const auto wordAt = [=](std::size_t index) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
  };
  switch (type) {
    case RawType::U8:
      return each([=](std::size_t index) { return bytes[index]; });
    case RawType::U16Le:
      return each([=](std::size_t index) { return bytes[2 * index] | bytes[2 * index + 1] << 8; });
    case RawType::U16Be:
      return each([=](std::size_t index) { return bytes[2 * index] << 8 | bytes[2 * index + 1]; });
    case RawType::U32Le:
      return each(wordAt);
    case RawType::F32Be:
      return each([=](std::size_t index) { return std::bit_cast<float>(__builtin_bswap32(wordAt(index))); });
    case RawType::F32Le:
      std::memcpy(codes.data(), bytes, codes.size_bytes());
  }
}

class BareRows : public RasterReader {
 public:
  BareRows(const BareSamples& samples, const Region& window)
      : samples_(samples),
        firstColumn_(window.column),
        file_(::open(samples.path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_) fail(systemMessage());
  }

  void read(int row, std::span<float> codes) override {
    const std::uint64_t sampleBytes = bytesOfSample(samples_.type);
    const std::uint64_t pixel = static_cast<std::uint64_t>(row) * samples_.columns + firstColumn_;
    const auto start = static_cast<off_t>(samples_.start + pixel * samples_.channels * sampleBytes);
    bytes_.resize(codes.size() * sampleBytes);
    const ssize_t count = pread(file_.get(), bytes_.data(), bytes_.size(), start);
    if (count != std::ssize(bytes_)) fail(count < 0 ? systemMessage() : "it ends too early");
    unpack(samples_.type, bytes_.data(), codes);

    const bool mayExceed =
        samples_.largestCode > 0 && samples_.largestCode < (sampleBytes == 1 ? 255 : 65535);
    if (mayExceed && std::ranges::max(codes) > samples_.largestCode) {
      throw InputError("{}: row {} holds a sample above the header's largest, {}; export it again",
                       samples_.path.string(), row, samples_.largestCode);
    }
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError("{}: cannot read: {}; get a whole, readable copy", samples_.path.string(), cause);
  }

  BareSamples samples_;
  int firstColumn_;
  Descriptor file_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

int bytesOfSample(RawType type) {
  if (type == RawType::U8) return 1;
  return type == RawType::U16Le || type == RawType::U16Be ? 2 : 4;
}

Raster rasterOf(const BareSamples& samples) {
  Raster raster;
  raster.columns = samples.columns;
  raster.rows = samples.rows;
  raster.channels = samples.channels;
  raster.largestCode = samples.largestCode;
  raster.mayHaveVoids = samples.largestCode == 0;
  raster.access = Raster::Access::Direct;
  raster.isCostly = false;
  raster.files = {samples.path};
  raster.openReader = [samples](const Region& window) { return std::make_unique<BareRows>(samples, window); };
  return raster;
}

}  // namespace meshkiln
