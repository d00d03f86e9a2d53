#include "base/temporaries.hpp"

#include "base/error.hpp"
#include "support/scratch.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

TEST_CASE_FIXTURE(Scratch, "a lock makes its folder again if the run that it waited for removed it") {
  std::optional<FolderLock> failing(std::in_place, "a/b", Owner{"name"}, [] {});
  {
    const FolderLock waiting("a/b", {"name"}, [&] {
      failing.reset();
      CHECK_FALSE(fs::exists("a"));
    });
    CHECK_FALSE(failing);
    CHECK(contents("a/b").size() == 1);
  }
  CHECK_FALSE(fs::exists("a"));
}

TEST_CASE_FIXTURE(Scratch, "a lock gives up on a folder that cannot be made again") {
  fs::create_directory("gone");
  fs::current_path("gone");
  fs::remove("../gone");
  CHECK(contains(messageOf<RunError>([] { const FolderLock lock(".", {"name"}, [] {}); }), "cannot write"));
}

TEST_CASE_FIXTURE(Scratch, "only a rerun removes what a run on another node may still be writing") {
  const std::string ours = newTemporaryToken({"a.glb"});
  const std::string name = temporaryName(ours.substr(0, ours.find('.')) + ".othernode.1-2-0", 0);
  save(name, "");
  removeAbandonedTemporariesBeside("b.glb", {"b.glb"});
  CHECK(fs::exists(name));
  removeAbandonedTemporariesBeside("a.glb", {"a.glb"});
  CHECK_FALSE(fs::exists(name));
}
