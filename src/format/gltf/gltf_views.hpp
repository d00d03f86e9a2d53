#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "format/gltf/gltf_buffer.hpp"
#include "format/gltf/meshopt_codec.hpp"

namespace meshkiln {

enum class ViewUse { Image, Vertices, Triangles, OtherIndices };

struct ViewContent {
  BufferBlock block;
  ViewUse use = ViewUse::Image;
  std::size_t count = 0;                     // Vertices or indices.
  std::span<const std::uint32_t> indices{};  // Those of `block`, if it holds any.
};

/// The buffer views of a document: where their bytes lie, and their JSON, which tinygltf would strip of
/// its extensions. A compressed view lies in buffer 0 and unpacks into buffer 1, which is stored nowhere.
class GltfViews {
 public:
  explicit GltfViews(const WriterContext& context)
      : workers_(context.workers), compressed_(context.compress) {}

  bool compressed() const { return compressed_; }
  /// The size of buffer 0 so far; a multiple of four.
  std::uint64_t bufferBytes() const { return bufferBytes_; }

  /// Returns the view's index. What `content` points to must last until its block is written.
  int add(const ViewContent& content);
  /// What must be appended to buffer 0 for the views added since the last call. Valid until the next.
  std::vector<BufferBlock> placeAdded();

  /// Writes `,{...}` for buffer 1, if there is one.
  void writeFallbackBuffer(const ByteSink& sink) const;
  /// Writes `,"bufferViews":[...]`.
  void write(const ByteSink& sink) const;

 private:
  void encodeAdded();
  std::string placeCompressed(const ViewContent& content, std::uint64_t encodedBytes);
  void appendText(std::string_view view);

  Workers& workers_;
  bool compressed_;
  int count_ = 0;
  std::uint64_t bufferBytes_ = 0;
  std::uint64_t fallbackBytes_ = 0;
  std::vector<ViewContent> added_;
  std::vector<std::string> encoded_;  // For each of `added_`; empty for one that is stored as it is.
  std::vector<std::string> text_;     // In pieces, so that growing never copies all of it.
};

}  // namespace meshkiln
