#include "model/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <set>

#include "model/option_help.h"

namespace warpsan {
namespace {

constexpr unsigned max_jobs = 1024;
constexpr unsigned max_devices = 16;
constexpr unsigned max_ranks = 256;
constexpr unsigned max_schedules = 100'000;
constexpr double max_timeout_seconds = 1e9;
constexpr std::size_t max_ordered_blocks = 1 << 20;

// Thrown by the reader of a value, with what the option takes.
struct Expected {
  std::string what;
};

template <class T>
T number(std::string_view text, T least, T most, std::string what) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !(value >= least && value <= most))
    throw Expected{std::move(what)};
  return value;
}

std::uint64_t index(std::string_view text, std::string what) {
  return number<std::uint64_t>(text, 0, UINT64_MAX, std::move(what));
}

unsigned count(std::string_view text, unsigned least, unsigned most) {
  return number(text, least, most, fmt::format("a number from {} to {}", least, most));
}

std::string file_name(const std::string& text) {
  if (text.empty() || text.starts_with('-')) throw Expected{"a file name"};
  return text;
}

std::string pattern(const std::string& text) {
  if (text.empty() || text.starts_with('-')) throw Expected{"a kernel's name, or a pattern such as 'scan*'"};
  return text;
}

ThreadPattern thread_pattern(const std::string& text) {
  const std::optional<ThreadPattern> threads = ThreadPattern::read(text);
  if (!threads) throw Expected{"BLOCK:THREAD, such as 0:0-31, '*:0' or 2,1:0,0"};
  return *threads;
}

void append_each(Words& words, const std::string& option, const Words& values) {
  for (const std::string& value : values) append(words, {option, value});
}

// Without the separator, both halves are the whole text.
std::pair<std::string_view, std::string_view> halves(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, text};
  return {text.substr(0, at), text.substr(at + 1)};
}

void read_checks(std::string_view list, std::bitset<kind_count>& checks) {
  const auto wrong = [] {
    Words names;
    for (std::size_t i = 0; i < kind_count; ++i)
      if (static_cast<Kind>(i) != Kind::unsupported) names.emplace_back(name_of(static_cast<Kind>(i)));
    return Expected{
        fmt::format("default, none, KIND or no-KIND, where KIND is one of {}", fmt::join(names, ", "))};
  };
  const Words items = split_at(list, ',');
  if (items.empty()) throw wrong();
  for (const std::string_view item : items) {
    const bool drops = item.starts_with("no-");
    const std::optional<Kind> kind = kind_named(drops ? item.substr(3) : item);
    if (item == "default")
      checks = Options().checks;
    else if (item == "none")
      checks.reset();
    else if (kind && !(drops && kind == Kind::unsupported))
      checks.set(static_cast<std::size_t>(*kind), !drops);
    else
      throw wrong();
  }
}

std::string checks_text(const Options& options) {
  const Options base = options.enabled(Kind::unsupported) ? Options() : Options{.checks = {}};
  std::string text = base.checks.none() ? "none" : "default";
  for (std::size_t i = 0; i < kind_count; ++i)
    if (options.checks[i] != base.checks[i])
      text += fmt::format(",{}{}", options.checks[i] ? "" : "no-", name_of(static_cast<Kind>(i)));
  return text;
}

BlockOrder read_order(std::string_view text) {
  const std::string form = "LAUNCH:BLOCKS with no block twice, such as 0:5,2-4";
  if (text.find(':') == std::string_view::npos) throw Expected{form};
  const auto [launch, blocks] = halves(text, ':');
  BlockOrder order{index(launch, form)};
  std::set<std::uint64_t> listed;
  for (const std::string& range : split_at(blocks, ',')) {
    const auto [from, to] = halves(range, '-');
    const std::uint64_t last = index(to, form);
    for (std::uint64_t block = index(from, form);; block = block < last ? block + 1 : block - 1) {
      if (!listed.insert(block).second) throw Expected{form};
      if (listed.size() > max_ordered_blocks)
        throw Expected{fmt::format("at most {} blocks", max_ordered_blocks)};
      order.first.push_back(block);
      if (block == last) break;
    }
  }
  return order;
}

