#include "format/read/ply_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace meshkiln {
namespace {

constexpr std::string_view kTruncated = "the file is truncated: it holds less than its header declares";

PlyType typeNamed(std::string_view name) {
  // Both spellings of each type, in the order of the enumeration.
  constexpr std::array<std::string_view, 20> kNames{
      "char", "int8",   "uchar", "uint8", "short", "int16",  "ushort", "uint16",  "int",    "int32",
      "uint", "uint32", "long",  "int64", "ulong", "uint64", "float",  "float32", "double", "float64"};
  const auto* const found = std::ranges::find(kNames, name);
  if (found == kNames.end()) throw Unreadable("the header names the unknown type {}", excerpt(name));
  return static_cast<PlyType>((found - kNames.begin()) / 2);
}

PlyProperty propertyOf(std::string_view line) {
  PlyProperty property;
  std::string_view type = takeWord(line);
  if (type == "list") {
    property.lengthType = typeNamed(takeWord(line));
    type = takeWord(line);
  }
  property.type = typeNamed(type);
  property.name = takeWord(line);
  return property;
}

PlyElement elementOf(std::string_view line) {
  PlyElement element{takeWord(line)};
  const std::string_view count = takeWord(line);
  const auto [stop, error] = std::from_chars(count.data(), count.data() + count.size(), element.count);
  if (error != std::errc() || stop != count.data() + count.size())
    throw Unreadable("the header gives the element {} a count of {}", excerpt(element.name), excerpt(count));
  return element;
}

}  // namespace

PlyFile::PlyFile(std::string_view bytes) : bytes_(withoutByteOrderMark(bytes)) {
  if (bytes_.empty()) throw Unreadable("the file is empty");
  const bool endsLinesWithCr = bytes_.starts_with("ply\r") && !bytes_.starts_with("ply\r\n");
  if (trimmed(takeLine(bytes_)) != "ply") throw Unreadable("the file does not begin with \"ply\"");
  std::size_t lines = 1;
  for (std::string_view keyword; keyword != "end_header"; ++lines) {
    // A line feed after the last lone CR is already data.
    const std::size_t end = bytes_.find(endsLinesWithCr ? '\r' : '\n');
    if (end == std::string_view::npos) throw Unreadable("the file is truncated within a PLY header");
    std::string_view line = bytes_.substr(0, end);
    if (line.ends_with('\r')) line.remove_suffix(1);
    bytes_.remove_prefix(end + 1);
    keyword = takeWord(line);
    declare(keyword, line);
  }
  if (encoding_ == Encoding::Unknown) throw Unreadable("the header names no known format");
  words_ = Words(bytes_, lines);
}

/// Other lines are comments: some exporters write them without the keyword.
void PlyFile::declare(std::string_view keyword, std::string_view rest) {
  if (keyword == "format") {
    const std::string_view name = takeWord(rest);
    if (name == "ascii") encoding_ = Encoding::Text;
    if (name == "binary_little_endian") encoding_ = Encoding::LittleEndian;
    if (name == "binary_big_endian") encoding_ = Encoding::BigEndian;
  } else if (keyword == "element") {
    elements_.push_back(elementOf(rest));
  } else if (keyword == "property") {
    if (elements_.empty()) throw Unreadable("the header has a property before any element");
    elements_.back().properties.push_back(propertyOf(rest));
  }
}

template <typename Stored>
double PlyFile::nextBinary() {
  std::array<char, sizeof(Stored)> stored{};
  if (bytes_.size() < stored.size()) throw Unreadable("{}", kTruncated);
  std::memcpy(stored.data(), bytes_.data(), stored.size());
  bytes_.remove_prefix(stored.size());
  if (encoding_ == Encoding::BigEndian) std::ranges::reverse(stored);
  return static_cast<double>(std::bit_cast<Stored>(stored));
}

double PlyFile::nextWord() {
  const std::string_view word = words_.next();
  if (word.empty()) throw Unreadable("{}", kTruncated);
  const std::optional<double> number = numberOf<double>(word);
  if (!number) throw Unreadable("line {} has {} in place of a number", words_.lineNumber(), excerpt(word));
  return *number;
}

double PlyFile::next(PlyType type) {
  if (encoding_ == Encoding::Text) return nextWord();
  switch (type) {
    case PlyType::Int8:
      return nextBinary<std::int8_t>();
    case PlyType::Uint8:
      return nextBinary<std::uint8_t>();
    case PlyType::Int16:
      return nextBinary<std::int16_t>();
    case PlyType::Uint16:
      return nextBinary<std::uint16_t>();
    case PlyType::Int32:
      return nextBinary<std::int32_t>();
    case PlyType::Uint32:
      return nextBinary<std::uint32_t>();
    case PlyType::Int64:
      return nextBinary<std::int64_t>();
    case PlyType::Uint64:
      return nextBinary<std::uint64_t>();
    case PlyType::Float32:
      return nextBinary<float>();
    case PlyType::Float64:
      break;
  }
  return nextBinary<double>();
}

void PlyFile::next(const PlyProperty& property, std::vector<double>& values) {
  const double length = property.lengthType ? next(*property.lengthType) : 1;
  if (!(length >= 0) || length != std::floor(length))
    throw Unreadable("a list of {} has a length of {}", excerpt(property.name), length);
  values.clear();  // It grows only with what is there, whatever the length claims.
  while (static_cast<double>(values.size()) < length) values.push_back(next(property.type));
}

}  // namespace meshkiln
