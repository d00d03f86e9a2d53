// Text grids as editors, spreadsheets and scripts save them.

#include "raster/gis/rasters.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

const std::string kMark = "\xEF\xBB\xBF";
const Values kFour{1.5, 2, 3, 4};

/// Whole-numbered points of a 20 x 20 grid, more than GDAL looks at to know the format. The last is left out.
std::string manyPoints() {
  std::string text;
  for (int i = 0; i < 399; ++i) text += fmt::format("{} {} {}\n", 500 + i % 20, 900 - i / 20, i % 7);
  return text;
}

}  // namespace

TEST_CASE_FIXTURE(Gis, "a byte-order mark or a blank may come before an Esri grid, wherever it is") {
  const std::string grid = esriGrid(2, 2, "1.5 2\r\n3 4");
  int turn = 0;
  for (const std::string& start : {kMark, std::string("\r\n"), std::string("  "), kMark + "\n"}) {
    CAPTURE(start);
    const std::string packed = fmt::format("{}.asc.gz", ++turn);  // GDAL remembers the last one by its name.
    savePacked("/vsigzip/" + packed, start + grid);
    save("a.vrt", mosaic(2, 2, {save("a.asc", start + grid)}));
    for (const std::string& path : std::vector<std::string>{"a.asc", packed, "a.vrt"}) {
      const Reading reading({path});
      CHECK(reading.values == kFour);
      CHECK(reading.warnings.empty());
      CHECK(reading.map.files().size() == (path == "a.vrt" ? 2 : 1));
    }
  }
  checkRefused({save("short.asc", kMark + esriGrid(2, 2, "1.5 2 3"))}, "3 samples");
}

TEST_CASE_FIXTURE(Gis, "a text grid may be UTF-16") {
  for (const bool bigEndian : {false, true}) {
    CAPTURE(bigEndian);
    const auto wide = [&](const std::string& text) {
      return (bigEndian ? "\xFE\xFF" : "\xFF\xFE") + widened(text, 2, bigEndian);
    };
    CHECK(read({save("a.asc", wide("\r\n" + esriGrid(2, 2, "1.5 2\r\n3 4")))}) == kFour);
    CHECK(read({save("a.vrt", mosaic(2, 2, {"a.asc"}))}) == kFour);
    const std::string points = "x\ty\tH\xf6he\r\n" + manyPoints() + "519 881 7.5\r\n";
    CHECK(read({save("a.txt", wide(points))}) == read({save("a.xyz", manyPoints() + "519 881 7.5\n")}));
    checkRefused({save("short.asc", wide(esriGrid(2, 2, "1.5 2 3")))}, "3 samples");
    checkRefused({save("odd.asc", wide(esriGrid(2, 2, "1.5 2 3 4\xb0")))}, "\"4?\" is not a number");
  }
}

TEST_CASE_FIXTURE(Gis, "a grid with a byte-order mark keeps its coordinate system") {
  translate(save("plain.asc", esriGrid(2, 2, "1.5 2 3 4")), "feet.asc", "-a_srs EPSG:2227");
  std::filesystem::remove("feet.asc.aux.xml");
  const Reading reading({.path = save("feet.asc", kMark + load("feet.asc")), .unit = HeightUnit::Feet});
  CHECK(reading.map.spacing().x == doctest::Approx(3.048006));
  CHECK(reading.map.files().back().filename() == "feet.prj");
}

TEST_CASE_FIXTURE(Gis, "XYZ points are read with any usual separator, header and order") {
  for (const std::string text :
       {"0 9 1.5\n5 9 2\n0 4 3\n5 4 4\n", "x,y,z\r\n0,9,1.5\r\n5,9,2\r\n0,4,3\r\n5,4,4\r\n\r\n",
        "X;Y;Z\n0;9;1,5\n5;9;2\n0;4;3\n5;4;4", "0, 9, 1.5\n5, 9, 2\n0, 4, 3\n5, 4, 4\n",
        "id,y,x,z\n1,9,0,1.5\n2,9,5,2\n3,4,0,3\n4,4,5,4\n",
        "  0\t4\t3\n  0\t9\t1.5e0\n  5\t4\t4\n  5\t9\t2\n",
        "0.5 0.5 3\n1.5 0.5 4\n0.5 1.5 1.5\n1.5 1.5 2\n"}) {
    CAPTURE(text);
    CHECK(read({save("a.xyz", text)}) == kFour);
    CHECK(read({save("a.csv", kMark + text)}) == kFour);
  }
}