void read_seeded_launches(std::string_view text, Options& options) {
  const std::string form = "FIRST:END with FIRST <= END, such as 3:4";
  if (text.find(':') == std::string_view::npos) throw Expected{form};
  const auto [first, end] = halves(text, ':');
  options.first_seeded_launch = index(first, form);
  options.end_seeded_launch = number<std::uint64_t>(end, options.first_seeded_launch, UINT64_MAX, form);
}

// CI matrices count from 1 and Slurm arrays from 0, so 0 is another name for the last.
Shard read_shard(std::string_view text) {
  const std::string form = "I/N with I from 1 to N, or from 0 to N-1, such as 2/4";
  if (text.find('/') == std::string_view::npos) throw Expected{form};
  const auto [which, all] = halves(text, '/');
  const unsigned shards = number(all, 1U, max_schedules, form);
  return {(number(which, 0U, shards, form) + shards - 1) % shards, shards};
}

// The one definition of the options. `app` writes into `o` as it parses.
void define(CLI::App& app, Options& o) {
  using Text = const std::string&;
  const auto option = [&](Text name, Text value, Text help, const std::function<void(Text)>& read) {
    const auto read_all = [name, read](const CLI::results_t& values) {
      for (Text text : values) {
        try {
          read(text);
        } catch (const Expected& expected) {
          throw UsageError(fmt::format("{} takes {}; got '{}'", name, expected.what, text));
        }
      }
      return true;
    };
    return app.add_option(name, CLI::callback_t(read_all), help)->type_name(value)->take_all();
  };
  app.set_help_flag();
  app.allow_extras();
  option("--seed", "N", "the schedule: 0 is index order, 'reverse' its mirror image (default 1)",
         [&](Text t) {
           o.seed = t == "reverse" ? reverse_order_seed : index(t, "a whole number from 0, or 'reverse'");
         });
  option("--jobs", "N", "worker threads (default: all cores)",
         [&](Text t) { o.jobs = count(t, 1, max_jobs); });
  app.add_flag("--loose-order", o.loose_order,
               "use all workers where blocks communicate by atomics; a seed then does not repeat a run");
  option("--engine", "NAME", "auto (default), or fibers to run every thread as a fiber", [&](Text t) {
    if (t != "auto" && t != "fibers") throw Expected{"'auto' or 'fibers'"};
    o.fibers_only = t == "fibers";
  });
  option("--checks", "LIST", "default, none, kinds to add and no-KIND to drop",
         [&](Text t) { read_checks(t, o.checks); });
  option("--kernel", "PATTERN", "check only these kernels; may be repeated",
         [&](Text t) { o.kernels.push_back(pattern(t)); });
  option("--skip-kernel", "PATTERN", "do not check these kernels; may be repeated",
         [&](Text t) { o.skipped_kernels.push_back(pattern(t)); });
  option("--suppress", "FILE", "leave out the findings that its rules match; may be repeated",
         [&](Text t) { o.suppression_files.push_back(file_name(t)); });
  option("--write-suppressions", "FILE", "add a rule for each finding to that file",
         [&](Text t) { o.new_suppressions_file = file_name(t); });
  app.add_flag("--strict", o.strict, "warnings count as errors");
  option("--devices", "N", "how many GPUs the program finds (default 1)",
         [&](Text t) { o.devices = count(t, 1, max_devices); });
  option("--multiprocessors", "N", "how many SMs each has (default: as the card of -arch)",
         [&](Text t) { o.multiprocessors = count(t, 1, 1024); });
  option("--json", "FILE", "also write the findings there", [&](Text t) { o.json_file = file_name(t); });
  option("--sarif", "FILE", "the same as SARIF 2.1.0", [&](Text t) { o.sarif_file = file_name(t); });
  option("--html", "FILE", "also write a page with the source and a picture of each finding",
         [&](Text t) { o.html_file = file_name(t); });
  app.add_flag("--pictures", o.pictures, "put the data of those pictures into the JSON report");
  app.add_flag("--ungrouped", o.ungrouped,
               "report each pair of racing lines, also where they have one cause");
  app.add_flag("--profile", o.profile, "count bank conflicts, sectors, divergence and atomics by line");
  app.add_flag("--quiet", o.quiet, "print no findings");
  option("--printf", "BLOCK:THREAD", "only these threads' printf prints: 0:0-31; may be repeated",
         [&](Text t) { o.printing_threads.push_back(thread_pattern(t)); });
  option("--timeout", "SECONDS", "end a run after this long, and show where its threads are", [&](Text t) {
    o.timeout_seconds = number(t, 1e-3, max_timeout_seconds, "a positive number of seconds");
  });
  option("--schedules", "N", "how many schedules 'explore' compares (default 8)",
         [&](Text t) { o.schedules = count(t, 2, max_schedules); });
  option("--shard", "I/N", "'explore' tries only this part of them, for 'warpsan merge'",
         [&](Text t) { o.shard = read_shard(t); });
  option("--ranks", "N", "run an MPI program on this many ranks",
         [&](Text t) { o.ranks = count(t, 1, max_ranks); });
  option("--break", "WHERE", "a breakpoint for 'debug', as gdb takes it; may be repeated",
         [&](Text t) { o.breakpoints.push_back(t); });
  option("--gdb", "WORDS", "more arguments for gdb: --gdb='-batch -ex bt'",
         [&](Text t) { append(o.gdb_words, split_words(t)); });
  option("--order", "L:BLOCKS", "launch L starts these blocks first: 0:5,2-4",
         [&](Text t) { o.order = read_order(t); });
  option("--seeded-launches", "A:B", "only launches A to B-1 follow the seed; the rest run in index order",
         [&](Text t) { read_seeded_launches(t, o); });
  option("--seeded-choices", "N", "only the first N choices among MPI's messages follow the seed",
         [&](Text t) { o.seeded_choices = index(t, "a whole number from 0"); });
  option("--trace", "FILE", "write what each launch did there, one JSON object a line",
         [&](Text t) { o.trace_file = file_name(t); });
}

}  // namespace

