#include "raster/gis/rasters.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
using doctest::Approx;

namespace {

void checkSpacing(const std::string& flags, double x, double z) {
  const GroundSpacing spacing = Reading({six("a.tif", flags)}).map.spacing();
  CHECK(spacing.x == Approx(x).epsilon(1e-5));
  CHECK(spacing.z == Approx(z).epsilon(1e-5));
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
  CHECK(contains(Reading({"a.tif"}).warnings, "degrees"));
  checkSpacing("-a_srs EPSG:3857 -a_ullr 0 8399748 30 8399728", 5.012599, 5.004167);
  checkSpacing("-a_srs EPSG:3857 -a_ullr 0 10 30 -10", 10, 9.933056);
  checkSpacing("-a_srs \"+proj=longlat +R=1000000\" -a_ullr 0 1 3 -1", 17453.29, 17453.29);
  checkRefused({six("a.tif", "-a_srs EPSG:4326")}, "latitude");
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
  CHECK(contains(Reading({"a.tif"}).warnings, "set spacing"));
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
  CHECK(contains(Reading({six("feet.tif", "-a_srs EPSG:2227")}).warnings, "heightmap.unit"));
}

TEST_CASE_FIXTURE(Gis, "a vertical coordinate system gives the height unit in any format") {
  withUnit(translate(six("feet.tif", "-a_srs EPSG:26910+6360"), "bare.vrt"), "");
  for (const char* name : {"a.nc", "a.asc", "a.vrt"}) {
    if (std::string_view(name) == "a.nc" && !canWrite("netCDF")) continue;
    CHECK(read({translate("bare.vrt", name)})[5] == Approx(6 * 0.3048006));
  }
  CHECK(read({.path = "a.asc", .unit = HeightUnit::Metres}) == kSix);
  CHECK(contains(Reading({withUnit("a.vrt", "m")}).warnings, "though its coordinate system"));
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

TEST_CASE_FIXTURE(Gis, "a unit is not applied through a mosaic that mixes or converts heights") {
  const auto check = [](const std::string& path, double last) {
    INFO(path);
    const Reading reading({path});
    CHECK(reading.values.back() == Approx(last));
    CHECK(contains(reading.warnings, "set heightmap.unit"));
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