TEST_CASE_FIXTURE(Gis, "XYZ columns are found by their names, however these are written") {
  const std::string xyz = "0,9,1.5\n5,9,2\n0,4,3\n5,4,4\n";
  const std::string yxz = "9,0,1.5\n9,5,2\n4,0,3\n4,5,4\n";
  const std::string numbered = "0,0,9,1.5\n1,5,9,2\n2,0,4,3\n3,5,4,4\n";
  const std::string fourth = "0,9,7,1.5\n5,9,7,2\n0,4,7,3\n5,4,7,4\n";
  const std::vector<std::array<std::string, 3>> cases{
      {"x,y,elev_m", xyz, ""},
      {"X (m),Y (m),Z (m)", xyz, ""},
      {"# x [m] y [m] Höhe [m]", xyz, ""},
      {"POINT_X,POINT_Y,grid_code", xyz, ""},
      {"//Y,X,Z", yxz, ""},
      {"/ x and y in metres", xyz, ""},
      {"Latitud,Longitud,Altitud", yxz, ""},
      {"id,LonDD,LatDD,AltM", numbered, ""},
      {R"("","x","y","z")", numbered, ""},
      {"x_index,x,y,z", numbered, ""},
      {"x,y,height,z", fourth, ""},
      {"x,y,z0,z", fourth, ""},
      {"x,y,,z", fourth, ""},
      {"x,y,(flag),z", fourth, ""},
      {"x,y,canopy_height,elevation", fourth, "column 4 is taken as z"},
      {"x y ground elevation slope", "0 9 1.5 7\n5 9 2 7\n0 4 3 7\n5 4 4 7\n", "first three columns"},
      {"y x z cover\t", "9 0\t1.5 rock\n9 5 2 ice\n4 0 3 ice\n4 5 4 ice\n", ""},
      {"x,y,elevFt", xyz, "column 3 is not applied"},
      {"lat,lon,elevation", yxz, ""},
      {R"("Northing, m","Easting, m","Level")", yxz, ""},
      {"value,x,y", "1.5,0,9\n2,5,9\n3,0,4\n4,5,4\n", ""},
      {",x,y,z", numbered, ""},
      {"point,x,y,z,cover", "A,0,9,1.5,bare rock\nB,5,9,2,\nC,0,4,3,ice\nD,5,4,4,ice\n", ""},
      {"id,x,y,value", numbered, "column 4 is taken as z"},
      {"Rechtswert;Hochwert;Höhe", xyz, "first three columns"},
      {"x,y,elev_ft", xyz, "column 3 is not applied; set heightmap.unit"},
      {"x_km,y,z", xyz, "column 1 is not applied; set spacing"}};
  for (const auto& one : cases) {
    const auto& [names, points, warning] = one;
    CAPTURE(one[0]);
    const Reading reading({save("a.csv", fmt::format("{}\r\n{}", names, points))});
    CHECK(reading.values == kFour);
    CHECK(contains(reading.warnings, warning));
    CHECK(reading.warnings.empty() == warning.empty());
  }
  savePacked("/vsigzip/names.csv.gz", "lat,lon,elev_m\n" + yxz);
  CHECK(read({"names.csv.gz"}) == kFour);
  CHECK(read({save("a.vrt", mosaic(2, 2, {save("a.csv", "lat,lon,elev_m\n" + yxz)}))}) == kFour);
  checkRefused({save("a.xyz", "x y elev_m\n" + manyPoints() + "519 881 n/a\n")}, "line 401");
  checkRefused({save("prose.txt", "Not a grid, x, y\nbut some words\n")}, "not a kind of heightmap");
}

