#include "format/gltf/gltf_writer.hpp"

#include <fmt/core.h>

#include "format/gltf/base64_writer.hpp"
#include "format/gltf/gltf_document.hpp"
#include "format/safe_names.hpp"
#include "format/texture_files.hpp"

namespace meshkiln {
namespace {

/// The buffer's URI comes first, so that a data URI can be written as the meshes arrive.
constexpr std::string_view kBeforeUri = R"({"buffers":[{"uri":")";

void writeAfterUri(GltfDocument& document, OutputFile& file) {
  file.write(fmt::format(R"(","byteLength":{}}})", document.bufferBytes()));
  document.writeAfterFirstBuffer([&](std::string_view piece) { file.write(piece); });
  file.write("\n");
}

class SeparateGltfWriter final : public MeshWriter {
 public:
  explicit SeparateGltfWriter(const WriterContext& context)
      : files_(context.files),
        bufferName_(files_.path().stem().string() + ".bin"),
        buffer_(files_.add(bufferName_, "buffer")),
        textures_(context),
        document_(context, [this](const Texture& texture) { return textures_.place(texture); }) {
    buffer_.expect(context.outline.leastBytes);
  }

  void add(const Mesh& mesh, const Bounds& bounds) override {
    writeBlocks(document_.add(mesh, bounds), [&](std::string_view piece) { buffer_.write(piece); });
  }

  void finish() override {
    if (document_.empty()) refuseEmptyFile(files_);
    files_.main().write(kBeforeUri);
    files_.main().write(uriOf(bufferName_));
    writeAfterUri(document_, files_.main());
  }

 private:
  FileSet& files_;
  std::string bufferName_;
  OutputFile& buffer_;
  TextureFiles textures_;
  GltfDocument document_;
};

class EmbeddedGltfWriter final : public MeshWriter {
 public:
  explicit EmbeddedGltfWriter(const WriterContext& context)
      : files_(context.files), buffer_(files_.main()), document_(context) {}

  void add(const Mesh& mesh, const Bounds& bounds) override {
    if (document_.empty()) {
      files_.main().write(kBeforeUri);
      files_.main().write("data:application/octet-stream;base64,");
    }
    writeBlocks(document_.add(mesh, bounds), [&](std::string_view piece) { buffer_.write(piece); });
  }

  void finish() override {
    if (document_.empty()) refuseEmptyFile(files_);
    buffer_.finish();
    writeAfterUri(document_, files_.main());
  }

 private:
  FileSet& files_;
  Base64Writer buffer_;
  GltfDocument document_;
};

}  // namespace

std::unique_ptr<MeshWriter> startGltfWriter(const WriterContext& context) {
  if (context.files.standsAlone()) return std::make_unique<EmbeddedGltfWriter>(context);
  return std::make_unique<SeparateGltfWriter>(context);
}

}  // namespace meshkiln
