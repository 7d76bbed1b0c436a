#include "memory/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace warpsan {

std::size_t usable_memory(const std::filesystem::path& root) {
  auto least = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups(root / "proc/self/cgroup");
  // A line is "0::/path" in version 2 of cgroups, and "4:memory:/path" in version 1.
  for (std::string line; std::getline(groups, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path top = root / (is_version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    for (std::filesystem::path group = line.substr(std::min(line.find('/'), line.size() - 1) + 1);;
         group = group.parent_path()) {
      std::size_t limit = 0;  // Stays 0 where the file is missing or says "max".
      std::ifstream(top / group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes")) >> limit;
      if (limit != 0) least = std::min(least, limit);
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

std::optional<std::size_t> address_space_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? std::nullopt : std::optional<std::size_t>(limit.rlim_cur);
}

}  // namespace warpsan
