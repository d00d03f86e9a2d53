#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace meshkiln {

/// The cores that this process may run on; at least 1.
int usableCores();

/// No process here can hold more bytes than this: memory and swap, or a lower limit that is set.
std::uint64_t memoryCeiling();

/// Free bytes where `path` is or would be made; nothing if the file system does not say.
std::optional<std::uint64_t> freeDiskSpace(const std::filesystem::path& path);

}  // namespace meshkiln
