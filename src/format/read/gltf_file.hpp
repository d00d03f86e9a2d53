#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/gltf/meshopt_codec.hpp"
#include "format/read/faults.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

/// `list[index]`, for an index that comes from a file.
template <typename Item>
const Item& itemOf(const std::vector<Item>& list, std::int64_t index, std::string_view what) {
  if (index < 0 || index >= std::ssize(list)) throw Unreadable("there is no {} {}", what, index);
  return list[index];
}

/// A glTF document and the bytes that it refers to. Every function throws Unreadable.
/// tinygltf reads the document but not its buffers and images: it would copy them, read past their
/// ends, take `+` for a space, and look for missing files in the working folder.
class GltfFile {
 public:
  GltfFile(const std::filesystem::path& path, const ReadSink& sink, Faults& faults);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;

  /// Its buffers and images are empty.
  const tinygltf::Model& model() const { return model_; }
  /// Decompressed, if need be.
  std::string_view bufferView(int index);
  /// The encoded bytes. They stay in place as long as this object lives.
  std::string_view image(int index);
  std::string imageName(int index) const;
  /// The size of the file and of those that it has needed so far, and of what it has decompressed.
  std::uint64_t bytesRead() const { return bytesRead_ + bytesDecoded_; }

  /// Where a buffer or an image is kept.
  struct Source {
    std::string name;
    std::string uri;
    std::int64_t bufferView = -1;
    std::int64_t byteLength = -1;
  };

  /// A buffer view with EXT_meshopt_compression.
  struct CompressedView {
    int buffer = -1;
    std::uint64_t byteOffset = 0;
    std::uint64_t byteLength = 0;
    MeshoptLayout layout;
    std::optional<std::string> decoded{};
  };

 private:
  std::string_view decoded(CompressedView& view, int index);
  std::string_view buffer(int index);
  std::string_view resolve(const std::string& uri);

  const ReadSink& sink_;
  std::filesystem::path folder_;
  std::string bytes_;
  std::uint64_t bytesRead_;
  std::uint64_t bytesDecoded_ = 0;
  std::string_view binaryChunk_;
  std::vector<Source> buffers_;
  std::vector<Source> images_;
  std::map<int, CompressedView> compressedViews_;
  std::map<std::string, std::string> files_;            // By path.
  std::map<const std::string*, std::string> embedded_;  // By the address of the URI, which can be long.
  tinygltf::Model model_;
};

}  // namespace meshkiln
