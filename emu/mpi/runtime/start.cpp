// Puts warpsan's MPI functions in front of the library's, however the program was linked.
//
// Whoever links decides which library's MPI_Send a program gets, and that is often mpicxx or CMake. So a
// program that has loaded MPI starts itself once more, before any of its own code has run, with ours
// preloaded.
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdlib>
#include <string>

#include "abi/host.h"
#include "runtime/modules/library.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

// Holds the program's own LD_PRELOAD across the restart.
constexpr const char* saved_preload = "WARPSAN_SAVED_PRELOAD";

bool is_loaded(const char* symbol) { return dlsym(RTLD_DEFAULT, symbol) != nullptr; }

void restart_with_preload(char** arguments) {
  Dl_info runtime{};
  dladdr(reinterpret_cast<void*>(&restart_with_preload), &runtime);
  const std::string path = runtime.dli_fname;
  const int library = open((path.substr(0, path.rfind('/') + 1) + "libwarpsan_pmpi.so").c_str(), O_RDONLY);
  std::array<char, PATH_MAX> program{};
  if (library < 0 || readlink("/proc/self/exe", program.data(), program.size() - 1) < 0) return;

  const char* preload = std::getenv("LD_PRELOAD");
  setenv(saved_preload, preload != nullptr ? preload : "", 1);
  // LD_PRELOAD has no way to quote a path.
  setenv("LD_PRELOAD",
         fmt::format("/proc/{}/fd/{} {}", getpid(), library, std::getenv(saved_preload)).c_str(), 1);
  // UCX would take over the signals that end a run.
  setenv("UCX_ERROR_SIGNALS", "", 0);
  setenv("UCX_DEBUG_SIGNO", "0", 0);
  execv(program.data(), arguments);
}

[[gnu::constructor(101)]] void interpose_mpi(int, char** arguments) {
  if (is_loaded("PMPI_Init") && std::getenv(saved_preload) == nullptr && is_loaded_with_program())
    restart_with_preload(arguments);
  if (const char* preload = std::getenv(saved_preload)) {
    *preload != '\0' ? setenv("LD_PRELOAD", preload, 1) : unsetenv("LD_PRELOAD");
    unsetenv(saved_preload);
  }
}

// An MPI that is linked statically has no symbols to ask.
constinit std::atomic<bool> program_started_mpi = false;

// However MPI came to be used without passing through warpsan, the run must not pass for clean.
void report_unseen_mpi() {
  const auto is_initialized = reinterpret_cast<int (*)(int*)>(dlsym(RTLD_DEFAULT, "PMPI_Initialized"));
  const auto* has_seen_init = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "__warpsan_has_seen_mpi_init"));
  int flag = program_started_mpi ? 1 : 0;
  if (flag == 0 && is_initialized != nullptr) is_initialized(&flag);
  if (flag == 0 || (has_seen_init != nullptr && *has_seen_init)) return;
  Finding finding{Kind::unsupported,
                  "the program's MPI calls did not pass through warpsan, and were not checked"};
  finding.why =
      "warpsan sees calls of MPI's C functions in a shared library that is loaded when the program starts, "
      "if it was built with WARPSAN_MPI on";
  findings().report(std::move(finding));
}

[[gnu::constructor]] void check_mpi_at_exit() { before_summary(report_unseen_mpi); }

}  // namespace
}  // namespace warpsan

void __warpsan_starting_mpi() { warpsan::program_started_mpi = true; }

void __warpsan_bypassing_mpi(const char* function, const warpsan::abi::SourceLocation* where) {
  warpsan::Finding finding{warpsan::Kind::unsupported,
                           fmt::format("{} does not pass through warpsan, and was not checked", function)};
  finding.why = "warpsan itself uses MPI's profiling interface, which has room for one layer";
  warpsan::findings().report(std::move(finding.at(where, "call")));
}
