// The layout is that of Unidata's "NetCDF File Format Specifications", for CDF-1, CDF-2 and CDF-5.

#include "raster/gdal/netcdf_header.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.hpp"
#include "raster/gdal/files.hpp"

namespace meshkiln::gdal {
namespace {

[[noreturn]] void fail() {
  throw InputError("its netCDF header is truncated or corrupt; get a whole copy");
}

struct Variable {
  double start = 0;
  double bytes = 0;  // Of one record, if it has records.
  bool hasRecords = false;
};

/// Reads the header's parts in turn.
class Header {
 public:
  Header(const std::string& name, int version) : file_(openUnpacked(name)), version_(version) { skip(4); }

  std::uint64_t count() { return number(version_ == 5 ? 8 : 4); }

  /// A writer that streams leaves the count open, as all ones.
  double records() {
    const std::uint64_t stored = count();
    return stored >> (version_ == 5 ? 63 : 31) == 0 ? static_cast<double>(stored) : 0;
  }

  std::uint64_t listLength() {
    skip(4);
    return count();
  }

  void readDimensions() {
    for (std::uint64_t left = listLength(); left > 0; --left) {
      skip(count());
      dimensions_.push_back(static_cast<double>(count()));
    }
  }

  void skipAttributes() {
    for (std::uint64_t left = listLength(); left > 0; --left) {
      skip(count());
      const int bytes = typeBytes();
      skip(count() * bytes);
    }
  }

  Variable variable() {
    Variable found{.bytes = 1};
    skip(count());
    for (std::uint64_t left = count(); left > 0; --left) {
      const std::uint64_t dimension = count();
      if (dimension >= dimensions_.size()) fail();
      found.hasRecords = found.hasRecords || dimensions_[dimension] == 0;
      found.bytes *= std::max(dimensions_[dimension], 1.0);
    }
    skipAttributes();
    found.bytes *= typeBytes();
    count();  // The size again, but padded, and capped at 4 GiB.
    found.start = static_cast<double>(number(version_ == 1 ? 4 : 8));
    return found;
  }

 private:
  std::uint64_t number(std::size_t bytes) {
    std::array<std::uint8_t, 8> digits{};
    if (VSIFReadL(digits.data(), 1, bytes, file_.get()) != bytes) fail();
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < bytes; ++index) value = value << 8 | digits[index];
    return value;
  }

  int typeBytes() {
    constexpr std::array kBytes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    const std::uint64_t type = number(4);
    if (type >= kBytes.size()) fail();
    return kBytes[type];
  }

  /// Every part is padded to four bytes.
  void skip(std::uint64_t bytes) {
    if (bytes >> 40 != 0) fail();
    VSIFSeekL(file_.get(), VSIFTellL(file_.get()) + (bytes + 3) / 4 * 4, SEEK_SET);
  }

  OpenFile file_;
  int version_;
  std::vector<double> dimensions_;  // That of the records has length 0.
};

}  // namespace

double classicNetcdfLength(const std::string& name) {
  const std::string start = startOf(name, 4);
  if (start.size() < 4 || !start.starts_with("CDF")) return 0;
  Header header(name, start.back());
  const double records = header.records();
  header.readDimensions();
  header.skipAttributes();
  double fixedEnd = 0, firstRecordEnd = 0, recordBytes = 0;
  for (std::uint64_t left = header.listLength(); left > 0; --left) {
    const Variable variable = header.variable();
    double& end = variable.hasRecords ? firstRecordEnd : fixedEnd;
    end = std::max(end, variable.start + variable.bytes);
    if (variable.hasRecords) recordBytes += variable.bytes;
  }
  return records == 0 ? fixedEnd : std::max(fixedEnd, firstRecordEnd + (records - 1) * recordBytes);
}

}  // namespace meshkiln::gdal
