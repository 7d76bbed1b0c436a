// Collects the findings of one launch, and names threads, sites and memory for their messages.
//
// Invariant: one cause (a kind and a pair of sites) is described once, however many threads hit it; later
// hits only count. Workers may call every member at the same time.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "check/describe/journal.h"
#include "memory/arena.h"
#include "memory/shared_memory.h"
#include "model/events.h"
#include "model/finding.h"
#include "model/launch_config.h"
#include "model/site_table.h"

namespace warpsan::check {

// The thread, and the instruction, that a finding is about.
struct Actor {
  BlockId block;
  ThreadId thread;
  SiteId site;
};

// The first of the two accesses of a race.
struct EarlierAccess {
  Actor actor;
  std::uint32_t tick;
  std::uintptr_t address;
};

class LaunchReport {
 public:
  LaunchReport(const LaunchConfig& launch, const SiteTable& sites, const Arena& arena,
               const SharedLayout& shared)
      : launch_(launch), sites_(sites), arena_(arena), shared_(shared) {}

  // Counts a hit of the cause (`kind`, the actor's site, `other`). `describe` fills in the first.
  template <class Describe>
  void add(Kind kind, const Actor& actor, SiteId other, Describe describe,
           const EarlierAccess* earlier = nullptr) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = counts_.try_emplace(cause_of(kind, actor.site, other), entries_.size());
    if (is_new) describe(start_entry(kind, actor, other));
    ++entries_[entry->second].finding.count;
    recent = {id, kind, actor.site, other, &entries_[entry->second].more_hits};
    if (is_new && on_first_hit && !is_folded(entries_.back()))
      on_first_hit(entries_.back().finding, actor, earlier);
  }
  // Counts hits without a lock, if they have the cause of this worker's last one.
  bool count_again(Kind kind, SiteId site, SiteId other, std::uint64_t hits = 1) {
    if (recent.report != id || recent.kind != kind || recent.site != site || recent.other != other)
      return false;
    std::atomic_ref(*recent.hits).fetch_add(hits, std::memory_order_relaxed);
    return true;
  }
  // Gives the picture that `draw` makes to the findings of these sites that describe this block and lack one.
  template <class Draw>
  void illustrate(BlockId block, SiteId site, SiteId other, Draw draw) {
    const std::scoped_lock lock(mutex_);
    for (Entry& entry : entries_)
      if (entry.block == block && entry.site == site && entry.other == other &&
          entry.finding.picture.index() == 0)
        entry.finding.picture = draw();
  }
  [[nodiscard]] bool has(Kind kind, SiteId a, SiteId b);
  // Whether a race has been found at this site's line.
  [[nodiscard]] bool has_race_at(SiteId site);
  // Passes on what is new, without the findings that only follow from others.
  void flush(FindingSink& sink);

  [[nodiscard]] const LaunchConfig& launch() const { return launch_; }
  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] const SharedLayout& shared() const { return shared_; }
  [[nodiscard]] const abi::Site& site(SiteId id) const { return sites_[id]; }
  // The launch stands in for a site that has no line in the user's code.
  [[nodiscard]] const abi::SourceLocation* where(SiteId id) const;
  [[nodiscard]] CodeLine code_line(SiteId id) const;

  [[nodiscard]] std::string launch_name() const;                 // "mirror<<<1, 64>>>"
  [[nodiscard]] std::string block_name(BlockId block) const;     // "block (3,0,0)"
  [[nodiscard]] std::string thread_name(ThreadId thread) const;  // "thread (63,0,0), warp 1"
  // "line 5", with the file if that is not the one of `from`.
  [[nodiscard]] std::string line_name(SiteId id, SiteId from) const;
  // "shared `tile[63]`"
  [[nodiscard]] static std::string shared_name(const abi::SharedVariable& variable, std::int64_t offset);
  // "`partial[3]`", or "`out` (byte 12 of the 256-byte device allocation from sum.cu:12)"
  [[nodiscard]] std::string global_name(const Allocation& allocation, std::uintptr_t address,
                                        SiteId id) const;
  // Of an address inside the window at `window`, or inside an allocation.
  [[nodiscard]] std::string memory_name(std::uintptr_t address, const std::byte* window, SiteId id) const;

  [[nodiscard]] std::string context_of(BlockId block) const;  // As Finding::context.

  // Tells it from the reports of other launches.
  const std::uint64_t id = ++last_id_;
  // For a debugger. It is called under the lock, by the worker that has just hit a new cause.
  std::function<void(const Finding&, const Actor&, const EarlierAccess*)> on_first_hit;
  std::unique_ptr<Journal> journal;  // Findings get pictures only if there is one.

 private:
  using Cause = std::tuple<Kind, SiteId, SiteId>;
  struct Entry {
    Finding finding;
    SiteId site;
    SiteId other;
    BlockId block;
    std::size_t number;
    std::uint64_t more_hits = 0;
  };
  struct Recent {
    std::uint64_t report;
    Kind kind;
    SiteId site;
    SiteId other;
    std::uint64_t* hits;
  };

  [[gnu::tls_model("initial-exec")]] static inline thread_local Recent recent;

  static Cause cause_of(Kind kind, SiteId a, SiteId b) { return {kind, std::min(a, b), std::max(a, b)}; }
  Finding& start_entry(Kind kind, const Actor& actor, SiteId other);
  [[nodiscard]] bool same_line(SiteId a, SiteId b) const;
  [[nodiscard]] bool is_race_at(const Entry& entry, SiteId site) const;
  [[nodiscard]] bool follows_from(const Entry& entry, const Entry& cause) const;
  [[nodiscard]] bool is_folded(const Entry& entry) const;

  static inline std::atomic<std::uint64_t> last_id_ = 0;

  const LaunchConfig& launch_;
  const SiteTable& sites_;
  const Arena& arena_;
  const SharedLayout& shared_;
  std::mutex mutex_;
  std::map<Cause, std::size_t> counts_;
  std::deque<Entry> entries_;
};

// "read", "volatile write", "atomicAdd"
std::string access_name(const abi::Site& site);
// "read" or "write"
std::string role_of(const abi::Site& site);

}  // namespace warpsan::check
