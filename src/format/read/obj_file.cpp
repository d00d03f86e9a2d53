#include "format/read/obj_file.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "base/read_file.hpp"
#include "format/read/readers.hpp"
#include "format/read/words.hpp"

namespace meshkiln {
namespace {

constexpr Fault kNotObj{"line is not OBJ", "lines are not OBJ"};
constexpr Fault kNotNumber{"value is not a number", "values are not numbers"};
constexpr Fault kWrongCount{"line has too few or too many values", "lines have too few or too many values"};
constexpr Fault kMalformedFace{"face is malformed", "faces are malformed"};

/// Statements of the format, and of common extensions, that add nothing to a polygon mesh.
constexpr std::string_view kIgnoredKeywords =
    " s vp vw vc t mg cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con bevel c_interp "
    "d_interp lod maplib usemap shadow_obj trace_obj ctech stech call csh bsp bzp cdc cdp res ";

class ObjParser {
 public:
  explicit ObjParser(Faults& faults) : faults_(faults) {}

  /// `line` is whole, or is the next part of one that ended in a backslash.
  void addLine(std::string_view line) {
    if (++line_ == 1) line = withoutByteOrderMark(line);
    line = trimmed(withoutComment(line));
    if (line.ends_with('\\')) {
      continued_.append(line).back() = ' ';
    } else if (continued_.empty()) {
      addStatement(line);
    } else {
      addStatement(continued_.append(line));
      continued_.clear();
    }
  }

  ObjFile finish(bool keepDigits) {
    if (keepDigits) {
      obj_.offset = roundFromNearby(positions_, obj_.positions);
    } else {
      obj_.positions.assign(positions_.begin(), positions_.end());
    }
    makeLinear(obj_.colors);
    return std::move(obj_);
  }

 private:
  void addStatement(std::string_view rest) {
    statement_ = rest;
    const std::string_view keyword = takeWord(rest);
    if (keyword == "v") {
      // x y z, then a weight, a colour, or a colour and its alpha.
      const std::size_t count = readNumbers(rest, {3, 4, 6, 7});
      positions_.push_back(count > 0 ? glm::dvec3(numbers_[0], numbers_[1], numbers_[2])
                                     : glm::dvec3(std::numeric_limits<double>::infinity()));
      if (count < 6) return;
      obj_.colors.resize(positions_.size(), glm::vec3(1));
      obj_.colors.back() = {numbers_[3], numbers_[4], numbers_[5]};
    } else if (keyword == "vn") {
      const bool sound = readNumbers(rest, {3}) > 0;
      obj_.normals.push_back(sound ? glm::vec3(numbers_[0], numbers_[1], numbers_[2]) : glm::vec3(0));
    } else if (keyword == "vt") {
      const std::size_t count = readNumbers(rest, {1, 2, 3});
      const float v = count > 1 ? static_cast<float>(numbers_[1]) : 0;
      obj_.uvs.push_back(count > 0 ? glm::vec2(numbers_[0], 1 - v) : glm::vec2(0));
    } else if (keyword == "f" || keyword == "fo") {
      addElement(Topology::Triangles, rest);
    } else if (keyword == "l" || keyword == "p") {
      addElement(keyword == "l" ? Topology::Lines : Topology::Points, rest);
    } else if (keyword == "o" || keyword == "g") {
      hasObjects_ |= keyword == "o";
      if (keyword == "g" && hasObjects_) return;  // Groups stand for objects only in a file that has none.
      if (!obj_.objects.empty() && obj_.objects.back().runs.empty()) obj_.objects.pop_back();
      obj_.objects.push_back({std::string(trimmed(rest))});
    } else if (keyword == "usemtl") {
      material_ = trimmed(rest);
    } else if (keyword == "mtllib") {
      obj_.libraries.emplace_back(trimmed(rest));
    } else if (!keyword.empty() &&
               kIgnoredKeywords.find(fmt::format(" {} ", keyword)) == std::string_view::npos) {
      note(kNotObj);
    }
  }

