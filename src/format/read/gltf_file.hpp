#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/read_file.hpp"
#include "format/gltf/meshopt_codec.hpp"
#include "format/read/faults.hpp"
#include "format/read/reuse_cache.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

/// `list[index]`, for an index that comes from a file.
template <typename Item>
const Item& itemOf(const std::vector<Item>& list, std::int64_t index, std::string_view what) {
  if (index < 0 || index >= std::ssize(list)) throw Unreadable("there is no {} {}", what, index);
  return list[index];
}

/// A glTF document and the bytes that it refers to, which are read only as they are needed. Every function
/// throws Unreadable.
/// tinygltf reads the document but not its buffers and images: it would copy them, read past their
/// ends, take `+` for a space, and look for missing files in the working folder.
class GltfFile {
 public:
  GltfFile(const std::filesystem::path& path, const ReadSink& sink, Faults& faults);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;

  /// Its buffers and images are empty.
  const tinygltf::Model& model() const { return model_; }

  /// Where some bytes lie: in a file, or in memory if they had to be decoded.
  struct Extent {
    const std::filesystem::path* file = nullptr;
    std::shared_ptr<const std::string> memory{};
    std::uint64_t offset = 0;
    std::uint64_t length = 0;

    /// The part must lie within this one.
    Extent part(std::uint64_t start, std::uint64_t bytes) const {
      return {file, memory, offset + start, bytes};
    }
  };

  /// Decompressed, if need be.
  Extent bufferView(int index);
  /// The encoded bytes.
  Extent image(int index);
  std::string read(const Extent& extent);
  /// Lets go of what only the last mesh has needed.
  void endMesh() { decoded_.endMesh(); }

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
  };

 private:
  struct Companion {
    std::filesystem::path path;
    std::uint64_t size = 0;
  };

  Extent decoded(const CompressedView& view, int index);
  Extent buffer(int index);
  Extent resolve(const std::string& uri);
  std::optional<Companion> findCompanion(const std::string& name);
  const RandomAccessFile& openCompanion(const std::filesystem::path& path);

  const ReadSink& sink_;
  std::filesystem::path path_;
  RandomAccessFile file_;
  std::uint64_t bytesRead_;
  std::uint64_t bytesDecoded_ = 0;
  Extent binaryChunk_;
  std::vector<Source> buffers_;
  std::vector<Source> images_;
  std::map<int, CompressedView> compressedViews_;
  ReuseCache<int, std::string> decoded_;
  std::map<std::string, Companion> companions_;  // By path.
  // One at a time, since there can be thousands.
  std::filesystem::path openPath_;
  std::optional<RandomAccessFile> openFile_;
  // By the address of the URI, which can be long.
  std::map<const std::string*, std::shared_ptr<const std::string>> embedded_;
  tinygltf::Model model_;
};

}  // namespace meshkiln
