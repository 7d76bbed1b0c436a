#include "cli/compare/compare.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/compare/difference.h"
#include "cli/compare/hardware.h"
#include "cli/nvcc_flags.h"
#include "report/report_files.h"
#include "report/text.h"

namespace warpsan {
namespace {

fs::file_time_type changed_at(const fs::path& file) {
  std::error_code absent;
  return last_write_time(file, absent);
}

// Passes the program's stdout on when it has ended. A file that an earlier run left does not count as
// written.
Recording watch(Command command, const std::vector<OutputFile>& files, const TemporaryFolder& work) {
  std::vector<fs::file_time_type> before;
  for (const OutputFile& file : files) before.push_back(changed_at(file.path));
  command.output = work / "stdout";
  Recording run{.status = execute(command), .output = read_file(command.output).value_or("")};
  for (std::size_t i = 0; i < files.size(); ++i) {
    const bool is_written = changed_at(files[i].path) != before[i] && fs::is_regular_file(files[i].path);
    run.files.push_back({files[i], is_written ? read_file(files[i].path) : std::nullopt});
  }
  std::fwrite(run.output.data(), 1, run.output.size(), stdout);
  std::fflush(stdout);
  return run;
}

// `--record main.cu util.cu` has forgotten the recording's name.
void require_replaceable(const std::string& path) {
  if (!is_present(path)) {
    if (access(fs::absolute(path).parent_path().c_str(), W_OK) == 0) return;
    throw UsageError(fmt::format("cannot write the recording '{}'", path));
  }
  if (!fs::is_regular_file(path) || (fs::file_size(path) != 0 && read_recording(path).gpu.empty()))
    throw UsageError(
        fmt::format("'{}' exists and is not a recording, so --record does not replace it", path));
}

int record(const CompareRequest& request, const Invocation& invocation) {
  if (invocation.options != parse_options(environment_options()).options)
    throw UsageError("--record runs on a real GPU, so it takes none of the emulator's options");
  require_replaceable(request.record);
  const RealGpu gpu = find_real_gpu();
  const TemporaryFolder work;
  Recording recording = watch(program_for(gpu, invocation, work), request.files, work);
  for (const auto& [file, bytes] : recording.files)
    if (!bytes)
      throw UsageError(
          fmt::format("the program ended with status {} and did not write '{}'; nothing is recorded",
                      recording.status, file.path));
  recording.gpu = gpu.name;
  recording.arch = gpu.arch;
  recording.arguments = invocation.arguments;

  const fs::path target = weakly_canonical(fs::absolute(request.record));
  const TemporaryFolder beside(target.parent_path());
  write_file(beside / "recording", render_recording(recording));
  rename(beside / "recording", target);
  fmt::print(stderr, "warpsan: recorded {} from {} (sm_{}), with exit status {}\n", request.record, gpu.name,
             gpu.arch, recording.status);
  return recording.status;
}

std::string describe(const Difference& difference, const Recording& recording, const Invocation& invocation) {
  std::string text = fmt::format("warpsan: {} differs from the recording\n  GPU:      {}\n  emulator: {}\n",
                                 difference.place, difference.on_gpu, difference.on_emulator);
  if (!difference.why.empty()) text += fmt::format("  why:      {}\n", difference.why);
  if (recording.gpu.empty()) return text;
  text += fmt::format("  recorded: on {} (sm_{})", printable(recording.gpu), recording.arch);
  if (recording.arguments != invocation.arguments)
    text += ", with other arguments: " + printable(join_words(recording.arguments));
  return text + "\n";
}

std::string describe(const Agreement& agreement, const Recording& recording) {
  std::string text =
      fmt::format("warpsan: the same as on {}: {} values and the exit status",
                  recording.gpu.empty() ? "the GPU" : printable(recording.gpu), agreement.values);
  if (agreement.largest_error > 0) text += fmt::format("; floats within {:.2g}", agreement.largest_error);
  if (agreement.times_left_out > 0) text += fmt::format("; times left out: {}", agreement.times_left_out);
  return text + "\n";
}

int check_against(const CompareRequest& request, Invocation invocation) {
  require_valid(request.leeway);
  const Recording recording = read_recording(request.against);
  if (std::ranges::count(request.rest, "--") == 0) invocation.arguments = recording.arguments;
  if (std::ranges::count(known_archs(), recording.arch) > 0 && !names_an_arch(invocation.operands) &&
      !names_built_program(invocation.operands))
    invocation.operands.insert(invocation.operands.begin(), fmt::format("-arch=sm_{}", recording.arch));
  std::vector<OutputFile> files;
  for (const WrittenFile& written : recording.files) files.push_back(written.file);

  const ReportFiles writable_before_the_compile(invocation.options);
  const Program program(invocation);
  const TemporaryFolder work;
  Recording run = watch(program.command(invocation.options), files, work);
  const int status = run.status;
  if (status == timeout_status && invocation.options.timeout_seconds > 0) return status;
  if (status == found_error_status) run.status = recording.status;  // The finding hides the program's own.

  const Agreement agreement = compare_runs(recording, run, request.leeway);
  if (agreement.difference)
    fmt::print(stderr, "{}  replay:   {}\n", describe(*agreement.difference, recording, invocation),
               program.replay_line(invocation.options));
  else if (status != found_error_status && !invocation.options.quiet)
    fmt::print(stderr, "{}", describe(agreement, recording));
  return status == found_error_status ? status : agreement.difference ? differs_status : 0;
}

}  // namespace

int compare(const Words& words) {
  const CompareRequest request = CompareRequest::read(words);
  const Invocation invocation = Invocation::read(request.rest);
  if (invocation.options.schedules) throw UsageError("--schedules is only for 'warpsan explore'");
  if (invocation.options.ranks != 0 || invocation.options.shard)
    throw UsageError("'warpsan compare' runs one process, so it takes neither --ranks nor --shard");
  return request.record.empty() ? check_against(request, invocation) : record(request, invocation);
}

}  // namespace warpsan
