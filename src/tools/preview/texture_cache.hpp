#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>

#include "base/error.hpp"
#include "mesh/material.hpp"
#include "tools/preview/mipmap.hpp"

namespace meshkiln::preview {

/// Keeps the latest textures decoded: chunks may all bring the same one, or each its own.
class TextureCache {
 public:
  explicit TextureCache(const Warn& warn) : warn_(warn) {}

  /// Valid until the next call. Null for one that cannot be read, the first of which gets a warning.
  const Mipmap* find(const std::shared_ptr<const Texture>& texture);
  /// Warns of how many more could not be read.
  void finish() const;

 private:
  struct Entry {
    std::shared_ptr<const Texture> source;
    std::optional<Mipmap> mipmap;
    std::size_t bytes() const;
  };
  std::optional<Mipmap> decode(const Texture& texture);

  const Warn& warn_;
  std::deque<Entry> entries_;
  std::size_t bytes_ = 0;
  std::set<std::string> unreadable_;  // Names.
};

}  // namespace meshkiln::preview
