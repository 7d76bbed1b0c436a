// nvcc's command line, read into what matters here. `run`, `explore` and `cc` all start from a Build.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cli/files.h"
#include "model/words.h"

namespace warpsan {

enum class Language : std::uint8_t { cuda, cxx, c, binary };

struct Input {
  fs::path file;
  Language language;
};

enum class Goal : std::uint8_t {
  link,
  compile,
  device_link,
  archive,
  preprocess,
  list_dependencies,
  list_archs,
  list_codes,
  version,
  ask_host_compiler,
  help
};

struct DependencyRequest {
  bool wanted = false;
  bool with_system_headers = true;
  bool phony_targets = false;
  fs::path file;
  std::string target;
};

struct Build {
  Goal goal = Goal::link;
  std::vector<Input> inputs;
  fs::path output;
  fs::path output_folder;
  DependencyRequest dependencies;

  unsigned arch = 80;
  char arch_suffix = 0;  // 'a' for sm_90a, and 'f' for sm_100f.
  std::string standard = "gnu++17";
  std::string c_standard = "gnu17";
  unsigned host_optimization = 1;
  bool host_debug_info = false;
  bool device_debug = false;  // Both sides are made for a debugger.
  bool relocatable = false;
  bool fuses_multiply_add = true;
  bool openmp = false;
  bool coverage = false;  // Of the host code, for gcov.
  bool checked = true;
  bool profile = false;

  std::vector<fs::path> include_folders;  // Also in `source_flags`.
  std::vector<fs::path> system_folders;   // Those of `include_folders` that hold libraries: -isystem.
  Words source_flags;                     // For clang, on both sides.
  Words host_flags;                       // For clang, on the host side.
  Words sanitizer_flags;                  // Also in `host_flags` and `link_flags`.
  Words link_flags;
  std::string host_compiler;  // It matters only if it is MPI's wrapper, and to `host_questions`.
  Words host_questions;       // Flags such as -dumpversion, which make a compiler answer and stop.

  // Texts that are compiled in place of these files. The compiler's messages are then dropped.
  std::map<std::string, std::string> changed_files;

  bool shared = false;
  bool verbose = false;
  bool dry_run = false;
  bool runs = false;
  Words run_arguments;
};

// Throws UsageError for a flag that nvcc does not have, or whose product warpsan cannot make.
Build read_nvcc_flags(const Words& words);

// Throws UsageError unless there are inputs, and each is a file that can be read.
void require_inputs(const Build& build);

// The architectures that clang can compile for, in ascending order.
const std::vector<unsigned>& known_archs();

}  // namespace warpsan
