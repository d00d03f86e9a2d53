#include "base/file_set.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "base/error.hpp"
#include "support/scratch.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;

TEST_CASE_FIXTURE(Scratch, "files appear together on commit, and not before") {
  FileSet files("a.obj", "mesh", true);
  files.main().write("mesh");
  files.add("a.mtl", "material").write(std::string(200'000, 'm'));
  CHECK_FALSE(fs::exists("a.obj"));
  CHECK_FALSE(fs::exists("a.mtl"));
  const auto written = files.commit();
  CHECK(contents() == Files{{"a.obj", "mesh"}, {"a.mtl", std::string(200'000, 'm')}});
  REQUIRE(written.size() == 2);
  CHECK(written[0].name == "a.obj");
  CHECK(written[1].bytes == 200'000);
  CHECK(written[1].xxh128 == hashOf(load("a.mtl")));
}

TEST_CASE("the hash is the one that xxh128sum prints") {
  CHECK(hashOf("") == "99aa06d3014798d86001c324468d497f");
}

TEST_CASE_FIXTURE(Scratch, "an abandoned set leaves the old files and no new folder") {
  save("a.obj", "old");
  {
    const MadeFolders folders("new/deep/");
    FileSet deep("new/deep/b.obj", "mesh", false);
    FileSet files("a.obj", "mesh", false);
    files.main().write("new");
  }
  CHECK(contents() == Files{{"a.obj", "old"}});
  CHECK_FALSE(fs::exists("new"));
}

TEST_CASE_FIXTURE(Scratch, "a failed last rename puts the companions back") {
  save("a.mtl", "old");
  {
    FileSet files("a.obj", "mesh", false);
    files.add("a.mtl", "material").write("new");
    files.add("a.png", "texture").write("new");
    fs::create_directory("a.obj");
    CHECK(contains(messageOf<RunError>([&] { files.commit(); }), "a.obj"));
  }
  CHECK(contents() == Files{{"a.mtl", "old"}});
}

TEST_CASE_FIXTURE(Scratch, "a gap is filled last and counts in the hash, in a file and in a pipe") {
  REQUIRE(mkfifo("pipe", 0600) == 0);
  const Descriptor reader(open("pipe", O_RDONLY | O_NONBLOCK));
  for (const char* path : {"file", "pipe"}) {
    FileSet files(path, "mesh", true);
    files.main().leaveGap(4);
    files.main().write("body");
    files.main().fillGap("head");
    CHECK(files.commit()[0].xxh128 == hashOf("headbody"));
  }
  std::string piped(8, ' ');
  CHECK(read(reader.get(), piped.data(), piped.size()) == 8);
  CHECK(piped == "headbody");
  CHECK(load("file") == "headbody");
  CHECK(fs::is_fifo("pipe"));
}

TEST_CASE_FIXTURE(Scratch, "a link is written through and the old permissions are kept") {
  save("store/real", "old");
  fs::permissions("store/real", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("store/real", "link");
  FileSet files("link", "mesh", false);
  files.main().write("new");
  files.commit();
  CHECK(fs::is_symlink("link"));
  CHECK(load("store/real") == "new");
  CHECK(fs::status("store/real").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_FIXTURE(Scratch, "a sweep takes a dead run's temporaries and spares a live one's") {
  save(temporaryName("dead", 0), "x");
  save(temporaryName("dead", 1), "x");
  save(".meshkiln-notes", "mine");
  FileSet live("a.obj", "mesh", false);
  live.add("a.mtl", "material").close();
  removeAbandonedTemporaries(".", {});
  live.commit();
  CHECK(contents() == Files{{".meshkiln-notes", "mine"}, {"a.obj", ""}, {"a.mtl", ""}});
}
