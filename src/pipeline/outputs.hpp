#pragma once

#include "pipeline/job.hpp"

namespace meshkiln {

/// Every chunk goes into one file or stream, which appears at the end.
Summary writeOneFile(const Job& job);

/// Each chunk's files appear as it is done; the manifest comes last.
Summary writeFolder(const Job& job);

}  // namespace meshkiln
