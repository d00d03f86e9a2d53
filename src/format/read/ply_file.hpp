#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "format/read/faults.hpp"
#include "format/read/words.hpp"

namespace meshkiln {

enum class PlyType { Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Float32, Float64 };

struct PlyProperty {
  std::string_view name;
  PlyType type = PlyType::Float32;
  std::optional<PlyType> lengthType{};  // Only a list has one.
};

struct PlyElement {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties{};
};

/// The header of a PLY file, and then its numbers in turn, as text or in either byte order.
/// It points into the bytes. Every function throws Unreadable.
class PlyFile {
 public:
  explicit PlyFile(std::string_view bytes);

  const std::vector<PlyElement>& elements() const { return elements_; }

  double next(PlyType type);
  /// Replaces `values` with the property's: one, or those of its list.
  void next(const PlyProperty& property, std::vector<double>& values);

 private:
  enum class Encoding { Unknown, Text, LittleEndian, BigEndian };

  void declare(std::string_view keyword, std::string_view rest);
  template <typename Stored>
  double nextBinary();
  double nextWord();

  Encoding encoding_ = Encoding::Unknown;
  std::vector<PlyElement> elements_;
  std::string_view bytes_;
  Words words_{""};
};

}  // namespace meshkiln
