// The warpsan command.
#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "cli/cc.h"
#include "cli/compare/compare.h"
#include "cli/debug.h"
#include "cli/doctor.h"
#include "cli/explore/explore.h"
#include "cli/explore/shards.h"
#include "cli/fix/fix.h"
#include "cli/help.h"
#include "cli/installation.h"
#include "cli/nvrtc/nvrtc.h"
#include "cli/nvrtc/nvvm.h"
#include "cli/program.h"
#include "cli/ranks/job.h"
#include "cli/ranks/link.h"
#include "cli/toolchain.h"
#include "report/report_files.h"
#include "report/suppressions.h"

namespace warpsan {
namespace {

int run(const Invocation& invocation) {
  if (invocation.options.schedules) throw UsageError("--schedules is only for 'warpsan explore'");
  if (invocation.options.shard) throw UsageError("--shard is only for 'warpsan explore'");
  const Suppressions readable_before_the_compile(invocation.options.suppression_files);
  if (invocation.options.ranks != 0) return run_on_ranks(invocation);
  const ReportFiles writable_before_the_compile(invocation.options);
  replace_process(Program(invocation).command(invocation.options));
}

Invocation without_debugger(const Words& words) {
  Invocation invocation = Invocation::read(words);
  if (!invocation.options.breakpoints.empty() || !invocation.options.gdb_words.empty())
    throw UsageError("--break and --gdb are only for 'warpsan debug'");
  return invocation;
}

int print(const std::string& text) {
  fmt::print("{}", text);
  return 0;
}

int dispatch(const std::string& name, const Words& words) {
  if (name == "cc") return cc(words);
  if (name == "complete") return print(complete(words));
  const auto is_help = [](const std::string& word) { return word == "--help" || word == "-h"; };
  if (name == "help" || is_help(name)) return print(help_for(words.empty() ? "" : words.front()));
  if (std::any_of(words.begin(), std::ranges::find(words, "--"), is_help)) return print(help_for(name));
  if (name == "explain") return print(explain_kinds(words));
  if (name == "completion") return print(completion_script(words));
  if (name == "merge") return merge(words);
  if (name == "supervise-rank" && words.size() == 1) return supervise_rank(words.front());
  if (name == "lower-kernel") return lower_kernel(words);
  if (name == "nvrtc-compile") return nvrtc_compile();
  if (name == "nvvm-compile") return nvvm_compile();
  if (name == "nvrtc-link") return nvrtc_link(words);
  if (name == "run") return run(without_debugger(words));
  if (name == "explore") return explore(without_debugger(words));
  if (name == "fix") return fix_program(without_debugger(words));
  if (name == "compare") return compare(words);
  if (name == "debug") debug(Invocation::read(words));
  if (name != "toolkit" && name != "doctor" && name != "--version")
    throw UsageError(
        fmt::format("unknown command '{}'; {}", name,
                    is_present(name) ? "try 'warpsan run " + name + "'" : "see 'warpsan --help'"));
  if (!words.empty())
    throw UsageError(fmt::format("'warpsan {}' takes no arguments; got '{}'", name, words.front()));
  if (name == "doctor") return doctor();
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
    fmt::print(stderr, "{}", help_for(""));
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
