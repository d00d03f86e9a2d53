#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace meshkiln {

inline constexpr const char* kOutOfMemory =
    "out of memory; use smaller chunks (--chunk) or fewer threads (-j)";

/// The cores that this process may run on, within its container's quota; at least 1.
int usableCores();

/// The control groups' CPU quota, rounded up to whole cores. The paths stand for /proc/self/cgroup and
/// /sys/fs/cgroup.
std::optional<int> coreQuota(const std::filesystem::path& membership, const std::filesystem::path& groups);

/// No process here can hold more bytes than this: memory and swap, or a lower limit that is set.
std::uint64_t memoryCeiling();

/// Free bytes where `path` is or would be made; nothing if the file system does not say.
std::optional<std::uint64_t> freeDiskSpace(const std::filesystem::path& path);

}  // namespace meshkiln
