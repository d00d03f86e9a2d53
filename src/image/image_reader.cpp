#include "image/image_reader.hpp"

#include <cassert>

#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/read_file.hpp"
#include "image/image_decoder.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kRemedy = "name a readable image file";

/// Takes over `file`, which is null if it could not be opened.
std::unique_ptr<ImageDecoder> openDecoder(std::FILE* file, const std::string& name) {
  ImageSource source{name, std::unique_ptr<std::FILE, CloseFile>(file)};
  if (file == nullptr) failToRead(name, kRemedy);
  std::array<char, 8> start{};
  const auto format = imageFormatOf({start.data(), std::fread(start.data(), 1, start.size(), file)});
  if (std::ferror(file) != 0) failToRead(name, kRemedy);
  if (!format) throw InputError("{}: not a PNG or JPEG image; save it as one of those", name);
  if (std::fseek(file, 0, SEEK_END) != 0) failToRead(name, kRemedy);
  source.bytes = std::ftell(file);
  if (std::fseek(file, 0, SEEK_SET) != 0) failToRead(name, kRemedy);
  auto decoder = (*format == ImageFormat::Png ? makePngDecoder : makeJpegDecoder)(std::move(source));
  decoder->readHeader();
  return decoder;
}

}  // namespace

std::optional<ImageFormat> imageFormatOf(std::string_view start) {
  if (start.starts_with("\x89PNG")) return ImageFormat::Png;
  if (start.starts_with("\xff\xd8\xff")) return ImageFormat::Jpeg;
  return std::nullopt;
}

ImageReader::ImageReader(const std::filesystem::path& path)
    : decoder_(openDecoder(std::fopen(path.c_str(), "rbe"), path.string())) {}

ImageReader::ImageReader(std::string_view bytes, const std::string& name)
    : decoder_(openDecoder(fmemopen(const_cast<char*>(bytes.empty() ? "" : bytes.data()), bytes.size(), "rb"),
                           name)) {}

ImageReader::ImageReader(ImageReader&& other) noexcept = default;
ImageReader& ImageReader::operator=(ImageReader&& other) noexcept = default;
ImageReader::~ImageReader() = default;

const ImageHeader& ImageReader::header() const {
  return decoder_->header;
}

void ImageReader::readRow(std::span<std::uint8_t> row) {
  assert(rowsRead_ < header().height && row.size() >= header().rowBytes());
  decoder_->readRow(rowsRead_++, row.data());
  if (rowsRead_ == header().height) decoder_->readEnd();
}

void ImageReader::finish() {
  std::vector<std::uint8_t> row(header().rowBytes());
  while (rowsRead_ < header().height) readRow(row);
}

Image decodeImage(std::string_view bytes, const std::string& name) {
  ImageReader reader(bytes, name);
  const ImageHeader& header = reader.header();
  requireMemoryFor(name, header, header.rowBytes() * header.height);
  Image image(header);
  for (int y = 0; y < image.height; ++y) reader.readRow(image.row(y));
  if (const unsigned scale = image.largestCode() / header.largestCode; scale > 1) {
    for (std::uint8_t& code : image.bytes) code = static_cast<std::uint8_t>(code * scale);
  }
  return image;
}

}  // namespace meshkiln
