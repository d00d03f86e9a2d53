#include "format/gltf/gltf_views.hpp"

#include <fmt/core.h>

// What is added to a view here must also be counted in glb_json_bound.cpp.

namespace meshkiln {
namespace {

std::uint64_t strideOf(const ViewContent& content) {
  return storedBytes(content.block) / content.count;
}

std::string encode(const ViewContent& content) {
  if (content.use == ViewUse::Image) return {};
  if (content.use == ViewUse::Triangles) return encodeTriangles(content.indices);
  if (content.use == ViewUse::OtherIndices) return encodeIndices(content.indices);
  if (const auto* bytes = std::get_if<std::string_view>(&content.block))
    return encodeVertices(*bytes, strideOf(content));
  std::string converted;
  converted.reserve(storedBytes(content.block));
  writeBlocks({&content.block, 1}, [&](std::string_view piece) { converted += piece; });
  return encodeVertices(converted, strideOf(content));
}

/// Takes the next `bytes` of a buffer that has `used` so far, and returns the members that say so.
std::string place(int buffer, std::uint64_t& used, std::uint64_t bytes) {
  std::string text = fmt::format(R"("buffer":{},"byteLength":{})", buffer, bytes);
  if (used > 0) text += fmt::format(R"(,"byteOffset":{})", used);
  used += paddedToFour(bytes);
  return text;
}

std::string_view targetOf(ViewUse use) {
  if (use == ViewUse::Image) return "";
  return use == ViewUse::Vertices ? R"(,"target":34962)" : R"(,"target":34963)";
}

std::string_view modeOf(ViewUse use) {
  if (use == ViewUse::Vertices) return "ATTRIBUTES";
  return use == ViewUse::Triangles ? "TRIANGLES" : "INDICES";
}

}  // namespace

int GltfViews::add(const ViewContent& content) {
  added_.push_back(content);
  return count_++;
}

std::vector<BufferBlock> GltfViews::placeAdded() {
  encoded_.assign(added_.size(), {});
  if (compressed_) encodeAdded();
  std::vector<BufferBlock> blocks;
  for (std::size_t i = 0; i < added_.size(); ++i) {
    const ViewContent& content = added_[i];
    if (encoded_[i].empty()) {
      appendText(
          fmt::format("{{{}{}}}", place(0, bufferBytes_, storedBytes(content.block)), targetOf(content.use)));
      blocks.push_back(content.block);
    } else {
      appendText(placeCompressed(content, encoded_[i].size()));
      blocks.emplace_back(std::string_view(encoded_[i]));
    }
  }
  added_.clear();
  return blocks;
}

void GltfViews::encodeAdded() {
  constexpr std::size_t kValuesWorthThreads = 4096;
  const auto encodeOne = [&](std::size_t index, std::size_t /*slot*/) {
    encoded_[index] = encode(added_[index]);
  };
  if (added_.front().count >= kValuesWorthThreads)
    return workers_.inOrder(added_.size(),
                            {.produce = encodeOne, .consume = [](std::size_t, std::size_t) {}});
  for (std::size_t index = 0; index < added_.size(); ++index) encodeOne(index, 0);
}

std::string GltfViews::placeCompressed(const ViewContent& content, std::uint64_t encodedBytes) {
  const std::string stride = fmt::format(R"(,"byteStride":{})", strideOf(content));
  const bool filtered = std::holds_alternative<OctahedralNormals>(content.block);
  const std::string extension =
      fmt::format(R"({}{},"count":{},"mode":"{}"{})", place(0, bufferBytes_, encodedBytes), stride,
                  content.count, modeOf(content.use), filtered ? R"(,"filter":"OCTAHEDRAL")" : "");
  return fmt::format(
      R"({{{}{}{},"extensions":{{"{}":{{{}}}}}}})", place(1, fallbackBytes_, storedBytes(content.block)),
      content.use == ViewUse::Vertices ? stride : "", targetOf(content.use), kMeshoptExtension, extension);
}

void GltfViews::appendText(std::string_view view) {
  constexpr std::size_t kPieceBytes = 16384;
  const char before = text_.empty() ? '[' : ',';
  if (text_.empty() || text_.back().size() + view.size() >= kPieceBytes)
    text_.emplace_back().reserve(kPieceBytes);
  text_.back().append(1, before).append(view);
}

void GltfViews::writeFallbackBuffer(const ByteSink& sink) const {
  if (fallbackBytes_ == 0) return;
  sink(fmt::format(R"(,{{"byteLength":{},"extensions":{{"{}":{{"fallback":true}}}}}})", fallbackBytes_,
                   kMeshoptExtension));
}

void GltfViews::write(const ByteSink& sink) const {
  sink(R"(,"bufferViews":)");
  for (const std::string& piece : text_) sink(piece);
  sink("]");
}

}  // namespace meshkiln
