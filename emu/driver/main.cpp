// The warpsan command.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "driver/cc.h"
#include "driver/explore/explore.h"
#include "driver/installation.h"
#include "driver/program.h"
#include "driver/toolchain.h"
#include "report/report_files.h"

namespace warpsan {
namespace {

void print_help(std::FILE* to) {
  fmt::print(to, R"(warpsan runs CUDA programs on the CPU, and finds their races, barrier and memory bugs.

usage:
  warpsan run     [options] [nvcc flags] FILE... [-- ARGS]   compile (cached) and run with checks
  warpsan explore [options] [nvcc flags] FILE... [-- ARGS]   run under many schedules and compare
  warpsan cc      NVCC-ARGUMENTS                             a drop-in for nvcc
  warpsan toolkit                                            print a folder laid out like a CUDA toolkit

FILE is source (.cu, .cpp, .c), objects, or one program that 'warpsan cc' built.

options:
{}  -arch=sm_NN            the modelled GPU (default sm_80)

exit status: 66 after an error finding, 2 for a wrong call or a failed compile, otherwise the program's own.
)",
             options_help());
}

[[noreturn]] void run(const Invocation& invocation) {
  if (invocation.options.schedules) throw UsageError("--schedules is only for 'warpsan explore'");
  const ReportFiles writable_before_the_compile(invocation.options);
  replace_process(Program(invocation).command(invocation.options));
}

int dispatch(const std::string& name, const Words& words) {
  if (name == "cc") return cc(words);
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (name == "help" || is_help(name) ||
      std::any_of(words.begin(), std::ranges::find(words, "--"), is_help)) {
    print_help(stdout);
    return 0;
  }
  if (name == "run") run(Invocation::read(words));
  if (name == "explore") return explore(Invocation::read(words));
  if (name == "debug") throw UsageError("'warpsan debug' is not supported by this version");
  if (name != "toolkit" && name != "--version")
    throw UsageError(
        fmt::format("unknown command '{}'; {}", name,
                    is_present(name) ? "try 'warpsan run " + name + "'" : "see 'warpsan --help'"));
  if (!words.empty())
    throw UsageError(fmt::format("'warpsan {}' takes no arguments; got '{}'", name, words.front()));
  fmt::print("{}\n", name == "toolkit" ? installation().home.string() : "warpsan " WARPSAN_VERSION);
  return 0;
}

}  // namespace
}  // namespace warpsan

int main(int argc, char** argv) {
  using namespace warpsan;
  try {
    forward_signals();
    if (argc > 1) return dispatch(argv[1], Words(argv + 2, argv + argc));
    print_help(stderr);
  } catch (const Interrupted& interrupted) {
    std::fflush(nullptr);
    std::signal(interrupted.signal, SIG_DFL);
    std::raise(interrupted.signal);
  } catch (const BuildFailed&) {
    // The tool has said why.
  } catch (const std::exception& error) {
    fmt::print(stderr, "warpsan: error: {}\n", error.what());
  }
  return UsageError::status;
}