TEST_CASE_FIXTURE(Gis, "another format that happens to start like column names is not taken for XYZ") {
  translate(save("a.asc", esriGrid(4, 2, "97 44 98 44 99 10 255 10")), "a.bil", "-of EHdr -ot Byte");
  CHECK(load("a.bil") == "a,b,c\n\xff\n");
  CHECK(read({"a.bil"}) == Values{97, 44, 98, 44, 99, 10, 255, 10});
  // ZMap, whose lines of numbers follow a comment.
  checkRefused({save("b.dat",
                     "! Made from a survey\n! Limits 0 100 0 100\n@GRID FILE, GRID, 4\n20, 1E30, , 7, 1\n2, "
                     "2, 0, 1, 0, 1\n0, 0, 0\n@\n1.5 3\n2 4\n")},
               "not a kind of heightmap");
}

TEST_CASE_FIXTURE(Gis, "samples that happen to start like a byte-order mark are not taken for text") {
  translate(save("a.asc", esriGrid(2, 2, "-257 2 3 4")), "a.bil", "-of EHdr -ot Int16");
  REQUIRE(load("a.bil").starts_with("\xFF\xFE"));
  CHECK(read({"a.bil"}) == Values{-257, 2, 3, 4});
}

TEST_CASE_FIXTURE(Gis, "a GRASS grid is read as strictly as an Esri grid") {
  const auto grid = [](const std::string& rest) {
    return HeightmapOptions{
        save("a.txt", kMark + "north: 520\nsouth:500\neast: 720\nwest: 700\nrows: 2\ncols: 2\n" + rest)};
  };
  CHECK(read(grid("1.5 2\n3 4\n")) == kFour);
  CHECK(read(grid("0 *\n3 4\n")) == Values{0, kHole, 3, 4});
  CHECK(read(grid("null: -99\ntype: int\n1 2\n-99 4\n")) == Values{1, 2, kHole, 4});
  checkRefused(grid("multiplier: 2\n1 2\n3 4\n"), "\"multiplier\" is not a number");
  checkRefused(grid("1 2\n3\n"), "3 samples");
}

TEST_CASE_FIXTURE(Gis, "XYZ points that GDAL would misread are refused") {
  CHECK(read({save("a.xyz", manyPoints() + "519 881 7.5\n")}).back() == 7.5);
  CHECK(read({save("a.xyz", manyPoints() + "519 881 nan\n")}).back() == kHole);
  for (const char* height : {"n/a", "1,200.5", "1 200", "7m"})
    checkRefused({save("a.xyz", manyPoints() + "519 881 " + height + "\n")}, "line 400");
  checkRefused({save("a.xyz", "0 9 1.5\n5 9 2,5\n0 4 3\n5 4 4\n")}, "decimal sign");
  checkRefused({save("a.xyz", "0 9 1,250\n5 9 2\n0 4 3\n5 4 4\n")}, "thousands");
  checkRefused({save("a.csv", "x,y,z\n0,9,about 1.5\n5,9,2\n0,4,3\n5,4,4\n")}, "\"about\" is not a number");
  checkRefused(
      {save("a.csv", "x,y,date,z\n0,9,May 2020,1.5\n5,9,May 2020,2\n0,4,May 2020,3\n5,4,May 2020,4\n")},
      "holds a space");
  checkRefused({save("a.xyz", manyPoints())}, "399 points of a 20 x 20 grid");
  checkRefused({save("a.xyz", "0 9 1.5\n5 4 4\n5 9 2\n0 4 3\n")}, "sorted");
}

TEST_CASE_FIXTURE(Gis, "a raster may have any name") {
  for (const char* name : {"two words", "it's \"no#1\"", "100% a%20b", "île 地形", "a{b}:c"}) {
    const std::string grid = save(fmt::format("{0}/{0}.asc", name), kMark + esriGrid(2, 2, "1.5 2 3 4"));
    savePacked("/vsizip/a.zip/" + grid, load(grid));
    std::filesystem::rename("a.zip", grid + ".zip");
    for (const std::string& path : {grid, grid + ".zip", translate(grid, grid + ".tif")})
      CHECK(read({path}) == kFour);
  }
}
