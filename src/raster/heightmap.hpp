#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/workers.hpp"
#include "raster/options.hpp"
#include "raster/row_store.hpp"
#include "raster/row_stream.hpp"
#include "raster/source.hpp"

namespace meshkiln {

struct UnusedOption {
  std::string_view key;     // Below `heightmap`, as a preset spells it.
  std::string_view reason;  // Follows "has no effect: ".
};

/// An image or an elevation file as a source of heights. Open it, `survey` it, then `stream` it.
/// Faults of the file are InputErrors that name it.
class Heightmap {
 public:
  /// Reads headers only. `warn` is kept, and hears each message once, from any thread but one at a time.
  Heightmap(HeightmapOptions options, Warn warn);
  Heightmap(const Heightmap&) = delete;
  Heightmap& operator=(const Heightmap&) = delete;

  /// Samples after the crop.
  int columns() const { return source_.window.columns; }
  int rows() const { return source_.window.rows; }
  /// 1 for an image.
  GroundSpacing spacing() const { return source_.spacing; }
  const std::filesystem::path& path() const { return options_.path; }
  /// All that is read: the file itself, unless it is a folder, then side files and a mosaic's members.
  const std::vector<std::filesystem::path>& files() const { return source_.raster.files; }
  /// A lower bound in bytes, without the rows that the caller holds.
  std::uint64_t leastMemory() const;

  /// False for a grey integer image that is neither filled nor read against its order.
  bool needsSurvey() const;
  /// Goes through the samples if it `needsSurvey`, and only the first time. What follows is final after it.
  void survey(Workers& workers);
  /// Instead of `survey`: leaves the facts to be learnt by the first stream, or by a later `survey`. False if
  /// the rows depend on them, or if a survey is the quicker way on so many threads.
  bool putOffSurvey(int threads);

  /// Whether rows are in metres; if not, they are in 0..1.
  bool isElevation() const { return source_.kind == HeightSource::Kind::Elevation; }
  /// Whether a row may hold NaN. Any thread may ask, even as a stream ends and finds that none did.
  bool mayHaveVoids() const { return mayHaveVoids_; }
  /// The options that were given and have no effect on this file.
  std::vector<UnusedOption> unusedOptions() const;

  /// Of the crop, before filling and resampling. Known after a survey, or when a stream has ended.
  const std::optional<RasterStats>& facts() const { return facts_; }
  /// "alps.tif: 1013 x 799 samples, 30 m apart, heights 553 to 3421 m, 26,820 voids", as far as it is known.
  std::string description() const;

  /// Rows of `columns` x `rows` samples (from 2) over the same ground. It must not outlive this object.
  /// A stream that `isLast` uses up the survey's spare copy of the rows; any later one decodes the file.
  std::unique_ptr<RowStream> stream(int columns, int rows, bool isLast = false);

 private:
  class Rows;

  void verify();
  bool mustStore() const;
  bool isFilled() const;
  RasterStats readAll(Workers& workers);
  void learn(const RasterStats& facts);
  void fill();

  HeightmapOptions options_;
  Warn warn_;
  HeightSource source_;
  bool verified_ = false;
  bool isSurveyPutOff_ = false;
  std::atomic<bool> mayHaveVoids_;
  std::optional<RasterStats> facts_;
  std::optional<RowStore> store_;
};

}  // namespace meshkiln
