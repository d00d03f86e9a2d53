#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "format/gltf/gltf_buffer.hpp"

namespace meshkiln {

/// The shortest text of a node, its mesh and the accessor and view of its positions.
inline constexpr std::uint64_t kMinJsonPerMesh = 230;

/// The JSON of a glTF file with one stored buffer, and the layout of that buffer. Holds text, and no mesh
/// data.
class GltfDocument {
 public:
  /// Puts a texture in a file and gives that file's name.
  using PlaceTexture = std::function<std::string(const Texture&)>;

  /// Without `placeTexture`, images go into the buffer.
  explicit GltfDocument(const WriterContext& context, PlaceTexture placeTexture = {});
  ~GltfDocument();

  /// Adds a node. Returns what must be appended to the buffer for it, which points into `mesh` or, until
  /// the next call, into this document.
  std::vector<BufferBlock> add(const Mesh& mesh, const Bounds& bounds);

  bool empty() const { return bufferBytes() == 0; }
  /// A multiple of four.
  std::uint64_t bufferBytes() const;

  /// Writes the rest of a document that begins with `{"buffers":[{...}`. Call it once, last.
  void writeAfterFirstBuffer(const ByteSink& sink);

 private:
  class Builder;
  std::unique_ptr<Builder> builder_;
};

}  // namespace meshkiln
