// The program that `run` and `explore` are asked about, built if it came as source.
#pragma once

#include "cli/nvcc_flags.h"
#include "cli/process.h"
#include "cli/ranks/installed_mpi.h"
#include "model/options.h"

namespace warpsan {

struct Invocation {
  Options options;
  Words operands;                                      // nvcc's flags and the files.
  Words arguments;                                     // The program's own, after "--".
  std::map<std::string, std::string> changed_files{};  // See Build.

  // `words` follow the name of the command, and override WARPSAN_OPTIONS.
  static Invocation read(const Words& words);
};

// Throws UsageError unless the operands describe a program to run.
Build read_flags_of_program(const Words& operands);

// Whether they are one executable, and nothing else.
bool names_built_program(const Words& operands);

// Whether the executable runs on warpsan.
bool links_runtime(const fs::path& program);

// The argv[0] of a program that is built from `source`. Programs look for their data beside it.
std::string name_for_program(const fs::path& source);

class Program {
 public:
  // Throws UsageError or BuildFailed.
  explicit Program(const Invocation& invocation);

  // What runs it with these options.
  [[nodiscard]] Command command(const Options& options) const;

  // The same, as the user would type it.
  [[nodiscard]] std::string replay_line(const Options& options) const;

  // With --ranks, the one that it is linked with.
  [[nodiscard]] const InstalledMpi& mpi() const { return *mpi_; }

 private:
  void build_or_find(const Invocation& invocation);

  std::optional<InstalledMpi> mpi_;
  Command command_;  // Without the options.
  std::string operands_;
};

}  // namespace warpsan
