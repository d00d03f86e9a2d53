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
#include <vector>

namespace meshkiln {

namespace {

constexpr const char* kMembership = "/proc/self/cgroup";
constexpr const char* kGroups = "/sys/fs/cgroup";

/// The folders whose limits bind this process: those of its own control group and all above it, under
/// cgroup v2 and under v1's `controller`. A container sees only the topmost.
std::vector<std::filesystem::path> bindingGroups(const std::filesystem::path& membership,
                                                 const std::filesystem::path& groups,
                                                 const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream lines(membership);
  for (std::string id, controllers, own;
       std::getline(lines, id, ':') && std::getline(lines, controllers, ':') && std::getline(lines, own);) {
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    folders.push_back(controllers.empty() ? groups : groups / controller);
    for (const auto& part : std::filesystem::path(own).relative_path())
      folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace

std::optional<int> coreQuota(const std::filesystem::path& membership, const std::filesystem::path& groups) {
  std::optional<int> least;
  for (const auto& folder : bindingGroups(membership, groups, "cpu")) {
    std::int64_t quota = 0;
    std::int64_t period = 0;
    const bool found = std::ifstream(folder / "cpu.max") >> quota >> period ||
                       (std::ifstream(folder / "cpu.cfs_quota_us") >> quota &&
                        std::ifstream(folder / "cpu.cfs_period_us") >> period);
    if (!found || quota <= 0 || period <= 0) continue;
    const auto cores = static_cast<int>((quota + period - 1) / period);
    least = std::min(cores, least.value_or(cores));
  }
  return least;
}

int usableCores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
  return std::min(cores, coreQuota(kMembership, kGroups).value_or(cores));
}

std::uint64_t memoryCeiling() {
  struct sysinfo system {};
  if (sysinfo(&system) != 0) return std::numeric_limits<std::uint64_t>::max();
  std::uint64_t ceiling = std::uint64_t{system.totalram} * system.mem_unit;
  static const std::uint64_t kQuota = [] {
    std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
    for (const auto& folder : bindingGroups(kMembership, kGroups, "memory")) {
      for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
        if (std::uint64_t limit = 0; std::ifstream(folder / name) >> limit) least = std::min(least, limit);
      }
    }
    return least;
  }();
  ceiling = std::min(ceiling, kQuota);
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