bool Options::checks_kernel(const std::string& name) const {
  const auto matches = [&](const std::string& pattern) { return matches_name(pattern, name); };
  return (kernels.empty() || std::ranges::any_of(kernels, matches)) &&
         std::ranges::none_of(skipped_kernels, matches);
}

bool Options::wants(const Finding& finding) const {
  using enum Kind;
  constexpr std::array optional{data_race,          same_value_race,    volatile_race,  barrier_divergence,
                                barrier_after_exit, warp_mask,          dispatch_order, order_dependence,
                                float_order,        uninitialized_read, stale_read,     restrict_violation,
                                uninitialized_load};
  if (finding.kind == unsupported) return true;
  return enabled(finding.kind) &&
         (finding.kernel.empty() || std::ranges::count(optional, finding.kind) == 0 ||
          checks_kernel(finding.kernel));
}

Options Options::for_part() const {
  Options part = *this;
  part.quiet = true;
  part.pictures = draws();
  part.json_file = part.html_file = part.sarif_file = part.new_suppressions_file = "";
  return part;
}

ParsedOptions parse_options(const Words& words) {
  ParsedOptions parsed;
  CLI::App app;
  define(app, parsed.options);
  try {
    app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::Error& error) {
    throw UsageError(error.what());
  }
  parsed.rest = app.remaining();
  return parsed;
}

Words environment_options() {
  const char* text = std::getenv("WARPSAN_OPTIONS");
  if (text == nullptr) return {};
  try {
    Words words = split_words(text);
    const ParsedOptions parsed = parse_options(words);
    if (!parsed.rest.empty()) throw UsageError(fmt::format("unknown option '{}'", parsed.rest.front()));
    if (parsed.options.schedules) throw UsageError("--schedules is only for 'warpsan explore'");
    if (parsed.options.shard) throw UsageError("--shard is only for 'warpsan explore'");
    if (!parsed.options.breakpoints.empty() || !parsed.options.gdb_words.empty())
      throw UsageError("--break and --gdb are only for 'warpsan debug'");
    return words;
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("in WARPSAN_OPTIONS: {}", error.what()));
  }
}

