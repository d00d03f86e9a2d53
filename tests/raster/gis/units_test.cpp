#include "raster/gis/rasters.hpp"
#include "support/process.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
using doctest::Approx;

namespace {

void checkSpacing(const std::string& flags, double x, double z, double tolerance = 1e-5) {
  const GroundSpacing spacing =
      Reading({.path = six("a.tif", flags), .unit = HeightUnit::Metres}).map.spacing();
  CHECK(spacing.x == Approx(x).epsilon(tolerance));
  CHECK(spacing.z == Approx(z).epsilon(tolerance));
}

std::string withUnit(const std::string& path, const char* unit) {
  return changed(path, [&](auto, auto band) { GDALSetRasterUnitType(band, unit); });
}

}  // namespace

TEST_CASE_FIXTURE(Gis, "spacing is in ground metres") {
  checkSpacing("-a_srs EPSG:32610 -a_ullr 0 40 30 0", 10, 20);
  checkSpacing("-a_srs EPSG:2227", 3.048006, 3.048006);
  // On WGS 84 at 60 degrees, a degree is 55,800 m of longitude and 111,412 m of latitude.
  checkSpacing("-a_srs EPSG:4326 -a_ullr 0 60.001 0.003 59.999", 55.800, 111.412);
  checkSpacing("-a_ullr 0 -59.999 0.003 -60.001", 55.800, 111.412);
  checkSpacing("-a_srs EPSG:3857 -a_ullr 0 8399748 30 8399728", 5.012599, 5.004167);
  checkSpacing("-a_srs EPSG:3857 -a_ullr 0 10 30 -10", 10, 9.933056);
  checkSpacing("-a_srs \"+proj=longlat +R=1000000\" -a_ullr 0 1 3 -1", 17453.29, 17453.29);
  checkRefused({six("a.tif", "-a_srs EPSG:4326")}, "latitude");
}

TEST_CASE_FIXTURE(Gis, "a projection's scale is taken out where it is over 1% from 1") {
  // At 60 degrees north, the parallel's radius on WGS 84 is 0.50126 of the equator's.
  checkSpacing("-a_srs EPSG:3395 -a_ullr 0 8362709 30 8362689", 5.0126, 5.0126, 1e-4);
  CHECK(contains(Reading({"a.tif"}).map.description(), "projection scale of 1.995 x 1.995"));
  // On a sphere, because versions of PROJ differ on the ellipsoid of EPSG:4087.
  checkSpacing(R"(-a_srs "+proj=eqc +R=6378137" -a_ullr 0 6679179 30 6679159)", 5, 10, 1e-4);
  checkSpacing("-a_srs EPSG:3031 -a_ullr -15 10 15 -10", 10 / 0.97277, 10 / 0.97277,
               1e-4);  // The South Pole.
  const Reading utm({six("a.tif", "-a_srs EPSG:32610")});
  CHECK((utm.map.spacing().x == 10 && utm.map.spacing().z == 10));

  six("tall.tif", R"(-a_srs "+proj=eqc +R=6378137" -outsize 2 4 -a_ullr 0 8905559 20 0)");
  CHECK(Reading({.path = "tall.tif", .crop = Region{0, 0, 2, 2}}).map.spacing().x == Approx(5).epsilon(1e-4));
  checkRefused({six("a.tif", "-a_srs \"+proj=ortho +R=1000\"")}, "outside its projection; set heightmap.crs");
  CHECK(Reading({.path = "a.tif", .crs = "none"}).map.spacing().x == 10);
}

