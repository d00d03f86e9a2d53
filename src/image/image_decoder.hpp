#pragma once

// What the PNG and JPEG decoders share. Other folders use image_reader.hpp.

#include <array>
#include <csetjmp>
#include <cstdio>

#include "image/image_reader.hpp"

namespace meshkiln {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

struct ImageSource {
  std::string name;
  std::unique_ptr<std::FILE, CloseFile> file;
  std::uint64_t bytes = 0;
};

class ImageDecoder {
 public:
  explicit ImageDecoder(ImageSource source) : source_(std::move(source)) {}
  virtual ~ImageDecoder() = default;

  virtual void readHeader() = 0;
  /// Called for each `y` in turn, and then `readEnd` is.
  virtual void readRow(int y, std::uint8_t* row) = 0;
  virtual void readEnd() = 0;

  ImageHeader header;

 protected:
  const std::string& name() const { return source_.name; }
  std::FILE* file() const { return source_.file.get(); }

  /// Runs calls into a C library whose error handler ends in `escape`. The jump runs no destructors, so
  /// `calls` may hold no object that has one.
  template <typename Calls>
  void guarded(const Calls& calls) {
    if (setjmp(landing_) != 0) failAsCorrupt();
    calls();
  }
  [[noreturn]] void escape(const char* reason);

  /// Refuses a header whose pixels, however well they compress, need more bytes than the file has.
  void requireFileBytes(std::uint64_t least) const;

 private:
  [[noreturn]] void failAsCorrupt() const;

  ImageSource source_;
  std::jmp_buf landing_{};
  std::array<char, 256> reason_{};
};

std::unique_ptr<ImageDecoder> makePngDecoder(ImageSource source);
std::unique_ptr<ImageDecoder> makeJpegDecoder(ImageSource source);

/// Throws the InputError for an image that needs more `bytes` of memory than there are.
void requireMemoryFor(const std::string& name, const ImageLayout& layout, std::uint64_t bytes);

}  // namespace meshkiln