  /// Fills `numbers_` and returns how many there are; 0 if the line is faulty.
  std::size_t readNumbers(std::string_view values, std::initializer_list<std::size_t> allowedCounts) {
    std::size_t count = 0;
    bool sound = true;
    for (std::string_view word; !(word = takeWord(values)).empty(); ++count) {
      const std::optional<double> number = numberOf<double>(word);
      if (!number || !std::isfinite(static_cast<float>(*number))) {
        note(number ? kNotFinite : kNotNumber);
        sound = false;
      } else if (count < numbers_.size()) {
        numbers_[count] = *number;
      }
    }
    if (!sound) return 0;
    if (std::ranges::count(allowedCounts, count) > 0) return count;
    note(kWrongCount);
    return 0;
  }

  void addElement(Topology topology, std::string_view words) {
    corners_.clear();
    for (std::string_view word; !(word = takeWord(words)).empty();) {
      const std::optional<ObjCorner> corner = readCorner(word);
      if (!corner) return;
      corners_.push_back(*corner);
      if ((corner->uv == 0) != (corners_[0].uv == 0) || (corner->normal == 0) != (corners_[0].normal == 0))
        return note(kMalformedFace);
    }
    if (corners_.size() < cornersOf(topology)) return note(kMalformedFace);
    for (const ObjCorner& corner : corners_) obj_.corners.push_back(corner);
    obj_.elements.push_back({line_, static_cast<std::uint32_t>(corners_.size())});
    if (obj_.objects.empty()) obj_.objects.emplace_back();
    std::vector<ObjRun>& runs = obj_.objects.back().runs;
    if (runs.empty() || runs.back().topology != topology || runs.back().material != material_)
      runs.push_back({material_, topology});
    ++runs.back().elements;
  }

  /// Reads "1", "1/2", "1//3" or "1/2/3". Nothing if it is faulty.
  std::optional<ObjCorner> readCorner(std::string_view word) {
    const std::array soFar{positions_.size(), obj_.uvs.size(), obj_.normals.size()};
    std::array<std::uint32_t, 3> numbers{};
    const char* next = word.data();
    const char* const end = next + word.size();
    for (std::size_t part = 0; part < numbers.size(); ++part) {
      if (part == 0 || (next != end && *next != '/')) {
        int index = 0;  // Stays 0 if it overflows.
        const auto [stop, error] = std::from_chars(next + (*next == '+' ? 1 : 0), end, index);
        if (error == std::errc::invalid_argument) break;
        // A negative index counts back from the last value so far.
        const std::int64_t number = index < 0 ? static_cast<std::int64_t>(soFar[part]) + 1 + index : index;
        if (number <= 0 && part == 0) {
          note(kIndexOutOfRange);
          return std::nullopt;
        }
        numbers[part] = number > 0 ? static_cast<std::uint32_t>(number) : ObjCorner::kBeforeFirst;
        next = stop;
      }
      if (next == end) return ObjCorner{numbers[0], numbers[1], numbers[2]};
      if (*next++ != '/') break;
    }
    note(kMalformedFace);
    return std::nullopt;
  }

  void note(const Fault& kind) {
    faults_.add(kind, [&] { return fmt::format("line {}, {}", line_, excerpt(statement_)); });
  }

  Faults& faults_;
  ObjFile obj_;
  std::vector<glm::dvec3> positions_;  // With all their digits.
  std::string material_;
  bool hasObjects_ = false;

  std::uint32_t line_ = 0;
  std::string continued_;
  std::string_view statement_;
  std::array<double, 6> numbers_{};  // The statement's.
  std::vector<ObjCorner> corners_;   // Likewise.
};

}  // namespace

ObjFile parseObj(const std::filesystem::path& path, bool keepDigits, Faults& faults) {
  ObjParser parser(faults);
  std::string unread;
  const auto parseLines = [&](std::size_t length) {
    for (std::string_view text(unread.data(), length); !text.empty();) parser.addLine(takeLine(text));
    unread.erase(0, length);
  };
  readInPieces(path, [&](std::string_view piece) {
    unread += piece;
    const std::size_t last = piece.rfind('\n');
    if (last != std::string_view::npos) parseLines(unread.size() - piece.size() + last + 1);
  });
  unread += "\n\n";  // Ends the last line, even one that asks to be continued.
  parseLines(unread.size());
  return parser.finish(keepDigits);
}

}  // namespace meshkiln
