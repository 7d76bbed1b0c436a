#include "runtime/debugger/debugger.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "abi/debug_hooks.h"
#include "check/describe/waiting_report.h"
#include "report/text.h"
#include "runtime/debugger/tables.h"
#include "runtime/launch/launch_state.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

extern "C" {
warpsan::debugger::State __warpsan_debugger;

// The extension has a breakpoint here.
[[gnu::noinline]] void __warpsan_debug_stop() { asm volatile("" ::: "memory"); }
}

namespace warpsan::debugger {
namespace {

State& state = __warpsan_debugger;

// One access, in terms that hold in another run of the same schedule.
struct AccessName {
  std::uint64_t launch = 0, block = 0, thread = 0, tick = 0, writes = 0, line = 0, column = 0;
  std::uint64_t allocation = 0;  // Its serial plus 1, or 0 for shared memory.
  std::uint64_t offset = 0;

  [[nodiscard]] std::string text() const {
    return fmt::format("{} {} {} {} {} {} {} {} {}", launch, block, thread, tick, writes, line, column,
                       allocation, offset);
  }

  static std::optional<AccessName> read(const std::string& text) {
    AccessName a;
    std::istringstream words(text);
    words >> a.launch >> a.block >> a.thread >> a.tick >> a.writes >> a.line >> a.column >> a.allocation >>
        a.offset;
    return words ? std::optional(a) : std::nullopt;
  }

  void set_place(const BlockRun& run, const void* address) {
    const Allocation* global = arena().find(reinterpret_cast<std::uintptr_t>(address));
    allocation = global != nullptr ? global->serial + 1 : 0;
    offset = global != nullptr ? static_cast<const std::byte*>(address) - global->data
                               : run.shared.offset_of(address);
  }
};

struct KnownBlock : Block {
  BlockRun* run = nullptr;
  std::vector<Thread> storage;
};

struct Tables {
  Tables() {
    // The program's children do not run under the debugger.
    if (const char* request = std::getenv("WARPSAN_DEBUGGER")) {
      attached = true;
      sought = AccessName::read(request);
      unsetenv("WARPSAN_DEBUGGER");
    }
  }

  bool attached = false;
  std::optional<AccessName> sought;  // Until it has come, nothing else stops the program.
  std::map<const BlockRun*, KnownBlock> blocks;
  std::vector<Block*> list;
  std::uint64_t last_launch = 0;
  std::mutex announcing;
  Report announced;

