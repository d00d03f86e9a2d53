#pragma once

#include "build/index.hpp"
#include "build/job.hpp"

namespace meshkiln {

/// Refuses a job that is over a limit or would destroy a file; otherwise writes its meshes, maps and preview.
Summary run(const Job& job);

}  // namespace meshkiln
