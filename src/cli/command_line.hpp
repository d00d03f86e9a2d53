#pragma once

namespace meshkiln {

/// Parses the arguments and runs the subcommand. Returns the exit status, or throws.
int runCommandLine(int count, const char* const* arguments);

}  // namespace meshkiln
