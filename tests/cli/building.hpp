#pragma once

#include <nlohmann/json.hpp>

#include "format/read_meshes.hpp"
#include "support/geometry.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

using Json = nlohmann::json;

/// The test fails if the file has a fault.
inline std::vector<Mesh> meshesIn(const std::string& path) {
  std::vector<Mesh> meshes;
  readMeshes(path, {[&](const Mesh& mesh) { meshes.push_back(mesh); },
                    [&](const std::string& problem) { FAIL_CHECK(path, ": ", problem); }});
  return meshes;
}

inline std::vector<Mesh> built(const Words& words, const std::string& path = "out.glb") {
  runMeshkiln(words + Words{"-o", path});
  return meshesIn(path);
}

/// Status 2, one line that holds `naming`, and nothing written.
inline void checkRefused(const Words& words, std::string_view naming) {
  const auto before = contents();
  const Outcome outcome = runMeshkiln(words, 2);
  CHECK_MESSAGE(contains(outcome.err, naming), outcome.err, " lacks ", naming);
  CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
  CHECK(outcome.out.empty());
  CHECK(contents() == before);
}

}  // namespace meshkiln::test
