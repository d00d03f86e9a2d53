#include "raster/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "raster/gdal_raster.hpp"
#include "raster/length_units.hpp"
#include "raster/side_files.hpp"

namespace meshkiln {
namespace {

using Kind = HeightSource::Kind;

Region checkedCrop(const HeightmapOptions& options, const Raster& raster, const std::string& name) {
  if (raster.columns < 2 || raster.rows < 2) {
    throw InputError("{}: {} x {} samples make no surface; use a heightmap of at least 2 x 2", name,
                     raster.columns, raster.rows);
  }
  const Region crop = options.crop.value_or(Region{0, 0, raster.columns, raster.rows});
  if (crop.column < 0 || crop.row < 0 || crop.columns < 2 || crop.rows < 2 ||
      crop.columns > raster.columns - crop.column || crop.rows > raster.rows - crop.row) {
    throw InputError(
        "{}: heightmap.crop [{}, {}, {}, {}] does not fit; give [column, row, width, height] of at least 2 x "
        "2 inside its {} x {} samples",
        name, crop.column, crop.row, crop.columns, crop.rows, raster.columns, raster.rows);
  }
  if (std::max(crop.columns, crop.rows) > kMaxHeightmapSamples) {
    throw InputError("{}: {} x {} samples are over the limit of {} a side; take a part with heightmap.crop",
                     name, crop.columns, crop.rows, withCommas(kMaxHeightmapSamples));
  }
  if (raster.readerBytes > memoryCeiling()) {
    throw InputError("{}: decoding it takes {}, more memory than there is; save it tiled, or not interlaced",
                     name, byteSize(static_cast<double>(raster.readerBytes)));
  }
  return crop;
}

void overrideCoordinateSystem(HeightSource& source, const std::string& crs) {
  Raster& raster = source.raster;
  if (lowerCase(crs) == "none") {
    raster.crs.clear();
    raster.coordinateUnit = {CoordinateUnit::Kind::Length};
  } else {
    setCoordinateSystem(raster, crs, source.name + ": heightmap.crs");
  }
}

bool isInFeet(const CoordinateUnit& unit) {
  return unit.kind == CoordinateUnit::Kind::Length && std::abs(unit.size - 0.3048) < 1e-4;
}

/// Finds the size of a pixel on the ground, at the centre of the crop.
void measureCells(HeightSource& source) {
  using Unit = CoordinateUnit::Kind;
  const Raster& raster = source.raster;
  const GeoTransform& grid = *raster.transform;
  const CoordinateUnit& unit = raster.coordinateUnit;
  MapScale scale;
  if (unit.kind == Unit::Length && !raster.crs.empty())
    scale = mapScaleAt(raster.crs, centreOf(grid, source.window), source.name);
  source.spacing = groundSpacing(grid, unit, scale, source.window, source.name);
  source.mayBeDegrees = unit.kind == Unit::Unknown && mayBeDegrees(grid, raster.columns, raster.rows);

  std::vector<std::string>& notes = source.notes;
  if (unit.kind == Unit::Angle) notes.emplace_back("coordinates in degrees");
  if (unit.kind == Unit::WebMercator) notes.emplace_back("corrected for the scale of Web Mercator");
  if (unit.kind == Unit::Length && unit.size != 1)
    notes.push_back(isInFeet(unit) ? "coordinates in feet"
                                   : fmt::format("coordinates in units of {:g} m", unit.size));
  if (scale != MapScale())
    notes.push_back(fmt::format("corrected for a projection scale of {:.4g} x {:.4g}", scale.x, scale.y));
}

/// Turns a georeferenced file north-up and west to east.
void orient(HeightSource& source) {
  const Raster& raster = source.raster;
  Region& window = source.window;
  const GeoTransform& grid = *raster.transform;
  constexpr double kRoundingSlope = 1e-6;
  if (std::abs(grid.yPerColumn) > kRoundingSlope * std::abs(grid.xPerColumn) ||
      std::abs(grid.xPerRow) > kRoundingSlope * std::abs(grid.yPerRow)) {
    source.notes.emplace_back("a rotated grid whose top is not north");
  }
  source.reversesColumns = grid.xPerColumn < 0;
  // By the grid's handedness, so that a rotated one is never mirrored.
  const bool isMirrored = grid.xPerColumn * grid.yPerRow - grid.xPerRow * grid.yPerColumn > 0;
  source.reversesRows = isMirrored != source.reversesColumns;
  if (source.reversesColumns) window.column = raster.columns - window.column - window.columns;
  if (source.reversesRows) window.row = raster.rows - window.row - window.rows;
}

/// The file's transform, moved to the corner of the window at which the result starts.
GeoTransform transformOfResult(const HeightSource& source) {
  const GeoTransform& file = *source.raster.transform;
  const Region& window = source.window;
  const double column = window.column + (source.reversesColumns ? window.columns : 0);
  const double row = window.row + (source.reversesRows ? window.rows : 0);
  const double across = source.reversesColumns ? -1 : 1;
  const double down = source.reversesRows ? -1 : 1;
  return {
      file.x0 + column * file.xPerColumn + row * file.xPerRow, across * file.xPerColumn, down * file.xPerRow,
      file.y0 + column * file.yPerColumn + row * file.yPerRow, across * file.yPerColumn, down * file.yPerRow};
}

/// Whether anything in the file shows that it is no mere picture.
bool saysHeights(const Raster& raster) {
  return raster.transform || !raster.crs.empty() || raster.scale != 1 || raster.offset != 0 ||
         raster.isSigned || raster.isDepth;
}

Kind kindOf(const HeightSource& source, HeightEncoding encoding) {
  const Raster& raster = source.raster;
  if (isTileEncoding(encoding) && (raster.channels != 3 || raster.largestCode != 255)) {
    throw InputError("{}: {} needs a colour image of 8 bits a channel; set heightmap.encoding to auto",
                     source.name, kHeightEncodingNames[static_cast<std::size_t>(encoding)]);
  }
  if (isTileEncoding(encoding) && raster.isLossy) {
    throw InputError(
        "{}: its compression is lossy, which destroys {} heights; get the tile as a PNG or a lossless WebP",
        source.name, kHeightEncodingNames[static_cast<std::size_t>(encoding)]);
  }
  if (encoding != HeightEncoding::Auto)
    return encoding == HeightEncoding::Gray ? Kind::Grey : Kind::Elevation;
  if (saysHeights(raster)) return Kind::Elevation;
  return raster.largestCode == 0 ? Kind::Undecided : Kind::Grey;
}

/// As the file or else the options spell it.
std::string_view heightUnitOf(HeightSource& source, const HeightmapOptions& options) {
  const Raster& raster = source.raster;
  const std::optional<double> metres = metresIn(raster.heightUnit);
  if (metres && raster.heightUnitSource == gdal::UnitSource::Band) return raster.heightUnit;
  source.usesUnitOption = true;
  if (options.unit) return kHeightUnitNames[static_cast<std::size_t>(*options.unit)];
  if (metres && (raster.heightUnitSource == gdal::UnitSource::Metadata || *metres == 1))
    return raster.heightUnit;
  if (raster.heightUnit.empty() && !isInFeet(raster.coordinateUnit)) return "m";
  const std::string unit = printable(raster.heightUnit);
  std::string cause = "its ground is in feet, and its heights name no unit";
  if (!unit.empty()) cause = fmt::format("its height unit \"{}\" is unknown", unit);
  if (metres)
    cause = fmt::format("it names \"{}\" for its heights, but mixes that with another unit or converts them",
                        unit);
  throw InputError("{}: {}; set heightmap.unit to m or ft", source.name, cause);
}

}  // namespace

HeightSource openHeightSource(const HeightmapOptions& options, const Warn& warn) {
  HeightSource source;
  source.name = options.path.string();
  source.raster = openRaster(options, warn);
  source.window = checkedCrop(options, source.raster, source.name);
  readSideFiles(source.raster, options);
  const Raster& raster = source.raster;
  source.notes = raster.notes;
  if (raster.transform) {
    if (options.crs) overrideCoordinateSystem(source, *options.crs);
    orient(source);
    measureCells(source);
  }
  source.reversesRows = source.reversesRows != options.flip;
  if (raster.transform) source.transform = transformOfResult(source);
  source.crs = raster.crs;
  source.kind = kindOf(source, options.encoding);

  Decoding& decoding = source.decoding;
  decoding.name = source.name;
  decoding.encoding = options.encoding;
  decoding.seeksVoids = raster.mayHaveVoids || raster.isSigned || options.nodata ||
                        options.encoding == HeightEncoding::Terrarium;
  if (options.nodata && std::abs(*options.nodata) <= std::numeric_limits<float>::max()) {
    decoding.nodata = static_cast<float>(*options.nodata);
  }
  if (source.kind == Kind::Grey) readAsGrey(source);
  if (source.kind == Kind::Elevation) readAsElevation(source, options);
  return source;
}

void readAsElevation(HeightSource& source, const HeightmapOptions& options) {
  source.kind = Kind::Elevation;
  if (isTileEncoding(options.encoding)) return;
  const Raster& raster = source.raster;
  const std::string_view unit = heightUnitOf(source, options);
  const double metres = metresIn(unit).value();
  if (metres != 1) source.notes.push_back(fmt::format("heights converted from {}", printable(unit)));
  if (raster.isDepth) source.notes.emplace_back("depths negated");
  const double factor = raster.isDepth ? -metres : metres;
  // In a picture white is high. In an elevation file, which end is white says only how to show it.
  const bool inverts = raster.whiteIsZero && raster.largestCode > 0 && !saysHeights(raster);
  source.decoding.scale = (inverts ? -1 : raster.scale) * factor;
  source.decoding.offset = (inverts ? raster.largestCode : raster.offset) * factor + 0.0;  // Never -0.
}

void readAsGrey(HeightSource& source) {
  source.kind = Kind::Grey;
  const double white = std::max(source.raster.largestCode, 1.0);
  source.decoding.divisor = static_cast<float>(white);
  if (!source.raster.whiteIsZero) return;
  source.decoding.scale = -1;
  source.decoding.offset = white;
  source.notes.emplace_back("white stored as zero");
}

void readAsDegrees(HeightSource& source) {
  Raster& raster = source.raster;
  raster.coordinateUnit = {CoordinateUnit::Kind::Angle, std::numbers::pi / 180};
  source.spacing = groundSpacing(*raster.transform, raster.coordinateUnit, {}, source.window, source.name);
}

SourceReader::SourceReader(const HeightSource& source)
    : source_(source),
      reader_(source.raster.openReader(source.window)),
      colours_(source.raster.channels == 1 ? 0 : 3 * source.window.columns) {}

void SourceReader::read(int storedRow, std::span<float> values) {
  if (colours_.empty()) {
    reader_->read(storedRow, values);
  } else {
    reader_->read(storedRow, colours_);
    mergeChannels(source_.decoding, colours_, values);
  }
  decodeRow(source_.decoding, values, stats_);
  if (source_.reversesColumns) std::ranges::reverse(values);
}

}  // namespace meshkiln
