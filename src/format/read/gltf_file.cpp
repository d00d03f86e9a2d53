#include "format/read/gltf_file.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "format/read/readers.hpp"

namespace meshkiln {
namespace {

using Json = nlohmann::json;

using Extent = GltfFile::Extent;

struct GlbChunks {
  Extent json;
  Extent binary;
};

std::uint32_t wordAt(std::string_view bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (bytes.size() < offset + sizeof word) throw Unreadable("the file is truncated within a GLB header");
  std::memcpy(&word, bytes.data() + offset, sizeof word);
  return word;
}

/// `whole` stands for all of `file`.
GlbChunks chunksOfGlb(const RandomAccessFile& file, const Extent& whole) {
  const std::string bytes = file.read(0, 12);
  if (wordAt(bytes, 4) != 2) throw Unreadable("this is GLB version {}, not 2", wordAt(bytes, 4));
  const std::uint32_t length = wordAt(bytes, 8);
  if (length > file.size()) {
    throw Unreadable("the file is truncated: it has {} of its {}", withCommas(file.size()),
                     counted(length, "byte"));
  }
  if (length < 20) throw Unreadable("the GLB header gives a length of only {}", counted(length, "byte"));
  GlbChunks chunks;
  // JSON and BIN belong first, and a stretch of zeros would read as millions of chunks.
  constexpr int kMaxChunks = 64;
  std::uint64_t next = 12;
  for (int count = 0; count < kMaxChunks && length - next >= 8; ++count) {
    const std::string header = file.read(next, 8);
    const Extent data = whole.part(next + 8, wordAt(header, 0));
    next = data.offset + data.length;
    if (next > length) throw Unreadable("a GLB chunk runs past the end of the file");
    if (header.ends_with("JSON") && chunks.json.length == 0) chunks.json = data;
    if (header.ends_with(std::string_view("BIN\0", 4)) && chunks.binary.length == 0) chunks.binary = data;
  }
  if (chunks.json.length == 0) throw Unreadable("the GLB has no JSON chunk");
  return chunks;
}

/// Copying a value, as tinygltf does, takes stack in proportion to its depth.
void checkDepth(std::string_view json) {
  constexpr int kMaxDepth = 128;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '"') quoted = !quoted;
    if (quoted && json[i] == '\\') ++i;
    if (quoted) continue;
    if (json[i] == '[' || json[i] == '{') ++depth;
    if (json[i] == ']' || json[i] == '}') --depth;
    if (depth > kMaxDepth) throw Unreadable("the JSON is over {} levels deep", kMaxDepth);
  }
}

Json parseDocument(std::string_view text) {
  checkDepth(text);
  try {
    Json document = Json::parse(text);
    const auto version = document.at("asset").at("version").get<std::string>();
    if (!version.starts_with("2.")) throw Unreadable("this is glTF version {}, not 2", excerpt(version));
    return document;
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw Unreadable("the file is truncated: its JSON does not end");
    throw Unreadable("the JSON is corrupt at byte {}", error.byte);
  } catch (const Json::exception&) {
    throw Unreadable("the JSON is not a glTF document");
  }
}

void checkRequiredExtensions(const Json& document) {
  // Those that we honour, and those that change only the look of a surface.
  constexpr std::array<std::string_view, 8> kReadable{
      "KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_",
      "KHR_lights_",           "KHR_xmp",        "MSFT_lod",     kMeshoptExtension};
  for (const Json& entry : document.value("extensionsRequired", Json::array())) {
    const auto name = entry.get<std::string>();
    if (std::ranges::any_of(kReadable, [&](std::string_view start) { return name.starts_with(start); }))
      continue;
    throw Unreadable("the file needs the extension {}, which cannot be read; export it without",
                     excerpt(name));
  }
}

/// The library's own conversion takes any number, and is undefined for one that does not fit.
template <typename Whole>
Whole wholeAt(const Json& item, const char* key, Whole absent) {
  constexpr double kMaxExact = 0x1p53;
  if (!item.contains(key)) return absent;
  const auto number = item[key].get<double>();
  const double max = std::min(kMaxExact, static_cast<double>(std::numeric_limits<Whole>::max()));
  if (number < 0 || number > max || number != std::floor(number))
    throw Unreadable("the glTF document is corrupt: a {} is {}", key, number);
  return static_cast<Whole>(number);
}

