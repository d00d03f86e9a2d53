#pragma once

#include "raster/decoding.hpp"
#include "raster/ground.hpp"
#include "raster/raster.hpp"

namespace meshkiln {

/// A file and the options, understood together.
struct HeightSource {
  enum class Kind : std::uint8_t { Grey, Elevation, Undecided };  // A float image's values decide.

  std::string name;
  Raster raster;
  Region window;  // The crop, in the file's own columns and rows.
  bool reversesRows = false;
  bool reversesColumns = false;
  GroundSpacing spacing;
  Kind kind = Kind::Grey;
  Decoding decoding;
  bool usesUnitOption = false;

  /// The row of the file for a row of the result.
  int storedRow(int row) const { return window.row + (reversesRows ? window.rows - 1 - row : row); }
  int resultRow(int stored) const { return storedRow(stored - window.row) - window.row; }
};

/// Reads headers only. Throws an InputError if the file or the options cannot make a terrain.
HeightSource openHeightSource(const HeightmapOptions& options, const Warn& warn);

/// Has the source's values read as heights, in the unit that the file or else the options name.
void readAsElevation(HeightSource& source, const HeightmapOptions& options, const Warn& warn);

/// Decodes a source's rows, cropped and west to east.
class SourceReader {
 public:
  /// The source must outlive the reader.
  explicit SourceReader(const HeightSource& source);

  void read(int storedRow, std::span<float> values);
  void finish() { reader_->finish(); }
  const RasterStats& facts() const { return facts_; }

 private:
  const HeightSource& source_;
  std::unique_ptr<RasterReader> reader_;
  std::vector<float> colours_;
  RasterStats facts_;
};

}  // namespace meshkiln
