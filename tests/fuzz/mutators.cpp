#include "fuzz/mutators.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "config/key.hpp"

namespace meshkiln::fuzz {
namespace {

using Json = nlohmann::ordered_json;
using Kind = Rule::Kind;
using Words = std::vector<std::string>;

Words wordsOf(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

template <typename List>
const auto& anyOf(const List& list, Random& random) {
  return list[random() % list.size()];
}

std::string edgeNumber(Random& random) {
  static const Words edges = wordsOf(
      "-1 -0.0 0.5 255 256 65535 65536 16777217 1073741824 2147483647 2147483648 -2147483648 4294967295 "
      "4294967296 9223372036854775807 -9223372036854775808 18446744073709551615 1e-45 1e-30 1e-320 1e20 "
      "3.4e38 -3.4e38 1e39 1e308 -1e308");
  return random() % 2 == 0 ? std::to_string(random() % 13) : anyOf(edges, random);
}

double fraction(Random& random) {
  return static_cast<double>(random() % 1001) / 1000;
}

/// An end of the rule's range, a small number, or one of any magnitude.
double numberFor(const Rule& rule, Random& random) {
  const double anySize = std::pow(10.0, 16 * fraction(random) - 6) * (random() % 4 == 0 ? -1 : 1);
  const std::array choices{
      rule.least, rule.most, anySize, anySize, fraction(random), 20 * fraction(random), 8 * fraction(random)};
  const double number = std::clamp(anyOf(choices, random), rule.least, rule.most);
  return rule.kind == Kind::Integer ? std::round(number) : number;
}

Json numbersFor(const Rule& rule, Random& random) {
  const bool rising = rule.kind == Kind::Rising;
  if (!rising && (rule.axes == 1 || (rule.form.empty() && random() % 2 == 0))) return numberFor(rule, random);
  std::vector<double> numbers(rising ? 1 + random() % 3 : rule.axes);
  for (double& number : numbers) number = numberFor(rule, random);
  if (rising || random() % 2 == 0) std::ranges::sort(numbers);
  return numbers;
}

Json anyCurve(Random& random) {
  Json points = Json::array();
  for (double x = 0; x <= 1; x += std::pow(fraction(random), 4) + 1e-9)  // NOLINT(clang-analyzer-security.*)
    points.push_back({x, fraction(random)});
  return points;
}

Json valueFor(const Rule& rule, Random& random) {
  static const Words files = wordsOf("grey.pgm voids.r32 tile.png base.json input.json . a\\\\b absent");
  static const Words names = wordsOf("a b A layer_0 top a.b a#b a%20b é 山 -colonly a_lod1 a_collider .a");
  if (rule.kind == Kind::Word || (!rule.words.empty() && random() % 4 == 0)) return anyOf(rule.words, random);
  switch (rule.kind) {
    case Kind::Group:
      return Json::object();
    case Kind::List:
      return std::vector(1 + random() % 4, Json::object());
    case Kind::Switch:
    case Kind::Boolean:
      return random() % 2 == 0;
    case Kind::Source:
    case Kind::Path:
    case Kind::Text:
      return anyOf(files, random);
    case Kind::Name:
      return random() % 8 == 0 ? std::string(random() % 300, 'n') : anyOf(names, random);
    case Kind::Seed:
      return random();
    case Kind::Color:
      return {fraction(random), fraction(random), fraction(random)};
    case Kind::Curve:
      return anyCurve(random);
    default:
      return numbersFor(rule, random);
  }
}

/// The path of some key, its parts joined by `joint`, and a value for it.
std::pair<std::string, Json> anySetting(char joint, Random& random) {
  const Key* key = &anyOf(presetKeys(), random);
  std::string path(key->name);
  while (!key->members.empty() && random() % 6 != 0) {
    if (key->rule.kind == Kind::List) path += joint + std::to_string(random() % 3);
    key = &anyOf(key->members, random);
    path += joint + std::string(key->name);
  }
  return {path, random() % 12 == 0 ? Json() : valueFor(key->rule, random)};
}

void gatherValues(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& member : value) gatherValues(member, values);
}

void mutateValue(Json& value, const Json& other, Random& random) {
  if (random() % 4 == 0) {
    value = Json(other);
  } else if (value.is_structured() && !value.empty()) {
    const auto member = std::next(value.begin(), static_cast<std::ptrdiff_t>(random() % value.size()));
    if (value.is_array() && random() % 2 == 0) return value.push_back(Json(*member));
    value.erase(member);
  } else {
    value = Json::parse(edgeNumber(random));
  }
}

/// Null for text that is not JSON, or might be too deep to walk.
Json parsed(const std::string& document) {
  const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < 32; };
  Json value = Json::parse(document, shallow, false);
  return value.is_object() ? value : Json();
}

void addKeyWords(std::span<const Key> keys, Words& words) {
  for (const Key& key : keys) {
    words.emplace_back(key.name);
    words.insert(words.end(), key.rule.words.begin(), key.rule.words.end());
    addKeyWords(key.members, words);
  }
}

}  // namespace