std::vector<GltfFile::Source> takeSources(Json& document, const char* key) {
  constexpr std::int64_t kAbsent = -1;
  std::vector<GltfFile::Source> sources;
  for (const Json& item : document[key]) {
    sources.push_back({item.value("name", ""), item.value("uri", ""), wholeAt(item, "bufferView", kAbsent),
                       wholeAt(item, "byteLength", kAbsent)});
  }
  document.erase(key);
  return sources;
}

std::map<int, GltfFile::CompressedView> compressedViewsOf(const Json& document) {
  std::map<int, GltfFile::CompressedView> views;
  if (!document.contains("bufferViews")) return views;
  const Json::json_pointer place(fmt::format("/extensions/{}", kMeshoptExtension));
  int index = 0;
  for (const Json& view : document["bufferViews"]) {
    if (view.contains(place)) {
      const Json& item = view[place];
      const auto number = [&](const char* key) { return wholeAt(item, key, std::uint64_t{0}); };
      views[index] = {
          wholeAt(item, "buffer", -1),
          number("byteOffset"),
          number("byteLength"),
          {number("count"), number("byteStride"), item.value("mode", ""), item.value("filter", "NONE")}};
    }
    ++index;
  }
  return views;
}

Extent partOf(const Extent& buffer, std::uint64_t offset, std::uint64_t length, int view) {
  if (offset > buffer.length || length > buffer.length - offset)
    throw Unreadable("buffer view {} runs past the end of its buffer", view);
  return buffer.part(offset, length);
}

tinygltf::Model modelOf(Json document, Faults& faults) {
  for (const char* unused : {"animations", "skins", "cameras", "extensions", "extras"})
    document.erase(unused);
  const std::string text = document.dump();
  document = nullptr;  // tinygltf builds a tree of its own.
  tinygltf::Model model;
  std::string error;
  std::string warning;
  const bool loaded = tinygltf::TinyGLTF().LoadASCIIFromString(&model, &error, &warning, text.data(),
                                                               static_cast<unsigned>(text.size()), "");
  const std::string problem = "the glTF document is corrupt: " + error.substr(0, error.find('\n'));
  if (!loaded) throw Unreadable("{}", problem);
  if (!error.empty()) faults.add(problem);  // It has left out a primitive.
  return model;
}

std::string percentDecoded(std::string_view uri) {
  std::string text;
  while (!uri.empty()) {
    unsigned char byte = 0;
    const bool escape = uri.size() >= 3 && uri[0] == '%' &&
                        std::from_chars(&uri[1], &uri[1] + 2, byte, 16).ptr == &uri[1] + 2;
    text += escape ? static_cast<char>(byte) : uri[0];
    uri.remove_prefix(escape ? 3 : 1);
  }
  return text;
}

std::string decodeDataUri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) throw Unreadable("a data URI has no comma");
  std::string data = percentDecoded(uri.substr(comma + 1));
  if (!uri.substr(0, comma).ends_with(";base64")) return data;
  std::vector<unsigned char> bytes;
  std::string type;
  // tinygltf knows only a few media types.
  if (!tinygltf::DecodeDataURI(&bytes, type, "data:application/octet-stream;base64," + data, 0, false)) {
    throw Unreadable("a data URI is not base64");
  }
  return {bytes.begin(), bytes.end()};
}

}  // namespace

GltfFile::GltfFile(const std::filesystem::path& path, const ReadSink& sink, Faults& faults)
    : sink_(sink), path_(path), file_(path), bytesRead_(file_.size()) {
  if (file_.size() == 0) throw Unreadable("the file is empty");
  const Extent whole{.file = &path_, .length = file_.size()};
  const GlbChunks chunks = file_.read(0, 4) == "glTF" ? chunksOfGlb(file_, whole) : GlbChunks{whole, {}};
  binaryChunk_ = chunks.binary;
  Json document = parseDocument(read(chunks.json));
  try {
    checkRequiredExtensions(document);
    buffers_ = takeSources(document, "buffers");
    images_ = takeSources(document, "images");
    compressedViews_ = compressedViewsOf(document);
    model_ = modelOf(std::move(document), faults);
  } catch (const Json::exception&) {
    throw Unreadable(
        "the glTF document is corrupt: a buffer, image or extension has a value of the wrong type");
  }
}

