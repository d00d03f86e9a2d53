#include "raster/heightmap.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>
#include <utility>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "raster/fill.hpp"
#include "raster/survey.hpp"
#include "terrain/cached.hpp"
#include "terrain/resampled.hpp"

namespace meshkiln {
namespace {

using Kind = HeightSource::Kind;

/// A file is opened several times, by several threads, and complains of the same things each time.
Warn onceEach(Warn warn) {
  struct Heard {
    std::mutex mutex;
    std::set<std::string> messages;
  };
  return [warn = std::move(warn), heard = std::make_shared<Heard>()](const std::string& message) {
    const std::lock_guard lock(heard->mutex);
    if (heard->messages.insert(message).second) warn(message);
  };
}

bool fitsZeroToOne(const RasterStats& stats) {
  return stats.low >= 0 && stats.high <= 1;
}

void warnOfValues(const HeightSource& source, const RasterStats& stats, const Warn& warn) {
  const std::string& name = source.name;
  const double largestCode = source.raster.largestCode;
  if (stats.untaggedVoids > 0) {
    warn(fmt::format("{}: -32768 is taken as a void, in {}; set heightmap.nodata to -32768 to say so", name,
                     counted(stats.untaggedVoids, "sample")));
  }
  for (const float mark : {-9999.0F, -32767.0F, -99999.0F}) {
    if (stats.low != mark) continue;
    warn(fmt::format(
        "{}: its lowest height, {}, looks like a mark for voids; if so, set heightmap.nodata to it", name,
        mark));
  }
  if (source.kind == Kind::Grey && !fitsZeroToOne(stats)) {
    warn(
        fmt::format("{}: its values run from {:g} to {:g}, and gray clamps them to 0..1; set "
                    "heightmap.encoding to meters",
                    name, stats.low, stats.high));
  }
  if (largestCode > 0 && largestCode <= 255 && !isTileEncoding(source.decoding.encoding)) {
    warn(
        fmt::format("{}: with only {} levels (8 bits or fewer), slopes will show terracing; use a 16-bit "
                    "image if there is one",
                    name, largestCode + 1));
  }
}

/// Null where it is better, or only possible, to decode the file again.
std::shared_ptr<SampleStore> storeFor(const HeightSource& source, const Region& whole) {
  const Raster::Access access = source.raster.access;
  if (source.reversesRows && access != Raster::Access::Direct) return std::make_shared<SampleStore>(whole);
  // The temporary folder may be memory. But a file that cannot skip rows is worth a copy of any size.
  const std::uint64_t limit = access == Raster::Access::Sequential ? UINT64_MAX : std::uint64_t{1} << 30;
  if (!source.raster.isCostly || !SampleStore::isAffordable(whole, limit)) return nullptr;
  try {
    return std::make_shared<SampleStore>(whole);
  } catch (const RunError&) {
    return nullptr;
  }
}

/// Decodes rows as they are asked for. Most readers cannot go back, so that takes a new one.
HeightField decodedOnDemand(const std::shared_ptr<const HeightSource>& source, const Region& whole) {
  struct Position {
    std::shared_ptr<const HeightSource> source;
    std::optional<SourceReader> reader{};
    int nextRow = 0;
  };
  const auto at = std::make_shared<Position>(Position{source});
  return cached({whole, [at](const Region& rows, HeightWindow& window) {
                   const HeightSource& file = *at->source;
                   const bool goesBack =
                       rows.row < at->nextRow && file.raster.access != Raster::Access::Direct;
                   if (!at->reader || goesBack) at->reader.emplace(file);
                   at->nextRow = rows.row + rows.rows;
                   decodeRows(file, *at->reader, rows, window);
                 }});
}

bool hasGround(const HeightField& field) {
  HeightWindow row;
  for (int index = 0; index < field.whole().rows; ++index) {
    field.read({0, index, field.whole().columns, 1}, row);
    if (std::ranges::any_of(row.values, [](float value) { return !std::isnan(value); })) return true;
  }
  return false;
}

}  // namespace

Heightmap::Heightmap(HeightmapOptions options, Warn warn)
    : options_(std::move(options)),
      warn_(onceEach(std::move(warn))),
      source_(std::make_shared<HeightSource>(openHeightSource(options_, warn_))) {}

std::uint64_t Heightmap::leastMemory() const {
  return std::max<std::uint64_t>(source_->raster.readerBytes + sizeof(float) * columns(),
                                 isFilled() ? kFillBytesPerSample * whole().size() : 0);
}

void Heightmap::survey(Workers& workers) {
  HeightSource& source = *source_;
  source.raster.verify();
  std::shared_ptr<SampleStore> store = storeFor(source, whole());
  RasterStats stats = surveySource(source, store.get(), workers);
  if (source.kind == Kind::Undecided && fitsZeroToOne(stats)) source.kind = Kind::Grey;
  if (source.kind == Kind::Undecided) {
    readAsElevation(source, options_, warn_);
    if (source.decoding.scale != 1) stats = surveySource(source, store.get(), workers);
  }
  if (stats.voids == whole().size()) {
    throw InputError(
        "{}: every sample is void; check heightmap.nodata and heightmap.crop, or use another file",
        source.name);
  }
  if (!std::isfinite(stats.high - stats.low))
    throw InputError("{}: its scale and offset give no finite heights; correct them", source.name);
  warnOfValues(source, stats, warn_);
  stats_ = stats;

  decodesOnDemand_ = store == nullptr;
  samples_ = decodesOnDemand_ ? decodedOnDemand(source_, whole())
                              : HeightField(whole(), [store](const Region& region, HeightWindow& window) {
                                  store->read(region, window);
                                });
  if (isFilled()) fill();
}

void Heightmap::fill() {
  if (leastMemory() > memoryCeiling()) {
    throw InputError(
        "{}: filling its voids takes {}, more memory than there is; crop it, or set heightmap.holes to cut",
        source_->name, byteSize(static_cast<double>(leastMemory())));
  }
  // In strips, or a cache would hold a second copy.
  constexpr int kStripRows = 32;
  const auto filled = std::make_shared<HeightWindow>();
  filled->moveTo(whole(), whole());
  for (int row = 0; row < rows(); row += kStripRows)
    samples_.fill(overlap(whole(), {0, row, columns(), kStripRows}), *filled);
  samples_ = {whole(),
              [filled](const Region& region, HeightWindow& window) { copySamples(*filled, region, window); }};
  decodesOnDemand_ = false;
  fillVoids(filled->values, columns());
}

HeightField Heightmap::field(int columns, int rows) const {
  HeightField field = resampled(samples_, columns, rows);
  if (field.whole() == whole()) return field;
  // Each chunk of a row would otherwise have the same source rows decoded again.
  if (decodesOnDemand_) field = cached(field);
  if (mayHaveVoids() && !hasGround(field)) {
    throw InputError(
        "{}: at {} x {} samples only voids are left; use more samples, or set heightmap.holes to fill",
        source_->name, columns, rows);
  }
  return field;
}

std::vector<UnusedOption> Heightmap::unusedOptions() const {
  std::vector<UnusedOption> unused;
  if (options_.pixels && !source_->raster.isRaw) unused.push_back({"pixels", "the file is not RAW"});
  if (options_.type && !source_->raster.isRaw) unused.push_back({"type", "the file is not RAW"});
  if (options_.holes != Holes::Cut && !source_->decoding.seeksVoids) {
    unused.push_back({"holes", "this file has no voids unless heightmap.nodata names them"});
  }
  if (options_.unit && !source_->usesUnitOption) {
    unused.push_back(
        {"unit", isElevation() ? "the file has its own height unit" : "a grey image has no unit"});
  }
  return unused;
}

std::string Heightmap::description() const {
  std::string text =
      fmt::format("{}: {} x {} samples", printable(options_.path.filename().string()), columns(), rows());
  if (source_->raster.transform) {
    const std::string x = fmt::format("{:.5g}", spacing().x);
    const std::string z = fmt::format("{:.5g}", spacing().z);
    text += x == z ? fmt::format(", {} m apart", x) : fmt::format(", {} x {} m apart", x, z);
  }
  text += isElevation() ? fmt::format(", heights {:g} to {:g} m", stats_->low, stats_->high)
                        : fmt::format(", grey {:.3g} to {:.3g}", stats_->low, stats_->high);
  if (stats_->voids == 0) return text + ", no voids";
  return fmt::format("{}, {}{}", text, counted(stats_->voids, "void"),
                     options_.holes == Holes::Fill ? " filled" : "");
}

}  // namespace meshkiln
