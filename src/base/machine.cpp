#include "base/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <thread>

namespace meshkiln {

int usableCores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

std::uint64_t memoryCeiling() {
  struct sysinfo system {};
  if (sysinfo(&system) != 0) return std::numeric_limits<std::uint64_t>::max();
  std::uint64_t ceiling = std::uint64_t{system.totalram} * system.mem_unit;
  // A container's limit, under cgroup v2 and v1.
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    if (std::uint64_t limit = 0; std::ifstream(path) >> limit) ceiling = std::min(ceiling, limit);
  }
  ceiling += std::uint64_t{system.totalswap} * system.mem_unit;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) ceiling = std::min<std::uint64_t>(ceiling, limit.rlim_cur);
  }
  return ceiling;
}

std::optional<std::uint64_t> freeDiskSpace(const std::filesystem::path& path) {
  struct statvfs disk {};
  std::filesystem::path place = path;
  while (statvfs(place.empty() ? "." : place.c_str(), &disk) != 0) {
    if (place == place.parent_path()) return std::nullopt;
    place = place.parent_path();
  }
  if (disk.f_blocks == 0) return std::nullopt;
  return std::uint64_t{geteuid() == 0 ? disk.f_bfree : disk.f_bavail} * disk.f_frsize;
}

}  // namespace meshkiln
