#include "image/image_decoder.hpp"

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"

namespace meshkiln {

void ImageDecoder::escape(const char* reason) {
  std::snprintf(reason_.data(), reason_.size(), "%s", reason);
  std::longjmp(landing_, 1);
}

void ImageDecoder::failAsCorrupt() const {
  throw InputError("{}: the {} is truncated or corrupt ({}); export or copy it again", source_.name,
                   header.format == ImageFormat::Png ? "PNG" : "JPEG", printable(reason_.data()));
}

void ImageDecoder::requireFileBytes(std::uint64_t least) const {
  if (source_.bytes >= least) return;
  throw InputError("{}: truncated or corrupt: {} cannot hold {} x {} pixels; export or copy it again",
                   source_.name, counted(source_.bytes, "byte"), header.width, header.height);
}

void requireMemoryFor(const std::string& name, const ImageLayout& layout, std::uint64_t bytes) {
  if (bytes <= memoryCeiling()) return;
  throw InputError("{}: its {} x {} pixels need {} of memory, more than there is; use a smaller image", name,
                   layout.width, layout.height, byteSize(static_cast<double>(bytes)));
}

}  // namespace meshkiln