  void publish() {
    state.blocks = list.data();
    state.block_count = list.size();
  }
};

Tables& tables() {
  static auto* const instance = new Tables;
  return *instance;
}

KnownBlock& block_of(const abi::Thread& thread) {
  BlockRun& run = BlockRun::of(&thread);
  const auto [entry, is_new] = tables().blocks.try_emplace(&run);
  KnownBlock& block = entry->second;
  if (!is_new) return block;
  const LaunchConfig& launch = run.launch.load()->config;
  block.run = &run;
  block.storage.resize(launch.block.volume());
  block.threads = block.storage.data();
  block.launch = launch.serial;
  block.kernel = launch.kernel->name;
  std::ranges::copy(thread.block->grid_dim, block.grid_dim);
  std::ranges::copy(thread.block->dim, block.dim);
  std::ranges::copy(thread.block->index, block.index);
  tables().list.push_back(&block);
  tables().publish();
  return block;
}

ThreadName name_of(const abi::Thread& thread) { return {&block_of(thread), thread.linear}; }

void stop(Reason reason, ThreadName subject) {
  if (tables().sought) return;
  std::fflush(stdout);
  state.reason = reason;
  state.subject = subject;
  __warpsan_debug_stop();
}

void set_status(const abi::Thread& thread, Status status) {
  static thread_local const pid_t own_id = gettid();
  block_of(thread).threads[thread.linear].status = status;
  state.running = status == Status::running ? name_of(thread) : ThreadName{};
  state.host_thread = own_id;
}

void end_thread(const abi::Thread& thread, Status status) {
  if (state.stepped == name_of(thread))
    stop(status == Status::failed ? Reason::failed : Reason::returned, state.stepped);
  set_status(thread, status);
}

// Returns whether it is the first of its cause that the user wants to see.
bool announce(const Finding& finding) {
  const std::scoped_lock lock(tables().announcing);
  if (!options().wants(finding) || findings().suppresses(finding) || !tables().announced.add({finding}))
    return false;
  const Severity severity = options().strict ? Severity::error : severity_of(finding.kind);
  if (!options().quiet) fmt::print(stderr, "{}\n", render_text({finding}, severity, TextStyle::for_stderr()));
  return true;
}

void stop_at(const Finding& finding, ThreadName subject, const std::string& other_access) {
  const std::string kind(warpsan::name_of(finding.kind));
  state.kind = kind.c_str();
  state.other_access = other_access.c_str();
  stop(options().strict || severity_of(finding.kind) == Severity::error ? Reason::error : Reason::warning,
       subject);
}

void stop_in_launch(const check::LaunchReport& report, const Finding& finding, const check::Actor& actor,
                    const check::EarlierAccess* earlier) {
  if (!announce(finding)) return;
  const auto block = std::ranges::find_if(tables().blocks, [&](const auto& known) {
    return &known.first->launch.load()->config == &report.launch() &&
           known.first->engine->id() == actor.block;
  });
  if (block == tables().blocks.end()) return stop_at(finding, {}, "");

  std::string other_access;
  if (earlier != nullptr) {
    const abi::Site& site = report.site(earlier->actor.site);
    AccessName name{block->first->launch.load()->id,
                    number(earlier->actor.block),
                    number(earlier->actor.thread),
                    earlier->tick,
                    site.flags & abi::access::writes,
                    site.where.line,
                    site.where.column};
    name.set_place(*block->first, reinterpret_cast<const void*>(earlier->address));
    other_access = name.text();
  }
  stop_at(finding, {&block->second, number(actor.thread)}, other_access);
}

// Blocks that run one after another are gone by the time that their launch reports a deadlock.
void stop_at_deadlock(BlockRun& block, const Launch::State& launch) {
  Standstill standstill;
  exec::add_places(*block.engine, standstill);
  if (standstill.threads.empty()) return;
  check::LaunchReport report(launch.config, site_table(), arena(), launch.shared_layout);
  watch(report);
  check::report_deadlock(report, standstill);
}

}  // namespace

bool attached() { return tables().attached; }

void watch(check::LaunchReport& report) {
  if (attached()) report.on_first_hit = std::bind_front(stop_in_launch, std::cref(report));
}

void stop_at(const Finding& finding) {
  if (attached() && announce(finding)) stop_at(finding, {}, "");
}

void thread_fails(const abi::Thread& thread) {
  if (attached() && tables().blocks.contains(&BlockRun::of(&thread))) end_thread(thread, Status::failed);
}

void block_ends(BlockRun& block) {
  if (!attached()) return;
  const Launch::State& launch = *block.launch.load();
  if (!launch.fault && (launch.config.kernel->traits & abi::trait::communicates) == 0)
    stop_at_deadlock(block, launch);
  state.running = {};
  const auto known = tables().blocks.find(&block);
  if (known == tables().blocks.end()) return;
  std::erase(tables().list, &known->second);
  tables().publish();
  tables().blocks.erase(known);
}

}  // namespace warpsan::debugger

namespace warpsan {

using namespace debugger;

void __warpsan_debug_enter(abi::Thread* thread) {
  if (!attached()) return;
  set_status(*thread, Status::running);
  const std::uint64_t launch = BlockRun::of(thread).launch.load()->id;
  if (launch <= tables().last_launch) return;
  tables().last_launch = launch;
  stop(Reason::launch, state.running);
}

void __warpsan_debug_leave(abi::Thread* thread) {
  if (attached()) end_thread(*thread, Status::returned);
}

void __warpsan_debug_wait(abi::Thread* thread, abi::Wait wait, void* frame, void* stack) {
  if (!attached()) return;
  block_of(*thread).threads[thread->linear] = {{}, __builtin_return_address(0), frame, stack};
  set_status(*thread, static_cast<Status>(number(Status::waiting) + number(wait)));
}

void __warpsan_debug_resume(abi::Thread* thread) {
  if (!attached()) return;
  set_status(*thread, Status::running);
  if (state.awaited == state.running) stop(Reason::resumed, state.running);
}

void __warpsan_debug_access(abi::Thread* thread, const void* address, std::uint64_t size, std::uint32_t flags,
                            std::uint32_t line, std::uint32_t column) {
  std::optional<AccessName>& sought = tables().sought;
  if (!sought || sought->thread != thread->linear || sought->line != line || sought->column != column) return;
  const BlockRun& block = BlockRun::of(thread);
  AccessName here;
  here.set_place(block, address);
  if (sought->launch != block.launch.load()->id || sought->block != number(block.engine->id()) ||
      sought->tick > block.order.tick_of(id_of(*thread)) || sought->writes != (flags & abi::access::writes) ||
      sought->allocation != here.allocation || sought->offset - here.offset >= size)
    return;
  sought.reset();
  stop(Reason::other_access, debugger::name_of(*thread));
}

}  // namespace warpsan
