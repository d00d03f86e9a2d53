#include "target/read_manifest.hpp"

#include "base/error.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {
namespace {

const std::string kManifest = R"({"version": 1, "preset": {"output": {"precision": 3}}, "files": [
  {"path": "a.obj", "role": "mesh", "bytes": 41, "xxh128": "0", "chunk": [42, 43], "lod": 44, "vertices": 45,
   "triangles": 46, "bounds": [[0, 0, 0], [1, 0, 1]], "order": 47}], "vertices": 0})";

std::string savedWith(std::string_view old, std::string_view replacement) {
  return save("a.manifest.json",
              std::string(kManifest).replace(kManifest.find(old), old.size(), replacement));
}

std::string refusalOf(const std::string& path) {
  return messageOf<InputError>([&] { readManifest(path, [](const ManifestEntry&) {}); });
}

int salvagedFrom(const std::string& path) {
  int entries = 0;
  salvageEntries(path, [&](const ManifestEntry&) { ++entries; });
  return entries;
}

TEST_CASE_FIXTURE(Scratch, "a count that is no whole number from 0 is damage") {
  const std::string sound = save("sound.manifest.json", kManifest);
  CHECK(readManifest(sound, [](const ManifestEntry& entry) { CHECK(entry.level == 44); }).precision == 3);
  CHECK(salvagedFrom(sound) == 1);
  for (const char* wrong : {"-1e308", "1e39", "-1", "0.5"}) {
    CAPTURE(wrong);
    for (const char* count : {"41", "42", "43", "44", "45", "46", "47"}) {
      CAPTURE(count);
      const std::string path = savedWith(count, wrong);
      CHECK(contains(refusalOf(path), "damaged"));
      CHECK(salvagedFrom(path) == 0);
    }
    CHECK(contains(refusalOf(savedWith("3", wrong)), "damaged"));
  }
}

TEST_CASE_FIXTURE(Scratch, "a zero byte in a name cannot hide a way out of the folder") {
  const std::string path = savedWith("a.obj", R"(..\u0000.obj)");
  CHECK(contains(refusalOf(path), "outside its folder"));
  CHECK(salvagedFrom(path) == 0);
}

}  // namespace
}  // namespace meshkiln::test
