// The findings of a run, one for each cause, in the order in which they were first seen.
//
// Invariant: no two entries have the same cause. A cause is a kind with the set of its first two locations,
// or with its message if it has no location. An entry also has the causes that were folded into it.
// Suppressed entries are kept apart, and stand for no others.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "model/finding.h"
#include "model/profile.h"

namespace warpsan {

inline constexpr int found_error_status = 66;
inline constexpr int timeout_status = 124;

// How far the program got. Only after `exited` do no findings mean that the whole run was clean.
enum class Ending : std::uint8_t { running, exited, crashed, interrupted, timed_out };

struct Entry {
  Finding finding;
  std::vector<std::string> replays{};  // Commands that show it; one for each outcome, if order decides.
  std::set<std::string> rules{};       // Together they would suppress it, wherever it was seen.
  std::string suppressed_by{};         // "ci.supp:3", or empty.
};

// What a part of an exploration tells `warpsan merge` beside its findings.
struct ShardRecord {
  unsigned index = 0;  // From 0.
  unsigned count = 1;
  std::string exploration{};  // The command, without what only chooses a part or a file to write.
  unsigned schedules = 0;     // Of all parts.
  bool is_strict = false;
  int status = 0;  // The program's own, or that of a schedule that was cut short.
  bool is_cut_short = false;
  std::vector<std::string> remarks{};
};

struct Replacement {
  std::string file;
  std::size_t offset = 0;  // In bytes, as is the length.
  std::size_t length = 0;
  std::string text{};
};

// What `warpsan fix` has tried with success.
struct Patch {
  std::string diff;
  std::vector<Replacement> replacements;
  std::set<std::size_t> mended;  // The numbers of entries.
};

class Report {
 public:
  std::uint64_t seed = 0;
  bool strict = false;
  Ending ending = Ending::running;
  std::vector<std::string> notes;  // About the run's options, such as a suppression that matched nothing.
  std::optional<Profile> profile;  // With --profile.
  std::optional<ShardRecord> shard;
  Patch patch;

  // True if entries() has grown. A cause that is known only adds to the count of its entry.
  bool add(Entry entry);

  // The same for an entry of another run of the program: the count is that of the run that saw it most.
  bool merge(Entry entry);

  // Drops the notes that `other` lacks: a suppression is unused only if no part of a run has used it.
  void keep_notes_of(const Report& other);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const std::vector<Entry>& suppressed() const { return suppressed_; }
  [[nodiscard]] Severity severity(const Entry& entry) const;
  [[nodiscard]] std::size_t count(Severity severity) const;
  [[nodiscard]] int exit_status(int programs_own) const;

 private:
  using Place = std::tuple<std::string, std::uint32_t, std::uint32_t>;
  using Cause = std::tuple<Kind, std::set<Place>, bool>;

  // The finding that already stands for this cause, or null after taking `entry` as the first.
  Finding* find_or_insert(Entry& entry);

  std::vector<Entry> entries_;
  std::vector<Entry> suppressed_;
  std::map<Cause, std::size_t> index_;
};

// Lets `entry` stand for `other` too, which has the same cause.
void fold(Entry other, Entry& entry);

}  // namespace warpsan
