// The one table of keys. A Word's choices are in the order of the enumeration that they select.

#include "format/formats.hpp"
#include "mesh/cube.hpp"
#include "preset/key.hpp"
#include "preset/limits.hpp"

namespace meshkiln {
namespace {

using Kind = Rule::Kind;
using Keys = std::vector<Key>;
using Words = std::vector<std::string_view>;

Rule number(double least, double most, std::size_t axes = 1, Words words = {}) {
  return {Kind::Number, least, most, axes, std::move(words)};
}

Rule integer(double least, double most, std::size_t axes = 1, Words words = {}) {
  return {Kind::Integer, least, most, axes, std::move(words)};
}

Rule length(std::size_t axes = 1, Words words = {}) {
  return number(kShortestLength, kLongestLength, axes, std::move(words));
}

Rule oneOf(Words words) {
  return {.kind = Kind::Word, .words = std::move(words)};
}

Keys only(unsigned shapes, Keys keys) {
  for (Key& key : keys) key.shapes = shapes;
  return keys;
}

Keys materialKeys() {
  return {
      {"name", {Kind::Name}, "", "The material's name; by default the preset's or the face's."},
      {"color", {Kind::Color}, R"("#cccccc")", "Base colour, in sRGB."},
      {"roughness", number(0, 1), "0.9", "0 is a mirror, 1 is matt."},
      {"metallic", number(0, 1), "0", "1 for bare metal."},
  };
}

Keys outputKeys() {
  Words extensions;
  for (const Format& format : formats()) extensions.push_back(format.extension);
  return {
      {"format",
       oneOf(extensions),
       "",
       "File format. By default the extension of -o, or glb for a folder.",
       "-o names no file with another extension",
       {{"format"}}},
      {"up", oneOf({"y", "z"}), R"("y")", "The up axis. z turns (x, y, z) into (x, -z, y)."},
      {"scale", number(1e-6, 1e6), "1", "Multiplies all positions."},
      {"fit", length(), "", "Scales so that the longer ground side has this length. Not with output.scale."},
      {"origin", oneOf({"world", "chunk"}), R"("world")",
       "chunk starts positions at each chunk's north-west corner. Needs glTF or a folder."},
      {"normals", {Kind::Boolean}, "true", "Whether to write normals."},
      {"uvs", {Kind::Boolean}, "true", "Whether to write texture coordinates."},
      {"precision", integer(0, 17), "6",
       "Decimals in OBJ. The default rises where the grid is too fine for it.", "the format is obj"},
  };
}

Keys commonKeys() {
  return {
      {"version", integer(1, 1), "1", "Preset format. It also pins the algorithms behind the heights."},
      {"$schema", {Kind::Text}, "", "For editors; not read."},
      {"description", {Kind::Text}, "", "For people; not read."},
      {"type", oneOf({kShapeNames.begin(), kShapeNames.end()}), "", "Must agree with the subcommand."},
      {"name",
       {Kind::Name},
       "",
       "Names nodes and chunk files; never inherited. By default the preset file's stem, else the type.",
       "",
       {{"name"}}},
      {"extends",
       {Kind::Text},
       "",
       "A preset to start from: a path relative to this file, or a built-in's name."},
      {"center",
       {Kind::Boolean},
       "true",
       "Centres X and Z (for a cube Y too) on the origin; else they start at 0.",
       "",
       {{"center", "true", "Centre on the origin (the default)."},
        {"no-center", "false", "Start at the origin."}}},
      {"shading",
       oneOf({"smooth", "flat"}),
       R"("smooth")",
       "flat gives every face its own vertices and one normal.",
       "the topology is triangles or quads",
       {{"smooth", "smooth", "Share vertices and blend their normals (the default)."},
        {"flat", "flat", "Give every face its own vertices and one normal."}}},
      {"topology",
       oneOf({"triangles", "quads", "lines", "points"}),
       R"("triangles")",
       "What joins the vertices. quads needs OBJ; lines are the grid's edges.",
       "",
       {{"topology"}}},
      {"chunk",
       integer(2, kMostSamples, 1, {"auto", "none"}),
       R"("auto")",
       "Grid vertices along a chunk's side. auto is 239 smooth and 95 flat.",
       "",
       {{"chunk"}}},
      {.name = "material",
       .needs = "some face uses it and the output holds materials",
       .members = materialKeys()},
      {.name = "output", .members = outputKeys()},
  };
}

Keys planeKeys() {
  return {
      {"size", length(2), "[1, 1]", "Extent, in world units.", "", {{"size"}}},
      {"resolution",
       integer(1, kMostSamples - 1, 2),
       "[1, 1]",
       "Cells along each side.",
       "",
       {{"resolution"}}},
  };
}

Keys cubeKeys() {
  Keys faces;
  for (const std::string_view face : kFaceNames) {
    faces.push_back({.name = face,
                     .help = "This face's own material, with the keys of material.",
                     .members = materialKeys()});
  }
  return {
      {"size", length(3), "[1, 1, 1]", "Extent, in world units.", "", {{"size"}}},
      {"resolution",
       integer(1, kMostSamples - 1, 3),
       "[1, 1, 1]",
       "Cells along each side.",
       "",
       {{"resolution"}}},
      {"uv", oneOf({"face", "cross"}), R"("face")",
       "face maps each face to 0..1; cross lays all six in a 4 x 3 atlas.", "output.uvs is true"},
      {.name = "faces", .needs = "the output holds materials", .members = faces},
  };
}

Keys noiseKeys() {
  const std::string_view coherent = "noise.type is not random";
  const std::string_view layered = "noise.type is not random and noise.octaves is above 1";
  return {
      {"type", oneOf({"perlin", "simplex", "value", "random"}), R"("perlin")",
       "The kind of noise. random gives each sample an independent, uniform height."},
      {"fractal", oneOf({"fbm", "ridged", "billow"}), R"("fbm")",
       "How octaves add up: rolling hills, sharp crests or rounded lumps.", coherent},
      {"scale", length(), "100", "Feature size of the first octave, in world units.", coherent},
      {"octaves", integer(1, 24), "6", "Levels of detail.", coherent},
      {"persistence", number(0, 2), "0.5", "Each octave's strength over the one before.", layered},
      {"lacunarity", number(1, 16), "2", "Each octave's frequency over the one before.", layered},
      {"warp", number(0, kLongestLength), "0", "Domain warp, in world units.", coherent},
      {"offset", number(-1e15, 1e15, 2), "[0, 0]", "Where the north-west sample lies in the endless field."},
  };
}

Keys falloffKeys() {
  return {
      {"shape", oneOf({"square", "round"}), R"("square")", "The island's outline."},
      {"steepness", number(0.01, 100), "3", "How abruptly the land gives way."},
      {"shift", number(0.01, 100), "2.2", "Larger values push the coast outward."},
  };
}

Keys terrainKeys() {
  const std::string_view automatic = R"("auto")";
  return {
      {"samples",
       integer(2, kMostSamples, 2, {"auto"}),
       automatic,
       "Vertices along each side. Any two of samples, spacing and size give the third; else 239.",
       "",
       {{"samples"}}},
      {"spacing",
       length(2, {"auto"}),
       automatic,
       "Distance between samples, in world units; else 1.",
       "",
       {{"spacing"}}},
      {"size", length(2, {"auto"}), automatic, "Extent of the ground, in world units.", "", {{"size"}}},
      {"height",
       {Kind::Range, -kLongestLength, kLongestLength, 2, {"auto"}},
       automatic,
       "The heights that source values 0 and 1 become. auto is [0, 30].",
       "",
       {{"height"}}},
      {"exaggeration", number(1e-6, 1e6), "1", "Multiplies the final heights.", "", {{"exaggeration"}}},
      {"seed", {Kind::Seed}, "0", "Chooses the world; every bit counts.", "", {{"seed"}}},
      {.name = "noise", .members = noiseKeys()},
      {.name = "falloff",
       .rule = {Kind::Switch},
       .fallback = "false",
       .help = "Lowers the rim, to make one island of the whole terrain.",
       .members = falloffKeys()},
      {"curve",
       {Kind::Curve},
       "",
       "Reshapes the heights by a monotone cubic through these points; level beyond its ends."},
  };
}

}  // namespace

const std::vector<Key>& presetKeys() {
  static const Keys table = [] {
    Keys all = commonKeys();
    for (const auto& [shapes, keys] :
         {std::pair{kPlane, &planeKeys}, {kCube, cubeKeys}, {kTerrain, terrainKeys}}) {
      for (Key& key : only(shapes, keys())) all.push_back(std::move(key));
    }
    return all;
  }();
  return table;
}

}  // namespace meshkiln
