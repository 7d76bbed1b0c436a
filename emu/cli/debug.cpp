#include "cli/debug.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/installation.h"
#include "cli/nvcc_flags.h"
#include "cli/script.h"
#include "report/report_files.h"
#include "report/suppressions.h"

namespace warpsan {
namespace {

// Without Python, gdb would run the program and never stop at a finding.
void require_gdb() {
  const std::string gdb = environment("WARPSAN_GDB").value_or("gdb");
  if (!is_present(gdb) && !find_on_path(gdb))
    throw UsageError(
        fmt::format("'warpsan debug' needs gdb, and '{}' is not installed; WARPSAN_GDB names another", gdb));
  if (execute({.words = {gdb, "-nx", "-batch", "-ex", "python pass"},
               .output = "/dev/null",
               .errors = "/dev/null"}) != 0)
    throw UsageError(fmt::format("'warpsan debug' needs a gdb with Python, and '{}' has none", gdb));
}

Invocation with_debug_build(Invocation invocation) {
  if (!names_script(invocation.operands)) {
    const Build build = read_nvcc_flags(invocation.operands);
    const auto is_source = [](const Input& input) { return input.language != Language::binary; };
    if (build.device_debug || std::ranges::none_of(build.inputs, is_source)) return invocation;
  }
  invocation.operands.insert(invocation.operands.begin(), "-G");
  return invocation;
}

// gdb needs the interpreter itself, and python3 may be a script that starts it.
void find_interpreter(Command& program) {
  const TemporaryFolder work;
  execute({.words = {program.program, "-c", "import sys; sys.stdout.write(sys.executable)"},
           .output = work / "path"});
  program.program = program.words.front() = read_file(work / "path").value_or("");
}

}  // namespace

void debug(const Invocation& invocation) {
  Options options = invocation.options;
  if (options.schedules || options.shard)
    throw UsageError("--schedules and --shard are only for 'warpsan explore'");
  if (options.ranks != 0)
    throw UsageError("'warpsan debug' follows one process, so it does not take --ranks");
  if (options.timeout_seconds > 0)
    throw UsageError("--timeout would end the program while gdb holds it; use Ctrl-C");
  require_gdb();
  const Suppressions readable_before_the_compile(options.suppression_files);
  const ReportFiles writable_before_the_compile(options);
  const Words breakpoints = std::exchange(options.breakpoints, {});
  const Words gdb_words = std::exchange(options.gdb_words, {});
  Command program = Program(with_debug_build(invocation)).command(options);
  if (names_script(invocation.operands)) find_interpreter(program);

  // The wrapper gives the program the argv[0] that it has under `run`.
  const Words wrapper{"bash", "-c", R"(exec -a "$0" "$@")", program.words.front()};
  Words words{installation().home / "bin/cuda-gdb", "-q", "-ex", "set exec-wrapper " + join_words(wrapper)};
  for (const std::string& where : breakpoints) append(words, {"-ex", "break " + where});
  append(words, {"-ex", "run"});
  append(words, gdb_words);
  append(words, {"--args", program.program});
  words.insert(words.end(), program.words.begin() + 1, program.words.end());
  replace_process({.words = words, .environment = program.environment});
}

}  // namespace warpsan
