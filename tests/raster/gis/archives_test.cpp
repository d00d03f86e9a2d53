#include "raster/gis/rasters.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

template <typename... Numbers>
std::string bigEndian(Numbers... numbers) {
  const auto bytesOf = [](auto number) {
    const std::string_view bytes(reinterpret_cast<const char*>(&number), sizeof number);
    return std::string(bytes.rbegin(), bytes.rend());
  };
  return (bytesOf(numbers) + ...);
}

std::string padded(std::string bytes, std::size_t length) {
  bytes.resize(length);
  return bytes;
}

}  // namespace

TEST_CASE_FIXTURE(Gis, "an archive's side files and a mosaic's members are no rasters of their own") {
  six("a.flt", "-of EHdr -a_srs EPSG:32610");
  save("a.html", std::string(500, 'x'));
  for (const std::string name : {"a.html", "a.flt", "a.hdr", "a.prj"})
    savePacked("/vsizip/a.zip/" + name, load(name));
  CHECK(read({"a.zip"}) == kSix);
  savePacked("/vsizip/a.zip/a.bil", load("a.flt"));
  checkRefused({"a.zip"}, "several");

  translate(six("b.tif"), "b.vrt", "-scale 0 1 0 10");
  for (const std::string name : {"b.tif", "b.vrt"}) savePacked("/vsizip/b.zip/" + name, load(name));
  CHECK(read({"b.zip"}).back() == 60);

  savePacked("/vsizip/c.zip/thumb.png", load(six("thumb.png", "-ot Byte -a_nodata none")));
  savePacked("/vsizip/c.zip/c.tif", load("b.tif"));
  CHECK(read({"c.zip"}) == kSix);
}

TEST_CASE_FIXTURE(Gis, "an Arc/Info grid, which is a folder, is read from an archive") {
  const auto add = [](const std::string& name, const std::string& bytes) {
    savePacked("/vsizip/a.zip/grid/" + name, bytes);
  };
  // One tile of 3 x 2 floats. Lengths and offsets count pairs of bytes.
  const auto startOfFile = [](int length) {
    return padded(bigEndian(0x270a, -1004, 0, 0, 0, 0, length), 100);
  };
  add("hdr.adf",
      padded(padded("GRID1.2", 16) + bigEndian(2, 1), 256) + bigEndian(10.0, 10.0, 0.0, 0.0, 1, 1, 3, 1, 2));
  add("dblbnd.adf", bigEndian(0.0, 0.0, 30.0, 20.0));
  add("sta.adf", bigEndian(1.0, 6.0, 3.5, 1.7));
  add("w001001x.adf", startOfFile(54) + bigEndian(50, 12));
  add("w001001.adf", startOfFile(63) + bigEndian(std::int16_t{12}, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F));
  CHECK(read({"a.zip"}) == kSix);
}
