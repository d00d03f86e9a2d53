#pragma once

// What meshkiln and its GDAL module agree on. Only C types cross, and no exception does.

#include <cstdint>

namespace meshkiln::gdal {

/// Rises with every change to this file.
inline constexpr int kInterfaceVersion = 2;

/// The module's one symbol, a `const Interface`.
inline constexpr const char* kInterfaceSymbol = "meshkilnGdalInterface";

/// A value of this size is a void. The largest floats are common marks for one, and their tags are often
/// rounded so that they do not match.
inline constexpr float kBeyondAnyHeight = 1e30F;

extern "C" {

enum class News : std::uint8_t { Warning, Failure, File };

/// Hears from the module during a call, on the caller's thread. Texts do not name the file.
struct Listener {
  void* context;
  void (*hear)(void* context, News news, const char* text);
};

enum class Coordinates : std::uint8_t { Unknown, Lengths, Angles, WebMercator };

/// Where the pixels lie: x = x0 + column * xPerColumn + row * xPerRow, and likewise y, which runs north.
struct GeoTransform {
  double x0, xPerColumn, xPerRow;
  double y0, yPerColumn, yPerRow;
  Coordinates coordinates;
  double unit;  // Metres or radians in one unit of x and y.
  double equatorRadius;
  double flattening;
};

enum class Naming : std::uint8_t {
  Direct,    // By the band.
  Indirect,  // By the coordinate system, a side file or a mosaic's members.
  Doubtful,  // Likewise, but the members differ, or their numbers are changed on the way.
};

struct Description {
  int columns, rows;
  int channels;        // 1, or 3 for colours.
  double largestCode;  // 0 for floats.
  bool isSigned;
  bool mayHaveVoids;
  double scale, offset;
  const char* heightUnit;  // As the file spells it; may be empty. Valid until `close`.
  Naming heightUnitNaming;
  bool hasCoordinateSystem;
  bool isPlaced;
  GeoTransform placement;
  int blockRows;              // Rows that are decoded together.
  bool hasIndependentBlocks;  // Several handles can read different rows at once, at no extra cost.
  bool isUncompressed;
  std::uint64_t blockBytes;  // One block, decoded.
};

struct Window {
  int column, row, columns, rows;
};

struct Dataset;

/// A call that fails tells the listener why, and returns null or false.
struct Interface {
  int version;
  /// `path` is absolute. The listener must last until `close`.
  Dataset* (*open)(const char* path, const Listener* listener);
  /// Reads headers only: describes the raster, checks its files' lengths and reports each as `News::File`.
  bool (*describe)(Dataset* dataset, Description* description);
  /// Looks through text grids and archives for the damage that GDAL would pass over.
  bool (*verify)(Dataset* dataset);
  /// Stored values row by row, a pixel's channels together. The file's own voids come as NaN.
  /// Each window must lie below the one before.
  bool (*read)(Dataset* dataset, Window window, float* values);
  void (*close)(Dataset* dataset);
};
}

}  // namespace meshkiln::gdal
