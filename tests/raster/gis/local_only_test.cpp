#include <netinet/in.h>
#include <sys/socket.h>

#include <atomic>
#include <thread>

#include "base/descriptor.hpp"
#include "raster/gis/rasters.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

/// Listens on the loopback interface, and hangs up on every caller.
class Server {
 public:
  Server() : socket_(socket(AF_INET, SOCK_STREAM, 0)) {
    address_.sin_family = AF_INET;
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t length = sizeof address_;
    REQUIRE(bind(socket_.get(), address(), length) == 0);
    REQUIRE(getsockname(socket_.get(), address(), &length) == 0);
    REQUIRE(listen(socket_.get(), 16) == 0);
    thread_ = std::jthread([this] {
      while (const Descriptor caller{accept(socket_.get(), nullptr, nullptr)}) ++calls_;
    });
  }
  ~Server() { shutdown(socket_.get(), SHUT_RDWR); }

  int port() const { return ntohs(address_.sin_port); }
  int calls() const { return calls_; }

  /// Shows that a call would be noticed.
  void call() {
    const Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
    REQUIRE(connect(client.get(), address(), sizeof address_) == 0);
    char byte = 0;
    CHECK(recv(client.get(), &byte, 1, 0) == 0);
  }

 private:
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

  Descriptor socket_;
  sockaddr_in address_{};
  std::atomic<int> calls_ = 0;
  std::jthread thread_;
};

std::string tileService(const std::string& url) {
  return fmt::format(
      R"(<GDAL_WMS><Service name="TMS"><ServerUrl>{}/${{z}}/${{x}}/${{y}}.png</ServerUrl></Service>
    <DataWindow><UpperLeftX>0</UpperLeftX><UpperLeftY>9</UpperLeftY><LowerRightX>9</LowerRightX>
    <LowerRightY>0</LowerRightY><TileLevel>0</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY>
    </DataWindow><BandsCount>1</BandsCount></GDAL_WMS>)",
      url);
}

std::string oneBand(std::string_view kind, std::string_view content) {
  return fmt::format(R"(<VRTDataset rasterXSize="2" rasterYSize="2">
    <VRTRasterBand dataType="Byte" band="1" subClass="{}">{}</VRTRasterBand></VRTDataset>)",
                     kind, content);
}

}  // namespace

TEST_CASE_FIXTURE(Gis, "no name makes a connection, whether given directly, in a mosaic or in an archive") {
  setenv("no_proxy", "*", 1);  // Or a call might go to a proxy, unseen.
  Server server;
  const std::string url = fmt::format("http://127.0.0.1:{}", server.port());
  const std::vector<std::string> names{
      url + "/a.tif",
      "/vsicurl/" + url + "/a.tif",
      fmt::format("/vsicurl/127.0.0.1:{}/a.tif", server.port()),
      fmt::format("/vsicurl?url=http%3A%2F%2F127.0.0.1:{}/a.tif", server.port()),
      "/vsicurl_streaming/" + url + "/a.tif",
      "/vsizip//vsicurl/" + url + "/a.zip/a.tif",
      "NETCDF:\"" + url + "/a.nc\":z",
      "HDF5:\"" + url + "/a.h5\"://z",
      "WMS:" + url,
      fmt::format("PG:host=127.0.0.1 port={} dbname=a", server.port()),
      save("tiles.xml", tileService(url))};
  int archives = 0;
  for (const std::string& name : names) {
    const bool isService = name == "tiles.xml";
    const char* const cause = isService ? "not a kind of heightmap" : "not a local file";
    checkRefused({name}, isService ? cause : name.starts_with("PG:") ? "cannot read" : "only local files");
    checkRefused({save("a.vrt", mosaic(2, 2, {name}))}, cause);
    // Under another name, as GDAL remembers a member that failed, and gives no reason the second time.
    const std::string archive = fmt::format("{}.zip", ++archives);
    savePacked("/vsizip/" + archive + "/a.vrt", mosaic(2, 2, {isService ? "./" + name : name + "2"}));
    checkRefused({archive}, cause);
  }
  checkRefused(
      {save("raw.vrt", oneBand("VRTRawRasterBand", "<SourceFilename>" + names[1] + "</SourceFilename>"))},
      "cannot be opened");
  CHECK(server.calls() == 0);
  server.call();
  CHECK(server.calls() == 1);
}

TEST_CASE_FIXTURE(Gis, "a mosaic cannot run Python, whatever the environment allows") {
  setenv("GDAL_VRT_ENABLE_PYTHON", "YES", 1);
  save("a.vrt", oneBand("VRTDerivedRasterBand", R"(<PixelFunctionType>run</PixelFunctionType>
    <PixelFunctionLanguage>Python</PixelFunctionLanguage><PixelFunctionCode>
def run(*values, **options):
    open("ran", "w").close()
</PixelFunctionCode>)"));
  checkRefused({"a.vrt"}, "Python");
  CHECK_FALSE(std::filesystem::exists("ran"));
  unsetenv("GDAL_VRT_ENABLE_PYTHON");
}