void mutateNumber(std::string& document, Random& random) {
  const std::size_t start = document.find_first_of("-0123456789", random() % (document.size() + 1));
  if (start == std::string::npos || random() % 2 == 0) return;
  document.replace(start, document.find_first_not_of("-0123456789.", start) - start, edgeNumber(random));
}

void mutateJson(std::string& document, Random& random) {
  Json root = parsed(document);
  if (root.is_null() || random() % 3 == 0) return mutateNumber(document, random);
  std::vector<Json*> values;
  gatherValues(root, values);
  Json& chosen = *anyOf(values, random);
  mutateValue(chosen, *anyOf(values, random), random);
  document = root.dump();
}

void mutatePreset(std::string& document, Random& random) {
  Json root = parsed(document);
  if (root.is_null() || random() % 8 == 0) return mutateJson(document, random);
  const auto [path, value] = anySetting('/', random);
  try {
    root[Json::json_pointer('/' + path)] = value;
    document = root.dump();
  } catch (const Json::exception&) {
    mutateJson(document, random);  // The path leads through a value that is no group.
  }
}

void mutateAssignments(std::string& document, Random& random) {
  const auto [path, value] = anySetting('.', random);
  const bool asFlag = random() % 8 == 0;
  std::string text = value.is_string() && random() % 2 == 0 ? value.get<std::string>() : value.dump();
  if (asFlag) std::erase_if(text, [](char letter) { return letter == '[' || letter == ']'; });
  document += (asFlag ? "\n--" : "\n") + path + '=' + text;
}

std::vector<std::string> dictionaryFor(std::string_view target) {
  if (target == "stl")
    return wordsOf("solid endsolid facet endfacet normal outer loop endloop vertex nan inf");
  if (target == "ply") {
    return wordsOf(
        "ascii binary_little_endian binary_big_endian comment element property list end_header vertex face "
        "edge tristrips vertex_indices vertex1 vertex2 texcoord red green blue alpha nx char uchar short "
        "ushort int uint float double nan inf");
  }
  if (target == "inspect") {
    return wordsOf(
        R"(\x0av\x20 \x0avn\x20 \x0avt\x20 \x0af\x20 \x0al\x20 \x0ap\x20 \x0ag\x20 \x0ao\x20 \x0as\x20 \\\x0a )"
        "usemtl mtllib newmtl map_Kd -clamp nan inf sparse matrix rotation scale children byteStride "
        "normalized extensionsRequired KHR_texture_transform OCTAHEDRAL QUATERNION EXPONENTIAL INDICES "
        "data:;base64, %20 VEC4 MAT4");
  }
  if (target == "pgm" || target == "raw")
    return wordsOf(
        R"(P2 P3 P5 P6 \x0d\x0a \x1a \xef\xbb\xbf \x00\x00\xc0\x7f \x00\x00\x80\x7f \xff\xff\x7f\xff)");
  Words words = wordsOf(R"(null true TRUE // /* */ \\u0000 \\ud800 \xef\xbb\xbf \xff\xfe ../ stale order)");
  addKeyWords(presetKeys(), words);
  return words;
}

}  // namespace meshkiln::fuzz
