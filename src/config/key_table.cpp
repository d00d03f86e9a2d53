// The one table of keys. A Word's choices are in the order of the enumeration that they select.

#include "config/key.hpp"
#include "config/limits.hpp"
#include "format/formats.hpp"
#include "mesh/cube.hpp"
#include "paint/layer.hpp"
#include "raster/options.hpp"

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

template <std::size_t kCount>
Rule oneOf(const std::array<std::string_view, kCount>& words) {
  return oneOf(Words(words.begin(), words.end()));
}

Keys only(unsigned shapes, Keys keys) {
  for (Key& key : keys) key.shapes = shapes;
  return keys;
}

Keys materialKeys() {
  return {
      {"name", {Kind::Name}, "", "The material's name; by default the preset's or the face's."},
      {"color",
       {Kind::Color},
       R"("#cccccc")",
       "Base colour, in sRGB. With a texture or layers, which it multiplies, the default is white."},
      {"texture",
       {Kind::Path},
       "",
       "A PNG or JPEG, or builtin: and water, sand, grass, rock or snow.",
       "output.uvs is true and paint is not texture"},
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
      {"up", oneOf({"y", "z"}), R"("y")",
       "The up axis; for STL the default is z, which turns (x, y, z) into (x, -z, y)."},
      {"scale", number(1e-6, 1e6), "1", "Multiplies all positions."},
      {"fit", length(), "", "Scales so that the longer ground side has this length. Not with output.scale."},
      {"origin", oneOf({"auto", "world", "chunk"}), R"("auto")",
       "chunk starts positions at each chunk's north-west corner, and needs glTF or a folder. auto does so "
       "only where floats cannot hold the ground."},
      {"normals", {Kind::Boolean}, "true", "Whether to write normals.", "the format is not stl"},
      {"uvs", {Kind::Boolean}, "true", "Whether to write texture coordinates.", "the format is not stl"},
      {"precision", integer(0, 17), "6",
       "Decimals in OBJ. The default rises where the grid is too fine for it.", "the format is obj"},
      {"compress", oneOf({"none", "meshopt"}), R"("none")",
       "meshopt is EXT_meshopt_compression, which not every reader has.", "the format is gltf or glb"},
  };
}

Keys colliderKeys() {
  const std::string_view recorded = "there is glTF, a manifest or a report to hold it";
  return {
      {"maxError", number(0, kLongestLength), "",
       "The collider's own error. By default it has the mesh's triangles."},
      {"friction", number(0, 1000), "0.5", "Goes into the node's extras and the manifest.", recorded},
      {"restitution", number(0, 1), "0", "Bounciness; goes into the same places.", recorded},
      {"style", oneOf({"file", "godot"}), R"("file")",
       "file writes STEM_collider.EXT; godot adds a NODE-colonly node to the glTF."},
  };
}

Keys commonKeys() {
  return {
      {"version", integer(1, 1), "1", "Preset format. It also pins the algorithms behind the heights."},
      {"$schema", {Kind::Text}, "", "For editors; not read."},
      {"description", {Kind::Text}, "", "For people; not read."},
      {"type", oneOf(kShapeNames), "", "Must agree with the subcommand."},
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
       "What joins the vertices. quads needs OBJ or PLY; lines are the grid's edges.",
       "",
       {{"topology"}}},
      {"chunk",
       integer(2, kMaxSamples, 1, {"auto", "none"}),
       R"("auto")",
       "Grid vertices along a chunk's side. auto is 239 smooth and 95 flat.",
       "",
       {{"chunk"}}},
      {.name = "material", .needs = "some face has no material of its own", .members = materialKeys()},
      {.name = "collider",
       .rule = {Kind::Switch},
       .fallback = "false",
       .help = "Adds a bare mesh for physics.",
       .members = colliderKeys()},
      {.name = "output", .members = outputKeys()},
  };
}

