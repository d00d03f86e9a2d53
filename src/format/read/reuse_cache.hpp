#pragma once

#include <map>
#include <memory>
#include <vector>

namespace meshkiln {

/// Keeps what several meshes share, but not what one mesh alone uses: a value is dropped after its mesh, and
/// stays for good only once it has been made again. So memory stays flat, and nothing is made over twice.
template <typename Key, typename Value>
class ReuseCache {
 public:
  /// `make` returns a shared pointer. It is told whether this is the first time.
  template <typename Make>
  std::shared_ptr<const Value> get(const Key& key, const Make& make) {
    const auto found = values_.find(key);
    const bool isNew = found == values_.end();
    if (!isNew && found->second) return found->second;
    const std::shared_ptr<const Value> value = make(isNew);
    if (isNew) fresh_.push_back(key);
    return values_[key] = value;
  }

  void endMesh() {
    for (const Key& key : fresh_) values_[key].reset();
    fresh_.clear();
  }

 private:
  std::map<Key, std::shared_ptr<const Value>> values_;  // Null for one that was dropped.
  std::vector<Key> fresh_;
};

}  // namespace meshkiln
