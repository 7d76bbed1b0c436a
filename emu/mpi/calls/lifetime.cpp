// How a process joins a job, and the ways in which it leaves.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "model/job_folder.h"
#include "mpi/calls/requests.h"
#include "mpi/runtime/standstill.h"
#include "runtime/session/job_member.h"

// The runtime looks for this.
extern "C" {
bool __warpsan_has_seen_mpi_init = false;
}

namespace warpsan::mpi {
namespace {

std::atomic<Rank*> current = nullptr;

// Set if `warpsan run --ranks` has started the job.
const char* commands_folder() { return std::getenv(job_folder::variable); }

void mark(const std::string& name) {
  if (commands_folder() != nullptr) close(creat(fmt::format("{}/{}", commands_folder(), name).c_str(), 0600));
}

std::vector<pid_t> list_threads() {
  std::vector<pid_t> threads;
  DIR* tasks = opendir("/proc/self/task");
  if (tasks == nullptr) return threads;
  while (const dirent* task = readdir(tasks)) threads.push_back(std::atoi(task->d_name));
  closedir(tasks);
  return threads;
}

// On one machine the folder is a temporary one. Several must share the working folder.
void share_report(const Channel& channel) {
  std::array<char, PATH_MAX> text{};
  gethostname(text.data(), text.size() - 1);
  const std::vector<std::string> hosts = channel.share(text.data());
  std::string folder;
  if (channel.rank() == 0) {
    const char* temporary = std::getenv("TMPDIR");
    const char* parent = std::ranges::count(hosts, hosts[0]) < channel.size() ? "."
                         : temporary != nullptr && *temporary != '\0'         ? temporary
                                                                              : "/tmp";
    folder = fmt::format("{}/.warpsan-job-XXXXXX",
                         realpath(parent, text.data()) != nullptr ? text.data() : parent);
    if (mkdtemp(folder.data()) == nullptr) folder.clear();
  }
  folder = channel.share(folder)[0];
  const std::vector<std::string> can_write = channel.share(access(folder.c_str(), W_OK) == 0 ? "yes" : "no");
  if (std::ranges::count(can_write, "no") == 0)
    return join_job({folder, channel.rank(), channel.size(), [] { return !has_rank(); },
                     [](int status) { real<"Abort">(abi().comm_world, status); }});
  if (channel.rank() != 0) return;
  rmdir(folder.c_str());
  std::fprintf(stderr, "warpsan: the ranks have no folder that all can write, so each reports by itself\n");
}

// Null if warpsan can follow this library's calls.
const char* find_obstacle() {
  if (!is_known_library()) return "this MPI library, which is neither Open MPI nor of MPICH's family,";
  // They call the profiling interface themselves.
  if (abi().is_open_mpi && dlsym(RTLD_DEFAULT, "mpi_init_") != nullptr) return "Open MPI's Fortran bindings";
  return nullptr;
}

int initialize(const Call& call) {
  if (std::exchange(__warpsan_has_seen_mpi_init, true)) return call.forward();
  mark(job_folder::joined);
  if (const char* obstacle = find_obstacle()) call.give_up(obstacle);
  const std::vector<pid_t> programs_threads = list_threads();
  if (const int error = call.forward(); error != success) return error;
  std::vector<pid_t> library_threads = list_threads();
  std::erase_if(library_threads,
                [&](pid_t thread) { return std::ranges::count(programs_threads, thread) > 0; });
  int level = 0;
  real<"Query_thread">(&level);
  current = new Rank(level == thread_multiple, library_threads);
  standstill::Processes processes;
  for (const std::string& process : rank().channel().share(std::to_string(getpid())))
    processes.insert(std::stoi(process));
  standstill::set_job(std::move(processes), std::move(library_threads));
  if (commands_folder() == nullptr && rank().channel().size() > 1) share_report(rank().channel());
  return success;
}

int finalize(const Call& call) {
  int own = 0;
  if (__warpsan_has_seen_mpi_init) real<"Comm_rank">(abi().comm_world, &own);
  if (has_rank()) {
    close_requests();
    rank().meet(call, rank().communicator(call, abi().comm_world));
    rank().close();
    current = nullptr;
  }
  const int error = call.forward_unlocked();
  mark(job_folder::finalized(own));
  return error;
}

// The library would kill every rank before any had written its report.
int abort_job(const Call& call, Handle, int code) {
  if (!has_rank()) return call.forward();
  std::fflush(nullptr);
  std::fprintf(stderr, "warpsan: rank %d called MPI_Abort with the code %d\n", rank().channel().rank(), code);
  if (commands_folder() != nullptr) std::_Exit(code);
  end_report();
  return call.forward();
}

}  // namespace

bool has_rank() { return current != nullptr; }

Rank& rank() { return *current; }

void leave_if_job_is_over() {
  if (commands_folder() == nullptr ||
      access(fmt::format("{}/{}", commands_folder(), job_folder::over).c_str(), F_OK) != 0)
    return;
  mark(job_folder::cut);
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

WARPSAN_MPI_WHEN(always, Init, initialize)
WARPSAN_MPI_WHEN(always, Init_thread, initialize)
WARPSAN_MPI_WHEN(always, Finalize, finalize)
WARPSAN_MPI_WHEN(always, Abort, abort_job)

// Device memory is the host's here, so every library can use it.
extern "C" int MPIX_Query_cuda_support() { return 1; }

extern "C" int MPIX_GPU_query_support(int kind, int* is_supported) {
  constexpr int cuda = 0;
  *is_supported = kind == cuda ? 1 : 0;
  return success;
}

}  // namespace warpsan::mpi
