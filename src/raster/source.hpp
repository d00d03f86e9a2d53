#pragma once

#include "raster/decoding.hpp"
#include "raster/ground_spacing.hpp"
#include "raster/raster.hpp"

namespace meshkiln {

/// A raster with the options applied: the part to read, its orientation, and how its codes become values.
struct HeightSource {
  enum class Kind : std::uint8_t { Grey, Elevation, Undecided };  // A float image's values decide.

  std::string name;
  Raster raster;
  Region window;  // The crop, in the file's own columns and rows.
  bool reversesRows = false;
  bool reversesColumns = false;
  /// Where the result's pixels lie: of the crop, with rows and columns in the order in which they are given.
  std::optional<GeoTransform> transform;
  std::string crs;  // The coordinate system of `transform` as WKT; empty if the file names none.
  GroundSpacing spacing;
  bool mayBeDegrees =
      false;  // Only the heights can tell. Until they do, `spacing` takes the cells as metres.
  Kind kind = Kind::Grey;
  Decoding decoding;
  bool usesUnitOption = false;
  std::vector<std::string> notes;  // What was understood, for the summary.

  /// The row of the file for a row of the result.
  int storedRow(int row) const { return window.row + (reversesRows ? window.rows - 1 - row : row); }
  int resultRow(int stored) const { return storedRow(stored - window.row) - window.row; }
};

/// Reads headers only. Throws an InputError if the file or the options cannot make a terrain.
HeightSource openHeightSource(const HeightmapOptions& options, const Warn& warn);

/// Has the source's values read as heights, in the unit that the file or else the options name.
void readAsElevation(HeightSource& source, const HeightmapOptions& options);

/// Has the source's values read as shares of white.
void readAsGrey(HeightSource& source);

/// Has the source's coordinates read as longitude and latitude.
void readAsDegrees(HeightSource& source);

/// Decodes a source's rows, cropped and west to east.
class SourceReader {
 public:
  /// The source must outlive the reader.
  explicit SourceReader(const HeightSource& source);

  void read(int storedRow, std::span<float> values);
  void finish() { reader_->finish(); }
  const RasterStats& stats() const { return stats_; }

 private:
  const HeightSource& source_;
  std::unique_ptr<RasterReader> reader_;
  std::vector<float> colours_;
  RasterStats stats_;
};

}  // namespace meshkiln
