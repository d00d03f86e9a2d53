#include "tools/preview/texture_cache.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "image/image_reader.hpp"

namespace meshkiln::preview {
namespace {

// Beside the newest texture, whatever its size.
constexpr std::size_t kMaxBytes = std::size_t{32} << 20;
constexpr std::size_t kMaxEntries = 256;

bool isSame(const Texture& one, const Texture& other) {
  return &one == &other ||
         (one.name == other.name && one.repeats == other.repeats && one.bytes == other.bytes);
}

}  // namespace

const Mipmap* TextureCache::find(const std::shared_ptr<const Texture>& texture) {
  auto entry =
      std::ranges::find_if(entries_, [&](const Entry& kept) { return isSame(*kept.source, *texture); });
  if (entry == entries_.end()) {
    for (; bytes_ > kMaxBytes || entries_.size() > kMaxEntries; entries_.pop_front())
      bytes_ -= entries_.front().bytes();
    entry = entries_.insert(entries_.end(), {texture, decode(*texture)});
    bytes_ += entry->bytes();
  }
  return entry->mipmap ? &*entry->mipmap : nullptr;
}

void TextureCache::finish() const {
  if (unreadable_.size() < 2) return;
  warn_(fmt::format("preview: {} could not be read either", counted(unreadable_.size() - 1, "more texture")));
}

std::size_t TextureCache::Entry::bytes() const {
  return source->bytes.size() + (mipmap ? mipmap->bytes() : 0);
}

std::optional<Mipmap> TextureCache::decode(const Texture& texture) {
  const std::string name = fmt::format("texture \"{}\"", printable(texture.name));
  try {
    if (texture.bytes.empty()) throw InputError("{}: its file is missing or empty; check the path", name);
    return Mipmap(decodeImage(texture.bytes, name), texture.repeats);
  } catch (const InputError& error) {
    if (unreadable_.empty()) warn_(fmt::format("{} (the preview leaves it out)", error.what()));
    unreadable_.insert(name);
    return std::nullopt;
  }
}

}  // namespace meshkiln::preview
