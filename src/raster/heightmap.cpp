#include "raster/heightmap.hpp"

#include <cmath>
#include <mutex>
#include <set>
#include <utility>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "raster/fill.hpp"
#include "raster/resample.hpp"
#include "raster/survey.hpp"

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

bool fitsZeroToOne(const RasterStats& facts) {
  return facts.low >= 0 && facts.high <= 1;
}

void warnOfValues(const HeightSource& source, const RasterStats& facts, const Warn& warn) {
  const std::string& name = source.name;
  const double largestCode = source.raster.largestCode;
  if (facts.untaggedVoids > 0) {
    warn(fmt::format("{}: -32768 is taken as a void, in {}; set heightmap.nodata to -32768 to say so", name,
                     counted(facts.untaggedVoids, "sample")));
  }
  for (const float mark : {-9999.0F, -32767.0F, -99999.0F}) {
    if (facts.low != mark) continue;
    warn(fmt::format(
        "{}: its lowest height, {}, looks like a mark for voids; if so, set heightmap.nodata to it", name,
        mark));
  }
  if (source.kind == Kind::Grey && !fitsZeroToOne(facts)) {
    warn(
        fmt::format("{}: its values run from {:g} to {:g}, and gray clamps them to 0..1; set "
                    "heightmap.encoding to meters",
                    name, facts.low, facts.high));
  }
  if (largestCode > 0 && largestCode <= 255 && !isTileEncoding(source.decoding.encoding)) {
    warn(
        fmt::format("{}: with only {} levels (8 bits or fewer), slopes will show terracing; use a 16-bit "
                    "image if there is one",
                    name, largestCode + 1));
  }
}

}  // namespace

/// The crop's own rows: from the store if there is one, or else from the file.
class Heightmap::Rows : public RowStream {
 public:
  Rows(Heightmap& map, bool takesStore) : RowStream(map.columns(), map.rows()), map_(map) {
    if (!map.store_) reader_.emplace(map.source_);
    if (takesStore) taken_ = std::exchange(map.store_, std::nullopt);
  }

  void finish() override {
    std::vector<float> dropped(columns());
    while (!map_.facts_ && rowsRead() < rows()) read(dropped);
  }

 private:
  void produce(int row, std::span<float> values) override {
    if (taken_) {
      // Rows that linger are written to the disk ahead of the meshes, and then take long to free.
      taken_->dropBefore(row);
      return taken_->get(row, values);
    }
    if (!reader_) return map_.store_->get(row, values);
    reader_->read(map_.source_.storedRow(row), values);
    if (row + 1 < rows() || map_.facts_) return;
    reader_->finish();
    map_.learn(reader_->facts());
  }

  Heightmap& map_;
  std::optional<SourceReader> reader_;
  std::optional<RowStore> taken_;
};

Heightmap::Heightmap(HeightmapOptions options, Warn warn)
    : options_(std::move(options)),
      warn_(onceEach(std::move(warn))),
      source_(openHeightSource(options_, warn_)),
      mayHaveVoids_(options_.holes != Holes::Fill && source_.decoding.seeksVoids) {}

std::uint64_t Heightmap::leastMemory() const {
  return std::max<std::uint64_t>(source_.raster.readerBytes + sizeof(float) * columns(),
                                 isFilled() ? kFillBytesPerSample * source_.window.size() : 0);
}

bool Heightmap::needsSurvey() const {
  return source_.kind != Kind::Grey || mustStore() ||
         (options_.holes == Holes::Fill && source_.decoding.seeksVoids);
}

bool Heightmap::putOffSurvey(int threads) {
  // A stream has one reader, and a survey several. One can keep only a few threads at meshing.
  constexpr int kMaxThreadsFed = 4;
  const bool surveyIsQuicker =
      threads > kMaxThreadsFed && source_.raster.access != Raster::Access::Sequential;
  isSurveyPutOff_ = isElevation() && !mustStore() && options_.holes != Holes::Fill && !surveyIsQuicker;
  if (isSurveyPutOff_) verify();
  return isSurveyPutOff_;
}

