#pragma once

// GDAL's drivers read local files through two file systems of ours, which it selects by a prefix to the path.

#include <string>
#include <string_view>

class GDALDataset;
class GDALOpenInfo;

namespace meshkiln::gdal {

/// The file as it is, but a read of samples that runs past its end is an error. Many drivers would go on
/// with zeros, or with whatever their buffer held.
inline constexpr std::string_view kCheckedView = "/vsichecked/";

/// A text grid as GDAL needs it: one byte a character, with no byte-order mark or blank at the start.
inline constexpr std::string_view kTextView = "/vsitext/";

void installFileViews();

/// Removes the prefixes from a path or a message.
std::string withoutViews(std::string text);

/// Opens a raster through the checked view, with one of `drivers`. Null if none knows it.
/// `readsAhead` exempts a driver that fills a buffer of its own, and so passes the end of a sound file too.
GDALDataset* openChecked(const GDALOpenInfo& request, const char* const* drivers,
                         bool (*readsAhead)(GDALDataset&));

/// A driver's open function. Null unless the file is a text grid that needs the text view.
GDALDataset* openAsPlainText(GDALOpenInfo* request);

}  // namespace meshkiln::gdal