Extent GltfFile::bufferView(int index) {
  const tinygltf::BufferView& view = itemOf(model_.bufferViews, index, "buffer view");
  const auto compressed = compressedViews_.find(index);
  if (compressed != compressedViews_.end()) return decoded(compressed->second, index);
  return partOf(buffer(view.buffer), view.byteOffset, view.byteLength, index);
}

Extent GltfFile::decoded(const CompressedView& view, int index) {
  const auto memory = decoded_.get(index, [&](bool isFirstTime) {
    const Extent packed = partOf(buffer(view.buffer), view.byteOffset, view.byteLength, index);
    // Any number of views can share their bytes.
    if (isFirstTime && bytesDecoded_ > kBestMeshoptRatio * bytesRead_)
      throw Unreadable("the buffer views claim far more than the file holds");
    std::optional<std::string> bytes = decodeMeshopt(read(packed), view.layout);
    if (!bytes) throw Unreadable("the compressed data of buffer view {} is corrupt", index);
    if (isFirstTime) bytesDecoded_ += bytes->size();
    return std::make_shared<const std::string>(std::move(*bytes));
  });
  return {.memory = memory, .length = memory->size()};
}

std::string GltfFile::read(const Extent& extent) {
  if (extent.length == 0) return {};
  if (extent.memory) return extent.memory->substr(extent.offset, extent.length);
  std::string bytes =
      (extent.file == &path_ ? file_ : openCompanion(*extent.file)).read(extent.offset, extent.length);
  if (bytes.size() < extent.length)
    throw Unreadable("the file {} has changed", excerpt(extent.file->filename().native()));
  return bytes;
}

Extent GltfFile::image(int index) {
  const Source& source = itemOf(images_, index, "image");
  if (!source.uri.empty()) return resolve(source.uri);
  itemOf(model_.bufferViews, source.bufferView, "buffer view");
  return bufferView(static_cast<int>(source.bufferView));
}

std::string GltfFile::imageName(int index) const {
  const Source& source = itemOf(images_, index, "image");
  if (!source.name.empty()) return source.name;
  if (source.uri.empty() || source.uri.starts_with("data:")) return fmt::format("image_{}", index);
  return std::filesystem::path(percentDecoded(source.uri)).stem().string();
}

Extent GltfFile::buffer(int index) {
  const Source& source = itemOf(buffers_, index, "buffer");
  if (source.byteLength < 0) throw Unreadable("buffer {} has no length", index);
  if (source.uri.empty() && index > 0) throw Unreadable("buffer {} has no URI", index);
  const Extent bytes = source.uri.empty() ? binaryChunk_ : resolve(source.uri);
  if (std::cmp_less(bytes.length, source.byteLength)) {
    throw Unreadable("buffer {} is truncated: it has {} of its {}", index, withCommas(bytes.length),
                     counted(source.byteLength, "byte"));
  }
  return bytes.part(0, source.byteLength);
}

Extent GltfFile::resolve(const std::string& uri) {
  if (uri.starts_with("data:")) {
    auto& memory = embedded_[&uri];
    if (!memory) memory = std::make_shared<const std::string>(decodeDataUri(uri));
    return {.memory = memory, .length = memory->size()};
  }
  const std::string name = percentDecoded(uri);
  const std::string key = std::filesystem::path(name).lexically_normal().string();
  if (!companions_.contains(key)) {
    std::optional<Companion> found = findCompanion(name);
    if (!found) found = findCompanion(uri);  // Some exporters do not encode a `%`.
    if (!found) throw Unreadable("the file {} is missing", excerpt(name));
    bytesRead_ += found->size;
    companions_.emplace(key, std::move(*found));
  }
  const Companion& companion = companions_[key];
  return {.file = &companion.path, .length = companion.size};
}

/// Nothing if it is unreadable, or a device or pipe that might never end.
std::optional<GltfFile::Companion> GltfFile::findCompanion(const std::string& name) {
  const std::filesystem::path path = path_.parent_path() / name;
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  if (sink_.companion) sink_.companion(path);
  try {
    return Companion{path, openCompanion(path).size()};
  } catch (const InputError&) {
    return std::nullopt;
  }
}

const RandomAccessFile& GltfFile::openCompanion(const std::filesystem::path& path) {
  if (!openFile_ || openPath_ != path) openFile_.emplace(openPath_ = path);
  return *openFile_;
}

}  // namespace meshkiln
