#include "raster/source.hpp"

#include <algorithm>
#include <cmath>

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
        "2 "
        "inside its {} x {} samples",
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

/// Turns a placed file north-up and west to east, and measures its pixels.
void place(HeightSource& source, const HeightmapOptions& options, const Warn& warn) {
  Raster& raster = source.raster;
  Region& window = source.window;
  if (raster.placement) {
    raster.placement =
        settleGeoTransform(*raster.placement, {0, 0, raster.columns, raster.rows}, source.name, warn);
    const gdal::GeoTransform& grid = *raster.placement;
    source.reversesColumns = grid.xPerColumn < 0;
    // By the grid's handedness, so that a rotated one is never mirrored.
    const bool isMirrored = grid.xPerColumn * grid.yPerRow - grid.xPerRow * grid.yPerColumn > 0;
    source.reversesRows = isMirrored != source.reversesColumns;
    if (source.reversesColumns) window.column = raster.columns - window.column - window.columns;
    if (source.reversesRows) window.row = raster.rows - window.row - window.rows;
    source.spacing = groundSpacing(grid, window, source.name);
  } else if (raster.hasCoordinateSystem) {
    warn(fmt::format("{}: it does not say how large its cells are, so they are taken as 1; set spacing",
                     source.name));
  }
  source.reversesRows = source.reversesRows != options.flip;
}

Kind kindOf(const HeightSource& source, HeightEncoding encoding, const Warn& warn) {
  const Raster& raster = source.raster;
  if (isTileEncoding(encoding) && (raster.channels != 3 || raster.largestCode != 255)) {
    throw InputError("{}: {} needs a colour image of 8 bits a channel; set heightmap.encoding to auto",
                     source.name, kHeightEncodingNames[static_cast<std::size_t>(encoding)]);
  }
  if (encoding != HeightEncoding::Auto)
    return encoding == HeightEncoding::Gray ? Kind::Grey : Kind::Elevation;
  if (raster.placement || raster.hasCoordinateSystem || raster.scale != 1 || raster.offset != 0) {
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
  if (metres && raster.heightUnitNaming == gdal::Naming::Direct) return *metres;
  source.usesUnitOption = true;
  if (options.unit) return *options.unit == HeightUnit::Feet ? 0.3048 : 1;
  if (metres && (raster.heightUnitNaming == gdal::Naming::Indirect || *metres == 1)) return *metres;
  if (metres) {
    warn(
        fmt::format("{}: it converts heights in \"{}\", or mixes them with others, and is taken as metres; "
                    "set heightmap.unit to m or ft",
                    source.name, printable(raster.heightUnit)));
  } else if (!raster.heightUnit.empty()) {
    warn(fmt::format(
        "{}: its height unit \"{}\" is unknown and taken as metres; set heightmap.unit to m or ft",
        source.name, printable(raster.heightUnit)));
  } else if (raster.placement && raster.placement->coordinates == gdal::Coordinates::Lengths &&
             std::abs(raster.placement->unit - 0.3048) < 1e-4) {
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
  place(source, options, warn);
  source.kind = kindOf(source, options.encoding, warn);

  const Raster& raster = source.raster;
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
  decodeRow(source_.decoding, values, facts_);
  if (source_.reversesColumns) std::ranges::reverse(values);
}

}  // namespace meshkiln