void Heightmap::survey(Workers& workers) {
  verify();
  if (facts_ || !needsSurvey()) return;
  RasterStats facts = readAll(workers);
  if (source_.kind == Kind::Undecided && fitsZeroToOne(facts)) source_.kind = Kind::Grey;
  if (source_.kind == Kind::Undecided) {
    readAsElevation(source_, options_, warn_);
    if (source_.decoding.scale != 1) facts = readAll(workers);
  }
  learn(facts);
  if (isFilled()) fill();
}

std::vector<UnusedOption> Heightmap::unusedOptions() const {
  std::vector<UnusedOption> unused;
  if (options_.pixels && !source_.raster.isRaw) unused.push_back({"pixels", "the file is not RAW"});
  if (options_.type && !source_.raster.isRaw) unused.push_back({"type", "the file is not RAW"});
  if (options_.holes != Holes::Cut && !source_.decoding.seeksVoids) {
    unused.push_back({"holes", "this file has no voids unless heightmap.nodata names them"});
  }
  if (options_.unit && !source_.usesUnitOption && source_.kind != Kind::Undecided) {
    unused.push_back(
        {"unit", isElevation() ? "the file has its own height unit" : "a grey image has no unit"});
  }
  return unused;
}

std::string Heightmap::description() const {
  std::string text =
      fmt::format("{}: {} x {} samples", printable(options_.path.filename().string()), columns(), rows());
  if (source_.raster.placement) {
    const std::string x = fmt::format("{:.5g}", spacing().x);
    const std::string z = fmt::format("{:.5g}", spacing().z);
    text += x == z ? fmt::format(", {} m apart", x) : fmt::format(", {} x {} m apart", x, z);
  }
  if (!facts_) return text;
  text += isElevation() ? fmt::format(", heights {:g} to {:g} m", facts_->low, facts_->high)
                        : fmt::format(", grey {:.3g} to {:.3g}", facts_->low, facts_->high);
  if (facts_->voids == 0) return text + ", no voids";
  return fmt::format("{}, {}{}", text, counted(facts_->voids, "void"),
                     options_.holes == Holes::Fill ? " filled" : "");
}

std::unique_ptr<RowStream> Heightmap::stream(int columns, int rows, bool isLast) {
  Workers alone(1);
  if (!isSurveyPutOff_) survey(alone);
  const bool takesStore = isLast && !mustStore() && !isFilled();
  return resampled(std::make_unique<Rows>(*this, takesStore), columns, rows, source_.name);
}

void Heightmap::verify() {
  if (!verified_) source_.raster.verify();
  verified_ = true;
}

bool Heightmap::mustStore() const {
  return source_.reversesRows && source_.raster.access != Raster::Access::Direct;
}

bool Heightmap::isFilled() const {
  return options_.holes == Holes::Fill && facts_ && facts_->voids > 0;
}

RasterStats Heightmap::readAll(Workers& workers) {
  if (!store_ && (mustStore() || (source_.raster.isCostly && RowStore::isAffordable(columns(), rows())))) {
    try {
      store_ = RowStore::spooled(columns(), rows());
    } catch (const RunError&) {
      if (mustStore()) throw;  // Otherwise it only costs a second decoding.
    }
  }
  return surveySource(source_, store_ ? &*store_ : nullptr, workers);
}

void Heightmap::learn(const RasterStats& facts) {
  if (facts.voids == source_.window.size()) {
    throw InputError(
        "{}: every sample is void; check heightmap.nodata and heightmap.crop, or use another file",
        source_.name);
  }
  if (!std::isfinite(facts.high - facts.low)) {
    throw InputError("{}: its scale and offset give no finite heights; correct them", source_.name);
  }
  facts_ = facts;
  mayHaveVoids_ = options_.holes != Holes::Fill && facts.voids > 0;
  warnOfValues(source_, facts, warn_);
}

void Heightmap::fill() {
  if (leastMemory() > memoryCeiling()) {
    throw InputError(
        "{}: filling its voids takes {}, more memory than there is; crop it, or set heightmap.holes to cut",
        source_.name, byteSize(static_cast<double>(leastMemory())));
  }
  RowStore whole = RowStore::inMemory(columns(), rows());
  Rows unfilled(*this, true);
  for (std::size_t start = 0; start < whole.values().size(); start += columns()) {
    unfilled.read(whole.values().subspan(start, columns()));
  }
  fillVoids(whole.values(), columns());
  store_ = std::move(whole);
}

}  // namespace meshkiln
