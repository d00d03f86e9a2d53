#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfTiledInputFile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "raster/exr_interface.hpp"

namespace meshkiln::exr {

struct Image {
  explicit Image(const char* name) : path(name), file(name, 0, false) {}

  const Imf::Header& header() const { return file.header(0); }

  std::string path;
  Imf::MultiPartInputFile file;  // With no threads of its own, and no repair of a file that is incomplete.
  std::vector<std::string> channels;  // Those that are read.
};

namespace {

/// Runs one call of the interface.
template <typename Action>
const char* attempt(Action action) {
  thread_local std::string failure;
  try {
    action();
    return nullptr;
  } catch (const InputError& error) {
    failure = error.what();
  } catch (const std::exception& error) {
    failure = fmt::format("truncated or corrupt ({}); get a whole copy", error.what());
  }
  return failure.c_str();
}

/// "Layer." for "Layer.R"; empty for "R".
std::string layerOf(const std::string& channel) {
  return channel.substr(0, channel.rfind('.') + 1);
}

/// The only channel beside alpha; or else R, G and B, or Y, of the unnamed layer or the only one that has
/// them.
std::vector<std::string> heightChannels(const Imf::ChannelList& list) {
  std::vector<std::string> names;
  std::set<std::string> layers;
  for (auto channel = list.begin(); channel != list.end(); ++channel) {
    const std::string name = channel.name();
    if (name != layerOf(name) + "A") names.push_back(name);
    layers.insert(layerOf(name));
  }
  if (names.size() == 1) return names;
  std::vector<std::vector<std::string>> choices;
  for (const std::string& layer : layers) {
    const auto has = [&](const char* name) { return list.findChannel(layer + name) != nullptr; };
    if (has("R") && has("G") && has("B")) {
      choices.push_back({layer + "R", layer + "G", layer + "B"});
    } else if (has("Y") && !has("X") && !has("RY")) {  // Not a vector, nor a colour's brightness.
      choices.push_back({layer + "Y"});
    }
    if (layer.empty() && !choices.empty()) break;
  }
  if (choices.size() == 1) return choices[0];
  names.resize(std::min<std::size_t>(names.size(), 12));
  throw InputError("it is unclear which of its channels ({}) holds the heights; save that one alone",
                   fmt::join(names, ", "));
}

int blockRowsOf(const Imf::Header& header) {
  if (header.hasTileDescription()) return static_cast<int>(header.tileDescription().ySize);
  // The older methods pack 1, 16 or 32 rows together, and none packs more than 256.
  return header.compression() < Imf::DWAB_COMPRESSION ? 32 : 256;
}

Description describe(Image& image) {
  const Imf::Header& header = image.header();
  if (image.file.parts() > 1 || (header.hasType() && Imf::isDeepData(header.type())))
    throw InputError("holds several images, or deep samples; save the heights as one flat image");
  const Imf::ChannelList& list = header.channels();
  image.channels = heightChannels(list);
  Description description{};
  description.columns = header.dataWindow().size().x + 1;
  description.rows = header.dataWindow().size().y + 1;
  description.channels = static_cast<int>(image.channels.size());
  description.isInteger = list[image.channels[0]].type == Imf::UINT;
  description.isCompressed = header.compression() != Imf::NO_COMPRESSION;
  description.blockRows = blockRowsOf(header);
  const std::string alpha = layerOf(image.channels[0]) + "A";
  description.hasAlpha = list.findChannel(alpha) != nullptr;
  if (description.hasAlpha) image.channels.push_back(alpha);
  for (const std::string& name : image.channels) {
    if (list[name].xSampling != 1 || list[name].ySampling != 1)
      throw InputError("its channel {} is subsampled; save it with a value for every pixel", name);
  }
  if (!image.file.partComplete(0))
    throw InputError("truncated: it was not written to its end; get a whole copy");
  return description;
}

const char* openImage(const char* path, Image** image, Description* description) {
  static std::once_flag limited;
  // A corrupt header would otherwise have gigabytes set aside for it.
  std::call_once(limited, [] {
    constexpr int kLongestSide = 1 << 20;
    Imf::Header::setMaxImageSize(kLongestSide, kLongestSide);
    Imf::Header::setMaxTileSize(1 << 15, 1 << 15);
  });
  return attempt([&] {
    auto opened = std::make_unique<Image>(path);
    *description = describe(*opened);
    *image = opened.release();
  });
}

const char* readRows(Image* image, int row, int rows, float* values) {
  return attempt([&] {
    Imath::Box2i strip = image->header().dataWindow();
    strip.min.y += row;
    strip.max.y = strip.min.y + rows - 1;
    const std::size_t pixelBytes = sizeof(float) * image->channels.size();
    Imf::FrameBuffer slices;
    for (const std::string& name : image->channels)
      slices.insert(name, Imf::Slice::Make(Imf::FLOAT, values++, strip, pixelBytes));
    Imf::InputPart part(image->file, 0);
    part.setFrameBuffer(slices);
    part.readPixels(strip.min.y, strip.max.y);
  });
}

const char* readLastLevel(Image* image) {
  return attempt([&] {
    const Imf::Header& header = image->header();
    if (!header.hasTileDescription() || header.tileDescription().mode == Imf::ONE_LEVEL) return;
    Imf::TiledInputFile tiles(image->path.c_str(), 0);
    const int across = tiles.numXLevels() - 1, down = tiles.numYLevels() - 1;
    float pixel = 0;  // The last level is no larger.
    Imf::FrameBuffer slices;
    slices.insert(image->channels[0],
                  Imf::Slice::Make(Imf::FLOAT, &pixel, tiles.dataWindowForLevel(across, down)));
    tiles.setFrameBuffer(slices);
    tiles.readTile(0, 0, across, down);
  });
}

void closeImage(Image* image) {
  delete image;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Interface meshkilnExrInterface{
    kInterfaceVersion, openImage, readRows, readLastLevel, closeImage};

}  // namespace meshkiln::exr
