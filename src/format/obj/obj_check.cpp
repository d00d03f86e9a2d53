#include "format/obj/obj_check.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/read_file.hpp"
#include "format/read_words.hpp"

namespace meshkiln {
namespace {

constexpr Fault kNotObj{"line is not OBJ", "lines are not OBJ"};
constexpr Fault kNotNumber{"value is not a number", "values are not numbers"};
constexpr Fault kWrongCount{"line has too few or too many values", "lines have too few or too many values"};
constexpr Fault kMalformedFace{"face is malformed", "faces are malformed"};

/// Statements of the format, and of common extensions, that add nothing to a polygon mesh.
constexpr std::string_view kIgnored =
    " s vp vw vc t mg cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con bevel c_interp "
    "d_interp lod maplib usemap shadow_obj trace_obj ctech stech call csh bsp bzp cdc cdp res ";

bool isIgnored(std::string_view keyword) {
  return kIgnored.find(fmt::format(" {} ", keyword)) != std::string_view::npos;
}

/// Which indices follow the position's in a corner, or what is wrong with it.
struct CornerIndices {
  unsigned slots = 0;  // One bit each for position, UV and normal.
  const Fault* fault = nullptr;
};

CornerIndices formOf(std::string_view corner) {
  CornerIndices form;
  const char* next = corner.data();
  const char* const end = next + corner.size();
  for (unsigned slot = 1; slot <= 4; slot *= 2) {
    if (slot == 1 || (next != end && *next != '/')) {
      int index = 0;  // Stays 0 if it overflows.
      const auto [stop, error] = std::from_chars(next + (*next == '+' ? 1 : 0), end, index);
      if (error == std::errc::invalid_argument) break;
      if (index == 0) return {.fault = &kIndexOutOfRange};
      form.slots |= slot;
      next = stop;
    }
    if (next == end) return form;
    if (*next++ != '/') break;
  }
  return {.fault = &kMalformedFace};
}

class Checker {
 public:
  explicit Checker(Faults& faults) : faults_(faults) {}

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

  ObjOutline outline;
  std::string plain;

 private:
  void addStatement(std::string_view rest) {
    statement_ = rest;
    const std::string_view keyword = takeWord(rest);
    if (keyword == "v") return addPosition(rest);
    if (keyword == "vn") return addAttribute(keyword, rest, 3);
    if (keyword == "vt") return addAttribute(keyword, rest, 1);
    if (keyword == "f" || keyword == "fo") return addElement(Topology::Triangles, rest);
    if (keyword == "l") return addElement(Topology::Lines, rest);
    if (keyword == "p") return addElement(Topology::Points, rest);
    if (keyword == "o" || keyword == "g") return startObject(keyword == "o", trimmed(rest));
    if (keyword == "usemtl") {
      material_ = trimmed(rest);
    } else if (keyword == "mtllib") {
      outline.libraries.emplace_back(trimmed(rest));
    } else if (!keyword.empty() && !isIgnored(keyword)) {
      note(kNotObj);
    }
  }

  void addPosition(std::string_view values) {
    // x y z, then a weight, a colour, or a colour and its alpha.
    std::optional<std::size_t> count = readNumbers(values);
    if (count && (*count < 3 || *count == 5 || *count > 7)) count = wrongCount();
    pass("v", count ? values : kInfinite);
    outline.positions.push_back(count ? glm::dvec3(numbers_[0], numbers_[1], numbers_[2])
                                      : glm::dvec3(std::numeric_limits<double>::infinity()));
    if (count < 6) return;
    outline.colors.resize(outline.positions.size(), glm::vec3(1));
    outline.colors.back() = {numbers_[3], numbers_[4], numbers_[5]};
  }

  void addAttribute(std::string_view keyword, std::string_view values, std::size_t least) {
    std::optional<std::size_t> count = readNumbers(values);
    if (count && (*count < least || *count > 3)) count = wrongCount();
    pass(keyword, count ? values : kInfinite);
  }

  /// How many there are; nothing if one is faulty.
  std::optional<std::size_t> readNumbers(std::string_view values) {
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
    return sound ? std::optional(count) : std::nullopt;
  }

  void addElement(Topology topology, std::string_view corners) {
    std::uint32_t count = 0;
    unsigned slots = 0;
    for (std::string_view rest = corners, word; !(word = takeWord(rest)).empty(); ++count) {
      const CornerIndices form = formOf(word);
      if (form.fault != nullptr) return note(*form.fault);
      if (count > 0 && form.slots != slots) return note(kMalformedFace);
      slots = form.slots;
    }
    if (count < cornersOf(topology)) return note(kMalformedFace);
    passFace(corners);
    outline.elements.push_back({line_, count});
    ++runOf(topology).elements;
  }

  ObjRun& runOf(Topology topology) {
    if (outline.objects.empty()) outline.objects.emplace_back();
    std::vector<ObjRun>& runs = outline.objects.back().runs;
    if (runs.empty() || runs.back().topology != topology || runs.back().material != material_) {
      runs.push_back({material_, topology});
    }
    return runs.back();
  }

  /// Groups stand for objects only in a file that has none.
  void startObject(bool isObject, std::string_view name) {
    hasObjects_ |= isObject;
    if (isObject != hasObjects_) return;
    if (!outline.objects.empty() && outline.objects.back().runs.empty()) outline.objects.pop_back();
    outline.objects.push_back({std::string(name)});
  }

  void pass(std::string_view keyword, std::string_view values) {
    plain.append(keyword).append(values) += '\n';
  }

  /// After a corner that ends in a slash, tinyobjloader would read on into the next.
  void passFace(std::string_view corners) {
    plain += 'f';
    for (std::string_view word; !(word = takeWord(corners)).empty();) {
      (plain += ' ') += word.substr(0, word.find_last_not_of('/') + 1);
    }
    plain += '\n';
  }

  std::nullopt_t wrongCount() {
    note(kWrongCount);
    return std::nullopt;
  }

  void note(const Fault& kind) {
    faults_.add(kind, [&] { return fmt::format("line {}, {}", line_, excerpt(statement_)); });
  }

  static constexpr std::string_view kInfinite = " 1e999 1e999 1e999";

  Faults& faults_;
  std::uint32_t line_ = 0;
  std::string_view statement_;
  std::string continued_;
  std::string material_;
  std::array<double, 6> numbers_{};
  bool hasObjects_ = false;
};

}  // namespace

ObjOutline checkObj(const std::filesystem::path& path, Faults& faults,
                    const std::function<void(const std::string&)>& take) {
  Checker checker(faults);
  std::string unread;
  const auto checkLines = [&](std::size_t length) {
    for (std::string_view text(unread.data(), length); !text.empty();) checker.addLine(takeLine(text));
    unread.erase(0, length);
    take(std::exchange(checker.plain, {}));
  };
  readInPieces(path, [&](std::string_view piece) {
    unread += piece;
    const std::size_t last = piece.rfind('\n');
    if (last != std::string_view::npos) checkLines(unread.size() - piece.size() + last + 1);
  });
  unread += "\n\n";  // Ends the last line, even one that asks to be continued.
  checkLines(unread.size());
  return std::move(checker.outline);
}

}  // namespace meshkiln
