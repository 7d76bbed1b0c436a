// What a test program says about itself in its header comments. tests/README.md lists the keys.
#pragma once

#include <set>

#include "cli/files.h"
#include "model/finding.h"
#include "model/words.h"

namespace warpsan {

struct Expectation {
  std::set<Kind> kinds;  // None for a clean program.
  std::set<Kind> also;
  std::set<Kind> may_warn;
  std::set<std::uint32_t> marked_lines;
  Words says;
  std::optional<std::string> compile_error;
  std::optional<std::string> output;
  Words flags;
  Words environment;
  unsigned seeds = 3;
  bool explores = false;
  bool needs_cccl3 = false;
  bool needs_mpi = false;
  bool has_fix = false;

  // Throws UsageError if the header is missing or wrong.
  static Expectation read(const fs::path& source);
};

}  // namespace warpsan