TEST_CASE_FIXTURE(Gis, "without a coordinate system, the slopes tell degrees from metres") {
  const std::string tenths = "-a_ullr 0 60.1 0.3 59.9 ";
  // The one slope is the square root of 10 times the scale, and that of 80 degrees is 5.671.
  checkSpacing(tenths + "-a_scale 0.18", 5580, 11141.2);
  CHECK(contains(Reading({"a.tif"}).map.description(), "taken as degrees"));
  checkSpacing(tenths + "-a_scale 0.179", 0.1, 0.1);
  CHECK(contains(Reading({"a.tif"}).map.description(), "taken as metres"));
  checkSpacing("-a_ullr 0 61 3 59 -a_scale 100", 55'800, 111'412);
  checkSpacing("-a_ullr 0 62 6 58 -a_scale 100", 2, 2);
  checkSpacing("-a_ullr 400 60.1 400.3 59.9", 0.1, 0.1);
  checkSpacing(tenths + R"(-a_srs "LOCAL_CS[\"Site\",UNIT[\"metre\",1]]")", 0.1, 0.1);
  CHECK(Reading({six("envi.dat", tenths + "-of ENVI")}).map.spacing().x == Approx(5580));

  // Flat cells and voids have no say.
  translate(save("coast.asc", esriGrid(6, 2, "0 0 0 0 90 -9999\n0 0 0 0 -9999 7")), "coast.tif",
            "-a_ullr 0 60.1 0.6 59.9");
  CHECK(Reading({"coast.tif"}).map.spacing().x == Approx(5580));
  checkRefused({.path = "coast.tif", .crop = Region{0, 0, 2, 2}}, "set heightmap.crs");
}

TEST_CASE_FIXTURE(Gis, "the key crs overrides the file and the slopes") {
  const auto spacing = [](const std::string& flags, const char* crs) {
    return Reading({.path = six("a.tif", "-a_ullr 0 60.1 0.3 59.9 " + flags), .crs = crs}).map.spacing().x;
  };
  CHECK(spacing("", "none") == Approx(0.1));
  CHECK(spacing("-a_srs EPSG:4326", "none") == Approx(0.1));
  CHECK(spacing("-a_scale 0.001", "EPSG:4326") == Approx(5580));
  CHECK(spacing("-a_srs EPSG:32610", "epsg:4326") == Approx(5580));
  CHECK(read({.path = six("a.tif"), .crs = "EPSG:26910+6360"})[0] == Approx(0.3048006));
  for (const std::string& crs :
       {std::string("EPSG:1"), std::string("EPSG:5703"), std::string(), save("wkt.txt", "+proj=longlat")})
    checkRefused({.path = "a.tif", .crs = crs}, "heightmap.crs: not a coordinate system");
  CHECK(Reading({.path = save("a.r16", "abcdefgh"), .crs = "none"}).map.unusedOptions().at(0).key == "crs");
}

TEST_CASE_FIXTURE(Gis, "the mesh has the spacing that the slopes decide, and a file with none needs one") {
  const auto obj = [](const std::string& path, const Words& more, int status = 0) {
    return runMeshkiln(
        Words{"terrain", "--heightmap", path, "--no-center", "--format", "obj", "-o", "-"} + more, status);
  };
  six("a.tif", "-a_ullr 0 60.1 0.3 59.9");
  CHECK(contains(obj("a.tif", {}).out, "\nv 5580"));
  CHECK(contains(obj("a.tif", {"--set", "heightmap.crs=none"}).out, "\nv 0.1 2 0\n"));
  changed(six("b.tif", "-a_srs EPSG:32610"), [](auto raster, auto) {
    GDALSetGeoTransform(raster, std::array<double, 6>{0, 1, 0, 0, 0, 1}.data());
  });
  CHECK(contains(obj("b.tif", {}, 2).err, "how large its cells are; set spacing"));
  CHECK(contains(obj("b.tif", {"--spacing", "7"}).out, "\nv 7 2 0\n"));
}

TEST_CASE_FIXTURE(Gis, "depths are negated") {
  const Values below{-1, -2, -3, -4, -5, -6};
  changed(six("sea.tif"), [](auto, auto band) { GDALSetMetadataItem(band, "positive", "down", nullptr); });
  CHECK(read({"sea.tif"}) == below);
  CHECK(contains(Reading({"sea.tif"}).map.description(), "heights -6 to -1 m, no voids (depths negated)"));
  CHECK(read({save("a.vrt", mosaic(3, 2, {"sea.tif"}))}) == below);
  if (canWrite("netCDF")) CHECK(read({translate("sea.tif", "sea.nc")}) == below);
  CHECK(read({six("system.vrt", "-a_srs EPSG:32610+5715")}) == below);
  CHECK(read({six("axis.tif", "-mo depth#positive=down")}) == kSix);
  checkRefused({save("b.vrt", mosaic(3, 2, {"sea.tif", "axis.tif"}))}, "depths and others heights");
}

TEST_CASE_FIXTURE(Gis, "without a coordinate system, the units of netCDF axes give the spacing") {
  if (!canWrite("netCDF")) return;
  translate(six("a.tif", "-a_ullr 0 61 3 59"), "gdal.nc");
  CHECK(Reading({"gdal.nc"}).map.spacing().x == 1);  // GDAL's "degrees" say nothing.
  std::string bytes = load("gdal.nc");
  save("degrees.nc", bytes.replace(bytes.find(std::string("\4GDAL")), 5, "\4tool"));
  translate("degrees.nc", "copy.tif");
  changed(translate("degrees.nc", "copy.vrt"),
          [](auto raster, auto) { GDALSetMetadata(raster, nullptr, nullptr); });
  for (const char* path : {"degrees.nc", "copy.tif", "copy.vrt"}) {
    const Reading reading({path});
    CHECK(reading.map.spacing().x == Approx(55'800).epsilon(1e-5));
    CHECK(reading.map.spacing().z == Approx(111'412).epsilon(1e-5));
    CHECK(reading.warnings.empty());
  }
  checkSpacing("-mo x#units=km", 10'000, 10'000);
  CHECK(contains(Reading({"a.tif"}).map.description(), "coordinates in units of 1000 m"));
  checkSpacing("-mo lon#units=degrees -a_ullr 0 61 3 59", 55'800, 111'412);
  checkSpacing("-mo lon#units=degrees -a_ullr 0 0 300 -200", 100, 100);
  checkSpacing("-mo e#units=km -mo e#axis=X", 10'000, 10'000);
  checkSpacing("-mo depth#units=km", 10, 10);
  checkSpacing("-mo x#units=km -a_srs EPSG:32610", 10, 10);
  checkSpacing("-mo lon#units=degrees_east", 10, 10);  // Its corners are no latitudes.
}

TEST_CASE_FIXTURE(Gis, "the band's scale, offset and unit give metres") {
  six("a.tif", "-ot Int16 -a_scale 10 -a_offset 1000 -a_nodata 2");
  CHECK(read({.path = "a.tif", .nodata = 6}) == Values{1010, kHole, 1030, 1040, 1050, kHole});
  CHECK(read({.path = "a.tif", .unit = HeightUnit::Feet})[0] == Approx(307.848));
  changed("a.tif", [](auto, auto band) { GDALSetRasterUnitType(band, "cm"); });
  const Reading named({.path = "a.tif", .unit = HeightUnit::Feet});
  CHECK(named.values[0] == Approx(10.1));
  CHECK(named.map.unusedOptions().at(0).key == "unit");
  CHECK(read({six("compound.tif", "-a_srs EPSG:2227+6360")})[0] == Approx(0.3048006));
  checkRefused({six("feet.tif", "-a_srs EPSG:2227")},
               "ground is in feet, and its heights name no unit; set heightmap.unit");
  checkRefused({withUnit(six("b.tif"), "cubit")}, "\"cubit\" is unknown; set heightmap.unit");
  CHECK(read({.path = "b.tif", .unit = HeightUnit::Metres}) == kSix);
  for (const char* unit : {"metres above sea level", "m a.s.l.", "unspecified"})
    CHECK(read({withUnit("b.tif", unit)}) == kSix);
}

TEST_CASE_FIXTURE(Gis, "a vertical coordinate system gives the height unit in any format") {
  withUnit(translate(six("feet.tif", "-a_srs EPSG:26910+6360"), "bare.vrt"), "");
  for (const char* name : {"a.nc", "a.asc", "a.vrt"}) {
    if (std::string_view(name) == "a.nc" && !canWrite("netCDF")) continue;
    CHECK(read({translate("bare.vrt", name)})[5] == Approx(6 * 0.3048006));
  }
  CHECK(read({.path = "a.asc", .unit = HeightUnit::Metres}) == kSix);
  checkRefused({withUnit("a.vrt", "m")}, "mixes that with another unit");
  CHECK(read({.path = "a.vrt", .unit = HeightUnit::Metres}) == kSix);
  const std::string lines = "Projection UTM\nZone 10\nDatum NAD83\nUnits METERS\nZunits ";
  save("six.prj", lines + "FEET\nParameters\n");
  CHECK(read({"six.asc"})[5] == Approx(6 * 0.3048));
  for (const char* rest : {"NO\nParameters\n", "\nParameters\n", "1.000\nParameters\n"}) {
    save("six.prj", lines + rest);
    const Reading metres({"six.asc"});
    CHECK(metres.values == kSix);
    CHECK(metres.warnings.empty());
  }
}

TEST_CASE_FIXTURE(Gis, "a mosaic has the height unit that all its members name") {
  save("a.vrt", mosaic(3, 2, {withUnit(six("ft.tif"), "ft"), withUnit(six("us.tif"), "US survey foot")}));
  save("a.vrt.ovr", load(six("small.tif", "-outsize 3 1")));
  const Reading alike({"a.vrt"});
  CHECK(alike.values.back() == Approx(6 * 0.3048));
  CHECK(alike.warnings.empty());
  CHECK(read({.path = "a.vrt", .unit = HeightUnit::Metres}).back() == 6);
  CHECK(read({withUnit("a.vrt", "m")}).back() == 6);
}

TEST_CASE_FIXTURE(Gis, "a mosaic that mixes or converts heights needs to be told their unit") {
  const auto check = [](const std::string& path, double last) {
    INFO(path);
    checkRefused({path}, "set heightmap.unit");
    const Reading told({.path = path, .unit = HeightUnit::Feet});
    CHECK(told.values.back() == Approx(last * 0.3048));
    CHECK(told.warnings.empty());
  };
  six("ft.tif", "-a_srs EPSG:26910+6360");
  check(save("mixed.vrt", mosaic(3, 2, {withUnit(six("m.tif"), "m"), "ft.tif"})), 6);
  check(save("partly.vrt", mosaic(3, 2, {"ft.tif", six("none.tif")})), 6);
  check(withUnit(translate("ft.tif", "scaled.vrt", "-scale 0 1 0 2"), ""), 12);
  check(withUnit(translate("ft.tif", "factor.vrt", "-a_scale 3"), ""), 18);
}
