#include "format/gltf/glb_writer.hpp"

#include <array>
#include <stdexcept>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "format/gltf/glb_json_bound.hpp"
#include "format/gltf/gltf_document.hpp"

// "glTF" 2 length | length "JSON" text and spaces | length "BIN\0" buffer
// '--------------------------- the head ------------------------'

namespace meshkiln {
namespace {

constexpr std::uint64_t kBytesBeforeJson = 20;
constexpr std::uint64_t kBytesAfterJson = 8;

std::string littleEndian32(std::uint64_t number) {
  return std::string(bytesOf(std::array{static_cast<std::uint32_t>(number)}));
}

/// The JSON comes first but is known last. With one mesh that is no matter; with more, the head is a
/// gap of the greatest size that it could need, filled at the end.
class GlbWriter final : public MeshWriter {
 public:
  explicit GlbWriter(const WriterContext& context)
      : files_(context.files), file_(context.files.main()), document_(context) {
    if (context.outline.meshes <= 1) return;
    gap_ = kBytesBeforeJson +
           paddedToFour(mostGlbJsonBytes(context.outline, context.generator, context.compress)) +
           kBytesAfterJson;
    checkLength(gap_ + context.outline.leastBytes);
    file_.leaveGap(gap_);
    if (context.outline.leastBytes > 0) file_.expect(gap_ + context.outline.leastBytes);
  }

  void add(const Mesh& mesh, const Bounds& bounds) override {
    if (gap_ == 0 && !document_.empty())
      throw std::logic_error("a GLB got more meshes than its outline says");
    const std::vector<BufferBlock> blocks = document_.add(mesh, bounds);
    if (gap_ == 0) {
      const std::string bytes = head();
      file_.expect(bytes.size() + document_.bufferBytes());
      file_.write(bytes);
    } else {
      checkLength(gap_ + document_.bufferBytes());
    }
    writeBlocks(blocks, [&](std::string_view piece) { file_.write(piece); });
  }

  void finish() override {
    if (document_.empty()) refuseEmptyFile(files_);
    if (gap_ > 0) file_.fillGap(head());
  }

 private:
  void checkLength(std::uint64_t bytes) const {
    if (bytes <= kMaxGlbBytes) return;
    throw InputError("{}: a GLB file must stay under 4 GiB; write a .gltf file, or a folder of chunks",
                     nameInMessages(files_));
  }

  std::string head() {
    std::string bytes(kBytesBeforeJson, '\0');
    bytes.reserve(gap_);
    bytes += fmt::format(R"({{"buffers":[{{"byteLength":{}}})", document_.bufferBytes());
    document_.writeAfterFirstBuffer([&](std::string_view piece) { bytes += piece; });
    const std::uint64_t needed = paddedToFour(bytes.size()) + kBytesAfterJson;
    if (gap_ > 0 && needed > gap_) throw std::logic_error("a GLB holds more than its outline says");
    const std::uint64_t size = std::max(needed, gap_);
    checkLength(size + document_.bufferBytes());

    bytes.resize(size - kBytesAfterJson, ' ');
    bytes.replace(0, kBytesBeforeJson,
                  "glTF" + littleEndian32(2) + littleEndian32(size + document_.bufferBytes()) +
                      littleEndian32(bytes.size() - kBytesBeforeJson) + "JSON");
    bytes += littleEndian32(document_.bufferBytes()) + "BIN" + '\0';
    return bytes;
  }

  FileSet& files_;
  OutputFile& file_;
  GltfDocument document_;
  std::uint64_t gap_ = 0;  // Bytes; 0 for a file of one mesh.
};

}  // namespace

std::unique_ptr<MeshWriter> startGlbWriter(const WriterContext& context) {
  return std::make_unique<GlbWriter>(context);
}

}  // namespace meshkiln
