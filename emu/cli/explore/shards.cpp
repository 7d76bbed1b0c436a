#include "cli/explore/shards.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/files.h"
#include "report/json.h"
#include "report/text.h"

namespace warpsan {
namespace {

bool is_from_comparison(const Entry& entry) {
  return entry.finding.kind == Kind::order_dependence || entry.finding.kind == Kind::float_order;
}

bool is_race(const Entry& entry) {
  return entry.finding.kind == Kind::data_race || entry.finding.kind == Kind::stream_race;
}

std::vector<Entry> all_entries(const Report& report) {
  std::vector<Entry> entries = report.entries();
  entries.insert(entries.end(), report.suppressed().begin(), report.suppressed().end());
  return entries;
}

Report read_shard(const std::string& file) {
  const std::optional<std::string> text = read_file(file);
  if (!text) throw UsageError(fmt::format("cannot read '{}'", file));
  std::optional<Report> report;
  try {
    report = read_json(*text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("cannot read '{}': {}", file, error.what()));
  }
  if (!report || !report->shard)
    throw UsageError(
        fmt::format("'{}' is not a report from 'warpsan explore --shard I/N --json FILE'", file));
  return std::move(*report);
}

// A part that is missing would pass for clean.
std::vector<Report> read_shards(const Words& files) {
  if (files.empty()) throw UsageError("'warpsan merge' takes the JSON reports of all shards");
  const ShardRecord first = *read_shard(files.front()).shard;
  std::map<unsigned, Report> by_index;
  for (const std::string& file : files) {
    Report report = read_shard(file);
    const ShardRecord shard = *report.shard;
    if (shard.exploration != first.exploration || shard.count != first.count)
      throw UsageError(fmt::format("'{}' is one of {} shards of \"{}\", but '{}' is one of {} of \"{}\"",
                                   files.front(), first.count, first.exploration, file, shard.count,
                                   shard.exploration));
    if (!by_index.emplace(shard.index, std::move(report)).second)
      throw UsageError(fmt::format("'{}' is shard {}/{} again", file, shard.index + 1, shard.count));
  }
  std::vector<Report> shards;
  for (unsigned index = 0; index < first.count; ++index) {
    if (!by_index.contains(index))
      throw UsageError(fmt::format("shard {}/{} is missing", index + 1, first.count));
    shards.push_back(std::move(by_index[index]));
  }
  return shards;
}

}  // namespace

std::vector<Options> schedules_of(const Shard& shard, const std::vector<Options>& all) {
  const auto start = [&](std::size_t index) { return 1 + (all.size() - 1) * index / shard.count; };
  std::vector<Options> own{all.front()};
  for (std::size_t i = start(shard.index); i < start(shard.index + 1); ++i) own.push_back(all[i]);
  return own;
}

Report merge_shards(const std::vector<Report>& shards) {
  const Report& first = shards.front();
  Report whole;
  whole.seed = first.seed;
  whole.ending = first.ending;
  whole.notes = first.notes;
  ShardRecord& record = whole.shard.emplace(*first.shard);
  record.count = 1;
  std::vector<Entry> compared;
  for (const Report& shard : shards) {
    const bool is_first_to_differ = compared.empty();
    for (const Entry& entry : all_entries(shard)) {
      if (!is_from_comparison(entry))
        whole.merge(entry);
      else if (is_first_to_differ)
        compared.push_back(entry);
    }
    whole.keep_notes_of(shard);
    for (const std::string& remark : shard.shard->remarks)
      if (std::ranges::count(record.remarks, remark) == 0) record.remarks.push_back(remark);
    if (!shard.shard->is_cut_short) continue;
    whole.ending = shard.ending;
    record.status = shard.shard->status;
    record.is_cut_short = true;
  }
  // One process compares nothing once it has found a race, and stops at the first difference.
  if (std::ranges::none_of(all_entries(whole), is_race))
    for (const Entry& entry : compared) whole.merge(entry);
  return whole;
}

int publish(Report report, const Options& options, const ReportFiles& files) {
  const ShardRecord record = *report.shard;
  report.strict = record.is_strict || options.strict;
  if (!options.shard) report.shard.reset();
  const TextStyle style = TextStyle::for_stderr();
  std::string text;
  for (const Entry& entry : report.entries())
    text += render_text(entry, report.severity(entry), style) + "\n";
  for (const std::string& remark : record.remarks) text += fmt::format("warpsan: {}\n", remark);
  const std::string part =
      options.shard ? fmt::format("shard {}/{} of ", record.index + 1, record.count) : "";
  text += render_summary(report, style, fmt::format(" in {}{} schedules", part, record.schedules));
  if (!options.quiet) fmt::print(stderr, "{}", text);
  return report.exit_status(files.write(report) ? record.status : UsageError::status);
}

int merge(const Words& words) {
  const auto [options, inputs] = parse_options(words);
  Options others = options.for_part();
  others.quiet = others.pictures = others.strict = false;
  const auto unknown =
      std::ranges::find_if(inputs, [](const std::string& word) { return word.starts_with('-'); });
  if (others != Options() || unknown != inputs.end())
    throw UsageError(
        "'warpsan merge' takes only --json, --sarif, --html, --write-suppressions, --strict and --quiet; "
        "other "
        "options belong to the shards");
  for (const std::string& input : inputs)
    for (const std::string& output : {options.json_file, options.sarif_file, options.html_file})
      if (std::error_code missing; fs::equivalent(input, output, missing))
        throw UsageError(fmt::format("'{}' is a shard's report, and would be overwritten", input));
  const ReportFiles files(options);
  return publish(merge_shards(read_shards(inputs)), options, files);
}

}  // namespace warpsan
