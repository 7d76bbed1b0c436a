#include "streams/host_threads.h"

#include <pthread.h>
#include <sys/syscall.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "model/sanitizers.h"

namespace warpsan {
namespace {

namespace fs = std::filesystem;

constexpr const char* own_thread_name = "warpsan:own";

bool is_own(const fs::path& task) {
  std::string name;
  std::ifstream(task / "comm") >> name;
  return name == own_thread_name;
}

bool is_asleep(const fs::path& task) {
  std::string status;
  std::getline(std::ifstream(task / "stat"), status);
  const std::size_t name_end = status.rfind(')');
  return name_end == std::string::npos || status.compare(name_end, 3, ") S") == 0;
}

bool waits_without_limit(const fs::path& task) {
  std::ifstream call(task / "syscall");
  std::string number, address, operation, value, timeout;
  // Where the kernel does not say which call a thread is in, any sleep has to do.
  if (!(call >> number)) return is_asleep(task);
  call >> address >> operation >> value >> timeout;
  return number == std::to_string(SYS_futex) && timeout == "0x0";
}

}  // namespace

void mark_as_own_thread() { pthread_setname_np(pthread_self(), own_thread_name); }

unsigned count_active_host_threads(const std::vector<pid_t>& left_out) {
  unsigned active = 0;
  std::error_code error;
  for (const auto& task : fs::directory_iterator("/proc/self/task", error)) {
    if (std::ranges::count(left_out, std::stoi(task.path().filename())) > 0) continue;
    active += !is_own(task) && !waits_without_limit(task);
  }
  // ThreadSanitizer has a thread of its own, which wakes by the clock.
  return WARPSAN_THREAD_SANITIZER && active > 0 ? active - 1 : active;
}

}  // namespace warpsan
