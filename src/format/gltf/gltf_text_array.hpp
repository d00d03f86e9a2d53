#pragma once

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "format/gltf/gltf_buffer.hpp"

namespace meshkiln {

inline std::string serialised(const tinygltf::Model& model) {
  tinygltf::TinyGLTF library;
  library.SetImageWriter(nullptr, nullptr);  // Our images are encoded already.
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // Or a lack of memory would only cut the text short.
  library.WriteGltfSceneToStream(&model, text, /*prettyPrint=*/false, /*writeBinary=*/false);
  return std::move(text).str();
}

/// What lies between the first `open` and the last `close`.
inline std::string between(const std::string& text, char open, char close) {
  const std::size_t start = text.find(open) + 1;
  return text.substr(start, text.rfind(close) - start);
}

/// One top-level array. tinygltf's structs are many times the size of their text, so they are
/// serialised a batch at a time, in a model that holds nothing else.
template <typename Item>
class TextArray {
 public:
  TextArray(std::string_view key, std::vector<Item> tinygltf::Model::*member) : key_(key), member_(member) {}

  int size() const { return size_; }

  /// Returns the item's index.
  int add(Item item) {
    constexpr std::size_t kBatch = 64;
    if (pending_.size() == kBatch) serialisePending();
    pending_.push_back(std::move(item));
    return size_++;
  }

  /// Writes `,"key":[...]`, or nothing, since glTF forbids an empty array.
  void write(const ByteSink& sink) {
    if (size_ == 0) return;
    serialisePending();
    sink(fmt::format(R"(,"{}":)", key_));
    for (const std::string& batch : batches_) {
      sink(&batch == &batches_.front() ? "[" : ",");
      sink(batch);
    }
    sink("]");
  }

 private:
  void serialisePending() {
    tinygltf::Model model;
    model.*member_ = std::exchange(pending_, {});
    batches_.push_back(between(serialised(model), '[', ']'));
  }

  std::string_view key_;
  std::vector<Item> tinygltf::Model::*member_;
  std::vector<Item> pending_;
  std::vector<std::string> batches_;
  int size_ = 0;
};

}  // namespace meshkiln
