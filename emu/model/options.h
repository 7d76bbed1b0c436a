// The options of one run, as the command line or WARPSAN_OPTIONS gives them.
//
// Invariant: parse_options(to_words(options)).options == options.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"
#include "model/patterns.h"
#include "model/words.h"

namespace warpsan {

// Seed 0 is index order and this seed is its mirror image. Every other seed draws a schedule.
inline constexpr std::uint64_t reverse_order_seed = UINT64_MAX;

// One launch starts these blocks first, in this order, and the rest in index order. No block is listed twice,
// but one may lie outside the grid.
struct BlockOrder {
  std::uint64_t launch = 0;
  std::vector<std::uint64_t> first{};

  bool operator==(const BlockOrder&) const = default;
};

// One of the parts of an exploration.
struct Shard {
  unsigned index = 0;  // From 0.
  unsigned count = 1;

  bool operator==(const Shard&) const = default;
};

struct Options {
  std::uint64_t seed = 1;
  unsigned jobs = 0;  // 0: the cores that the process may use.
  std::bitset<kind_count> checks = std::bitset<kind_count>()
                                       .set()
                                       .reset(static_cast<std::size_t>(Kind::leak))
                                       .reset(static_cast<std::size_t>(Kind::uninitialized_load));
  bool loose_order =
      false;  // Blocks that observe one another may run on several workers, in no seeded order.
  bool fibers_only = false;  // Also for kernels that could run as loops over their threads.
  bool strict = false;
  unsigned devices = 1;
  unsigned multiprocessors = 0;  // 0: as many as the card has.
  bool quiet = false;
  double timeout_seconds = 0;  // 0: none.
  std::string json_file{};
  std::string html_file{};
  bool pictures = false;  // For the JSON report, from which another process may make the page.
  bool profile = false;
  bool ungrouped = false;  // Races with one cause stay apart, and the JSON report has their remedies.
  std::optional<unsigned> schedules{};
  std::string sarif_file{};
  Words suppression_files{};
  std::string new_suppressions_file{};
  Words kernels{};  // Patterns. With none, every kernel that is not skipped is checked.
  Words skipped_kernels{};
  std::vector<ThreadPattern> printing_threads{};  // With none, all print.

  unsigned ranks = 0;  // 0: the program is started by itself.
  std::optional<Shard> shard{};

  // For `debug`.
  Words breakpoints{};
  Words gdb_words{};

  // What `explore` uses to explain a difference between two schedules.
  std::string trace_file{};
  std::optional<BlockOrder> order{};
  std::uint64_t first_seeded_launch = 0;  // Launches outside this range run in index order.
  std::uint64_t end_seeded_launch = UINT64_MAX;
  std::uint64_t seeded_choices = UINT64_MAX;  // An MPI job's later choices go in index order.

  [[nodiscard]] bool enabled(Kind kind) const { return checks[static_cast<std::size_t>(kind)]; }
  [[nodiscard]] bool draws() const { return pictures || !html_file.empty(); }
  [[nodiscard]] bool checks_kernel(const std::string& name) const;
  // Whether its kind and its kernel are checked. What ends a launch is reported in every kernel.
  [[nodiscard]] bool wants(const Finding& finding) const;
  // For a process whose JSON report another will merge and publish: it prints and writes nothing.
  [[nodiscard]] Options for_part() const;
  bool operator==(const Options&) const = default;
};

struct ParsedOptions {
  Options options;
  Words rest;  // The words that are not ours, in their order.
};

// Of an option that is given twice the last counts, but --checks and those for lists add up. Throws
// UsageError.
ParsedOptions parse_options(const Words& words);

// The words of WARPSAN_OPTIONS. Throws UsageError if they are not all options of a single run.
Words environment_options();

// The seed, and every other option that differs from its default.
Words to_words(const Options& options);

// Only those that decide what a run finds.
Words replay_words(const Options& options);

// "5,2-4", as --order takes them.
std::string block_list(const std::vector<std::uint64_t>& blocks);

// One line for each option.
std::string options_help();

// The environment variable by which a process knows that a program on warpsan started it.
inline constexpr const char* root_variable = "WARPSAN_ROOT";

}  // namespace warpsan
