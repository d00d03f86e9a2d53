#pragma once

// What meshkiln and its OpenEXR module agree on. Only plain data crosses, and no exception does.

namespace meshkiln::exr {

/// Rises with every change to the types that cross.
inline constexpr int kInterfaceVersion = 1;

/// The module's one symbol, a `const Interface`.
inline constexpr const char* kInterfaceSymbol = "meshkilnExrInterface";

extern "C" {

struct Description {
  int columns, rows;  // Of the data window.
  int channels;       // 1, or 3 for colours; without alpha.
  bool hasAlpha;
  bool isInteger;  // Of 32 bits, unsigned.
  bool isCompressed;
  int blockRows;  // Rows that are decoded together.

  bool operator==(const Description&) const = default;
};

struct Image;

/// A call returns null, or why it failed. That text lasts until the thread's next call, and names no file.
struct Interface {
  int version;
  const char* (*open)(const char* path, Image** image, Description* description);
  /// Whole rows, counted from the top of the data window. A pixel's channels are together, and alpha is last.
  const char* (*read)(Image* image, int row, int rows, float* values);
  /// Reads the smallest of the reduced copies, if there are any: the file ends with it.
  const char* (*readLastLevel)(Image* image);
  void (*close)(Image* image);
};
}

}  // namespace meshkiln::exr