std::string block_list(const std::vector<std::uint64_t>& blocks) {
  Words ranges;
  for (std::size_t first = 0, last = 0; first < blocks.size(); first = ++last) {
    // No block is listed twice, so a run of neighbours cannot turn round.
    while (last + 1 < blocks.size() &&
           std::max(blocks[last], blocks[last + 1]) - std::min(blocks[last], blocks[last + 1]) == 1)
      ++last;
    ranges.push_back(first == last ? std::to_string(blocks[first])
                                   : fmt::format("{}-{}", blocks[first], blocks[last]));
  }
  return fmt::to_string(fmt::join(ranges, ","));
}

Words replay_words(const Options& options) {
  const Options defaults;
  Words words{"--seed", options.seed == reverse_order_seed ? "reverse" : std::to_string(options.seed)};
  if (options.first_seeded_launch != defaults.first_seeded_launch ||
      options.end_seeded_launch != defaults.end_seeded_launch)
    append(words, {"--seeded-launches",
                   fmt::format("{}:{}", options.first_seeded_launch, options.end_seeded_launch)});
  if (options.seeded_choices != defaults.seeded_choices)
    append(words, {"--seeded-choices", std::to_string(options.seeded_choices)});
  if (options.ranks != 0) append(words, {"--ranks", std::to_string(options.ranks)});
  if (options.order)
    append(words, {"--order", fmt::format("{}:{}", options.order->launch, block_list(options.order->first))});
  if (options.fibers_only) append(words, {"--engine", "fibers"});
  if (options.profile) words.emplace_back("--profile");
  if (options.checks != defaults.checks) append(words, {"--checks", checks_text(options)});
  if (options.devices != defaults.devices) append(words, {"--devices", std::to_string(options.devices)});
  if (options.multiprocessors != 0)
    append(words, {"--multiprocessors", std::to_string(options.multiprocessors)});
  append_each(words, "--kernel", options.kernels);
  append_each(words, "--skip-kernel", options.skipped_kernels);
  append_each(words, "--suppress", options.suppression_files);
  if (options.strict) words.emplace_back("--strict");
  return words;
}

Words to_words(const Options& options) {
  Words words = replay_words(options);
  if (options.jobs != 0) append(words, {"--jobs", std::to_string(options.jobs)});
  if (options.quiet) words.emplace_back("--quiet");
  if (options.timeout_seconds > 0) append(words, {"--timeout", fmt::to_string(options.timeout_seconds)});
  if (!options.json_file.empty()) append(words, {"--json", options.json_file});
  if (!options.html_file.empty()) append(words, {"--html", options.html_file});
  if (options.pictures) words.emplace_back("--pictures");
  if (options.loose_order) words.emplace_back("--loose-order");
  if (options.ungrouped) words.emplace_back("--ungrouped");
  if (!options.sarif_file.empty()) append(words, {"--sarif", options.sarif_file});
  if (!options.new_suppressions_file.empty())
    append(words, {"--write-suppressions", options.new_suppressions_file});
  for (const ThreadPattern& threads : options.printing_threads) append(words, {"--printf", threads.text()});
  append_each(words, "--break", options.breakpoints);
  if (!options.gdb_words.empty()) words.push_back("--gdb=" + join_words(options.gdb_words));
  if (options.schedules) append(words, {"--schedules", std::to_string(*options.schedules)});
  if (options.shard)
    append(words, {"--shard", fmt::format("{}/{}", options.shard->index + 1, options.shard->count)});
  if (!options.trace_file.empty()) append(words, {"--trace", options.trace_file});
  return words;
}

std::string options_help() {
  Options unused;
  CLI::App app;
  define(app, unused);
  return help_of(app);
}

}  // namespace warpsan
