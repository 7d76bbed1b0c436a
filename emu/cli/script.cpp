#include "cli/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "cli/installation.h"
#include "cli/toolchain.h"

namespace warpsan {
namespace {

constexpr std::chrono::days unused_builds_stay{30};

bool is_script_word(const std::string& word) {
  return word == "--module" || word.starts_with("--module=") || (word.ends_with(".py") && word[0] != '-');
}

std::string in_front_of(const char* variable, const fs::path& folder) {
  const std::optional<std::string> others = environment(variable);
  return fmt::format("{}={}{}", variable, folder.string(), others ? ':' + *others : "");
}

// Where the frameworks keep what they compile. They would not notice another warpsan, or other flags.
fs::path folder_for_builds(const Words& flags) {
  const fs::path all = canonical(cache_folder()) / "python";
  fs::path own = all / Digest(tools_digest()).add(flags).text();
  create_directories(own);
  const auto now = fs::file_time_type::clock::now();
  std::error_code ignored;
  last_write_time(own, now, ignored);
  for (const fs::directory_entry& other : fs::directory_iterator(all))
    if (other.last_write_time(ignored) + unused_builds_stay < now) remove_all(other, ignored);
  return own;
}

}  // namespace

bool names_script(const Words& operands) { return std::ranges::any_of(operands, is_script_word); }

Command command_for_script(const Words& operands) {
  const auto first = std::ranges::find_if(operands, is_script_word);
  const bool takes_name = *first == "--module";
  if (takes_name && first + 1 == operands.end()) throw UsageError("--module needs the name of a module");
  Words flags(operands.begin(), first);
  flags.insert(flags.end(), first + (takes_name ? 2 : 1), operands.end());
  Build build = read_nvcc_flags(flags);
  if (!build.inputs.empty())
    throw UsageError(
        fmt::format("a Python program is one file or module, and its own arguments follow '--'; got '{}'",
                    build.inputs.front().file.string()));

  const std::optional<fs::path> python = find_on_path("python3", Links::keep);
  if (!python)
    throw UsageError("there is no python3 on PATH; activate the environment that has your packages");
  Command command{{*python}, *python};
  if (first->starts_with("--module")) {
    append(command.words, {"-m", takes_name ? first[1] : first->substr(first->find('=') + 1)});
  } else {
    build.inputs.push_back({*first, Language::binary});
    require_inputs(build);
    command.words.push_back(*first);
  }

  const fs::path& home = installation().home;
  command.environment = {in_front_of("PYTHONPATH", home / "python"), in_front_of("PATH", home / "bin"),
                         // The runtime is opened late, and needs the fastest kind of thread-local storage.
                         in_front_of("GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=32768"),
                         "CUDA_HOME=" + home.string(), "CUDA_PATH=" + home.string(),
                         fmt::format("WARPSAN_PYTHON_ARCH={}", build.arch),
                         "WARPSAN_PYTHON_FLAGS=" + join_words(flags),
                         "WARPSAN_PYTHON_CLANG=" + (llvm_tools() / "clang++").string(),
                         "WARPSAN_PYTHON_BUILDS=" + folder_for_builds(flags).string(),
                         "WARPSAN_SANDBOX_SPARES=" + canonical(cache_folder()).string()};
  return command;
}

}  // namespace warpsan
