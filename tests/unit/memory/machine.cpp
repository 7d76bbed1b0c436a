#include "memory/machine.h"

#include "catch.h"
#include "cli/process.h"

using namespace warpsan;

namespace {

// With these files under the root.
std::size_t usable_with(std::initializer_list<std::pair<const char*, const char*>> files) {
  const TemporaryFolder root;
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    write_file(root / name, text);
  }
  return usable_memory(root / "");
}

}  // namespace

TEST_CASE("the lowest limit of a process's cgroup and of those above it counts") {
  CHECK(usable_with({{"proc/self/cgroup", "0::/jobs/ci/step\n"},
                     {"sys/fs/cgroup/jobs/ci/step/memory.max", "max\n"},
                     {"sys/fs/cgroup/jobs/ci/memory.max", "2000000\n"},
                     {"sys/fs/cgroup/jobs/memory.max", "3000000\n"},
                     {"sys/fs/cgroup/other/memory.max", "1000000\n"}}) == 2000000);
  CHECK(usable_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "4000000\n"}}) == 4000000);
  CHECK(usable_with({{"proc/self/cgroup", "5:cpu:/a\n4:memory:/b\n"},
                     {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "1000000\n"},
                     {"sys/fs/cgroup/memory/b/memory.limit_in_bytes", "5000000\n"}}) == 5000000);
}

TEST_CASE("a cgroup with no limit leaves the machine's memory") {
  CHECK(usable_with({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "max\n"}}) ==
        usable_with({}));
  CHECK(usable_with({}) > 5000000);
}