Keys planeKeys() {
  return {
      {"size", length(2), "[1, 1]", "Extent, in world units.", "", {{"size"}}},
      {"resolution",
       integer(1, kMaxSamples - 1, 2),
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
       integer(1, kMaxSamples - 1, 3),
       "[1, 1, 1]",
       "Cells along each side.",
       "",
       {{"resolution"}}},
      {"uv", oneOf({"face", "cross"}), R"("face")",
       "face maps each face to 0..1; cross lays all six in a 4 x 3 atlas.", "output.uvs is true"},
      {.name = "faces", .members = faces},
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

Keys heightmapKeys() {
  constexpr double kLargest = std::numeric_limits<double>::max();
  constexpr double kMaxPixels = (1 << 30) - 1;  // Twice this fits an int.
  return {
      {"path",
       {Kind::Path},
       "",
       "An image, a RAW file or an elevation file to take the heights from.",
       "",
       {{"heightmap"}}},
      {"encoding", oneOf(kHeightEncodingNames), R"("auto")",
       "How pixels hold heights. A colour image needs it."},
      {"pixels", integer(2, kMaxPixels, 2), "", "Columns and rows. By default, the square that fits.",
       "the file is RAW"},
      {"type", oneOf(kRawTypeNames), "",
       "The samples' type. By default, what the extension says, in the byte order that fits.",
       "the file is RAW"},
      {"flip", {Kind::Boolean}, "false", "Reverses the rows."},
      {"crop",
       {Kind::Integer, 0, kMaxPixels, 4, {}, "[column, row, width, height]"},
       "",
       "The part to use, counted from the north-west."},
      {"nodata", number(-kLargest, kLargest), "", "A stored value that marks a void."},
      {"holes", number(-kLongestLength, kLongestLength, 1, {"cut", "fill"}), R"("cut")",
       "What becomes of voids: no triangles, interpolated heights, or this height in world units."},
      {"unit", oneOf(kHeightUnitNames), "", "The heights' unit, where the file's band names none."},
      {"crs",
       {Kind::Text},
       "",
       "The file's coordinate system, such as EPSG:4326, or none for plain metres.",
       "the file has coordinates"},
  };
}

Keys layerKeys() {
  const std::string_view notFirst = "a layer lies below it";
  return {
      {"name",
       {Kind::Name},
       "",
       "Names the layer's material when paint is submesh. By default layer_0, layer_1 and so on."},
      {"startHeight", number(-100, 100), "0", "Where the layer begins: 0 is low and 1 is high.", notFirst},
      {"blendStrength", number(0, 100), "0", "The width of the fade around startHeight.", notFirst},
      {"tint", {Kind::Color}, R"("#ffffff")", "Colour, in sRGB.", "tintStrength is above 0"},
      {"tintStrength", number(0, 1), "",
       "0 shows the texture alone, 1 the tint. By default 0 with a texture, else 1."},
      {"texture",
       {Kind::Path},
       "",
       "A PNG or JPEG, or a builtin: texture, projected along all three axes.",
       "tintStrength is under 1"},
      {"textureScale", length(), "10", "World units in one repeat of the texture.",
       "a texture shows and paint is not submesh"},
      {"slope",
       {Kind::Number, 0, 90, 2, {}, "[min, max]"},
       "[0, 90]",
       "Limits the layer to these slopes, in degrees.",
       notFirst},
  };
}

Keys paintKeys() {
  return {
      {.name = "layers",
       .rule = {.kind = Kind::List, .most = kMaxLayers},
       .help = "Coats of paint, by height and slope; later ones cover earlier ones.",
       .needs = "the format holds colours, or a color or splat map is made",
       .members = layerKeys()},
      {"paint", oneOf({"vertex", "texture", "submesh"}), "",
       "How layers are stored. By default texture if a layer has one or a smooth mesh is simplified, else "
       "vertex.",
       "there are layers and the format holds colours"},
      {"textureSize", integer(2, 8192), "1024", "Texels along each side of a chunk's baked texture.",
       "paint is texture"},
  };
}

Keys detailKeys() {
  return {
      {"maxError",
       number(0, kLongestLength),
       "",
       "Uses few triangles, while staying vertically within this distance of every sample.",
       "",
       {{"max-error"}}},
      {"maxTriangles",
       integer(1, 1e12),
       "",
       "The same, with a budget for the whole terrain in place of an error.",
       "",
       {{"max-triangles"}}},
      {"lods",
       {Kind::Rising, 0, kLongestLength, kMaxCoarserLevels},
       "",
       "The errors of the coarser levels of detail. Needs glTF or a folder."},
      {"base",
       length(),
       "",
       "Makes a closed solid, whose floor lies this far below the lowest height.",
       "",
       {{"base"}}},
  };
}

Keys terrainKeys() {
  const std::string_view automatic = R"("auto")";
  return {
      {"samples",
       integer(2, kMaxSamples, 2, {"auto"}),
       automatic,
       "Vertices along each side. The latest two of samples, spacing and size give the third; else 239, or "
       "the "
       "heightmap's.",
       "",
       {{"samples"}}},
      {"spacing",
       length(2, {"auto"}),
       automatic,
       "Distance between samples, in world units; else 1, or the heightmap's.",
       "",
       {{"spacing"}}},
      {"size", length(2, {"auto"}), automatic, "Extent of the ground, in world units.", "", {{"size"}}},
      {"height",
       {Kind::Range, -kLongestLength, kLongestLength, 2, {"auto"}},
       automatic,
       "The heights that source values 0 and 1 become. auto is [0, 30], or an elevation file's own.",
       "",
       {{"height"}}},
      {"exaggeration", number(1e-6, 1e6), "1", "Multiplies the final heights.", "", {{"exaggeration"}}},
      {"seed",
       {Kind::Seed},
       "0",
       "Chooses the world; every bit counts.",
       "there is no heightmap",
       {{"seed"}}},
      {.name = "noise", .needs = "there is no heightmap", .members = noiseKeys()},
      {.name = "heightmap",
       .rule = {Kind::Source},
       .help = "Replaces the noise.",
       .members = heightmapKeys()},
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
    for (const auto& [shapes, keys] : {std::pair{kPlane, &planeKeys},
                                       {kCube, cubeKeys},
                                       {kTerrain, terrainKeys},
                                       {kTerrain, paintKeys},
                                       {kTerrain, detailKeys}}) {
      for (Key& key : only(shapes, keys())) all.push_back(std::move(key));
    }
    return all;
  }();
  return table;
}

}  // namespace meshkiln
