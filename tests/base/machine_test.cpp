#include "base/machine.hpp"

#include <sched.h>

#include "support/scratch.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

/// In cores; 0 for none.
int quotaOf(std::string_view membership) {
  return coreQuota(save("membership", membership), "groups").value_or(0);
}

void saveOldQuota(const std::string& group, std::string_view microseconds) {
  save(group + "/cpu.cfs_quota_us", microseconds);
  save(group + "/cpu.cfs_period_us", "100000\n");
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a quota is rounded up to whole cores") {
  for (const auto& [limit, cores] : std::map<std::string, int>{
           {"1000 100000\n", 1}, {"200000 100000\n", 2}, {"200001 100000\n", 3}, {"200000 50000\n", 4}}) {
    save("groups/cpu.max", limit);
    CHECK(quotaOf("0::/\n") == cores);
  }
}

TEST_CASE_FIXTURE(Scratch, "no limit, or one that cannot be read, is no quota") {
  CHECK_FALSE(coreQuota("absent", "groups").has_value());
  for (const char* limit : {"max 100000\n", "", "100000\n", "100000 0\n", "0 100000\n"}) {
    save("groups/cpu.max", limit);
    CHECK_FALSE(coreQuota(save("membership", "0::/\n"), "groups").has_value());
  }
  saveOldQuota("groups/cpu", "-1\n");
  CHECK_FALSE(coreQuota(save("membership", "2:cpu:/\n"), "groups").has_value());
}

TEST_CASE_FIXTURE(Scratch, "the tightest of a group and those above it binds") {
  save("groups/jobs/cpu.max", "300000 100000\n");
  save("groups/jobs/wide/cpu.max", "800000 100000\n");
  save("groups/jobs/open/cpu.max", "max 100000\n");
  save("groups/jobs/pod:narrow/cpu.max", "100000 100000\n");
  CHECK(quotaOf("0::/jobs/wide\n") == 3);
  CHECK(quotaOf("0::/jobs/open\n") == 3);
  CHECK(quotaOf("0::/jobs/pod:narrow\n") == 1);
  CHECK(quotaOf("0::/other\n") == 0);
}

TEST_CASE_FIXTURE(Scratch, "under cgroup v1 only the cpu controller's group counts") {
  saveOldQuota("groups/cpu/ours", "250000\n");
  saveOldQuota("groups/cpu/theirs", "100000\n");
  CHECK(quotaOf("5:cpuset:/theirs\n4:cpu,cpuacct:/ours\n1:name=systemd:/theirs\n0::/theirs\n") == 3);
  CHECK(quotaOf("4:cpuacct,cpu:/ours") == 3);
  CHECK(quotaOf("4:cpuacct:/ours\n") == 0);
}

TEST_CASE_FIXTURE(Scratch, "a container sees its own group at the top, under the host's name for it") {
  saveOldQuota("groups/cpu", "200000\n");
  CHECK(quotaOf("4:cpu,cpuacct:/docker/0123abcd\n") == 2);
}

TEST_CASE("the usable cores follow the affinity") {
  cpu_set_t before;
  REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  CHECK(usableCores() == 1);
  CHECK(sched_setaffinity(0, sizeof before, &before) == 0);
}
