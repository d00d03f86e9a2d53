#include "raster/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "raster/length_units.hpp"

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

/// Turns a georeferenced file north-up and west to east, and measures its pixels on the ground.
void orient(HeightSource& source, const Warn& warn) {
  Raster& raster = source.raster;
  Region& window = source.window;
  const GeoTransform& grid = *raster.transform;
  constexpr double kRoundingSlope = 1e-6;
  if (std::abs(grid.yPerColumn) > kRoundingSlope * std::abs(grid.xPerColumn) ||
      std::abs(grid.xPerRow) > kRoundingSlope * std::abs(grid.yPerRow)) {
    warn(
        fmt::format("{}: its grid is rotated, so the mesh's top row is not north; gdalwarp makes it north-up",
                    source.name));
  }
  if (raster.coordinateUnit.kind == CoordinateUnit::Kind::Unknown &&
      looksLikeDegrees(grid, raster.columns, raster.rows)) {
    warn(
        fmt::format("{}: it has no coordinate system, and its cells of {:g} are taken as degrees; if they "
                    "are not, set spacing",
                    source.name, std::abs(grid.xPerColumn)));
    raster.coordinateUnit = {CoordinateUnit::Kind::Angle, std::numbers::pi / 180};
  }
  source.reversesColumns = grid.xPerColumn < 0;
  // By the grid's handedness, so that a rotated one is never mirrored.
  const bool isMirrored = grid.xPerColumn * grid.yPerRow - grid.xPerRow * grid.yPerColumn > 0;
  source.reversesRows = isMirrored != source.reversesColumns;
  if (source.reversesColumns) window.column = raster.columns - window.column - window.columns;
  if (source.reversesRows) window.row = raster.rows - window.row - window.rows;
  source.spacing = groundSpacing(grid, raster.coordinateUnit, window, source.name);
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

Kind kindOf(const HeightSource& source, HeightEncoding encoding, const Warn& warn) {
  const Raster& raster = source.raster;
  if (isTileEncoding(encoding) && (raster.channels != 3 || raster.largestCode != 255)) {
    throw InputError("{}: {} needs a colour image of 8 bits a channel; set heightmap.encoding to auto",
                     source.name, kHeightEncodingNames[static_cast<std::size_t>(encoding)]);
  }
  if (encoding != HeightEncoding::Auto)
    return encoding == HeightEncoding::Gray ? Kind::Grey : Kind::Elevation;
  if (raster.transform || !raster.crs.empty() || raster.scale != 1 || raster.offset != 0) {
    return Kind::Elevation;
  }
  if (raster.isSigned) {
    warn(
        fmt::format("{}: its samples are signed, so they are taken as heights; set heightmap.encoding to "
                    "meters or gray to choose",
                    source.name));
    return Kind::Elevation;
  }
  return raster.largestCode == 0 ? Kind::Undecided : Kind::Grey;
}

double metresPerHeightUnit(HeightSource& source, const HeightmapOptions& options, const Warn& warn) {
  const Raster& raster = source.raster;
  const std::optional<double> metres = metresIn(raster.heightUnit);
  if (metres && raster.heightUnitSource == gdal::UnitSource::Band) return *metres;
  source.usesUnitOption = true;
  if (options.unit) return *options.unit == HeightUnit::Feet ? 0.3048 : 1;
  if (metres && (raster.heightUnitSource == gdal::UnitSource::Metadata || *metres == 1)) return *metres;
  if (metres) {
    warn(
        fmt::format("{}: it converts heights in \"{}\", or mixes them with others, and is taken as metres; "
                    "set heightmap.unit to m or ft",
                    source.name, printable(raster.heightUnit)));
  } else if (!raster.heightUnit.empty()) {
    warn(fmt::format(
        "{}: its height unit \"{}\" is unknown and taken as metres; set heightmap.unit to m or ft",
        source.name, printable(raster.heightUnit)));
  } else if (raster.coordinateUnit.kind == CoordinateUnit::Kind::Length &&
             std::abs(raster.coordinateUnit.size - 0.3048) < 1e-4) {
    warn(
        fmt::format("{}: its ground is in feet, but its heights name no unit and are taken as metres; set "
                    "heightmap.unit to m or ft",
                    source.name));
  }
  return 1;
}

}  // namespace

HeightSource openHeightSource(const HeightmapOptions& options, const Warn& warn) {
  HeightSource source;
  source.name = options.path.string();
  source.raster = openRaster(options, warn);
  source.window = checkedCrop(options, source.raster, source.name);
  const Raster& raster = source.raster;
  if (raster.transform) {
    orient(source, warn);
  } else if (!raster.crs.empty()) {
    warn(fmt::format("{}: it does not say how large its cells are, so they are taken as 1; set spacing",
                     source.name));
  }
  source.reversesRows = source.reversesRows != options.flip;
  if (raster.transform) source.transform = transformOfResult(source);
  source.crs = raster.crs;
  source.kind = kindOf(source, options.encoding, warn);

  Decoding& decoding = source.decoding;
  decoding.name = source.name;
  decoding.encoding = options.encoding;
  decoding.seeksVoids = raster.mayHaveVoids || raster.isSigned || options.nodata ||
                        options.encoding == HeightEncoding::Terrarium;
  if (options.nodata && std::abs(*options.nodata) <= std::numeric_limits<float>::max()) {
    decoding.nodata = static_cast<float>(*options.nodata);
  }
  if (source.kind == Kind::Grey && raster.largestCode > 0)
    decoding.divisor = static_cast<float>(raster.largestCode);
  if (source.kind == Kind::Elevation) readAsElevation(source, options, warn);
  return source;
}

void readAsElevation(HeightSource& source, const HeightmapOptions& options, const Warn& warn) {
  source.kind = Kind::Elevation;
  if (isTileEncoding(options.encoding)) return;
  const double metres = metresPerHeightUnit(source, options, warn);
  source.decoding.scale = source.raster.scale * metres;
  source.decoding.offset = source.raster.offset * metres;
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
