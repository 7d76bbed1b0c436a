#include "check/describe/waiting_report.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/describe/thread_map.h"
#include "check/exemptions/exemptions.h"

namespace warpsan::check {
namespace {

Actor actor_of(const ThreadStatus& status) { return {status.block, status.thread, status.site}; }

std::string doing(const ThreadStatus& status) {
  switch (status.activity) {
    case Activity::spinning:
      return "spins, waiting for another thread to change what it reads";
    case Activity::at_barrier:
      return "waits at a barrier";
    case Activity::at_warp_op:
      return fmt::format("waits for lanes {:#010x} of its warp", status.mask);
    case Activity::converging:
      return "waits for its warp to reconverge";
    case Activity::exited:
      return "has returned";
    default:
      return "runs";
  }
}

std::string role_of(Activity activity) {
  if (activity == Activity::at_barrier) return "barrier";
  return activity == Activity::exited ? "return" : "wait";
}

void locate(const LaunchReport& report, Finding& finding, const ThreadStatus& status) {
  finding.at(report.where(status.site), role_of(status.activity),
             report.thread_name(status.thread) + " " + doing(status));
}

// Names the first calls in which the two paths to one barrier differ.
void locate_calls(const LaunchReport& report, Finding& finding, const ThreadStatus& a,
                  const ThreadStatus& b) {
  const auto same = [](const abi::Site* x, const abi::Site* y) {
    return x->where.line == y->where.line && x->where.column == y->where.column;
  };
  const abi::Site* first = &report.site(a.site);
  const abi::Site* second = &report.site(b.site);
  if (!same(first, second)) return;
  finding.message = "threads of one block reach this barrier through different calls";
  while (first != nullptr && second != nullptr && same(first, second)) {
    first = first->caller;
    second = second->caller;
  }
  if (first == nullptr || second == nullptr) return;
  finding.at(&first->where, "call", "called by " + report.thread_name(a.thread));
  finding.at(&second->where, "call", "called by " + report.thread_name(b.thread));
}

void describe_divergence(const LaunchReport& report, const Misuse& misuse, Finding& finding) {
  finding.message = "threads of one block wait at different barriers";
  for (ThreadStatus status : {misuse.thread, misuse.other}) {
    status.activity = Activity::at_barrier;
    locate(report, finding, status);
  }
  locate_calls(report, finding, misuse.thread, misuse.other);
  finding.why =
      "all threads must reach one and the same __syncthreads(). Before sm_70 a warp counts as arrived when "
      "any "
      "lane has, so the others run past it; from sm_70 on the barriers pair up by chance, or the block hangs";
  finding.fix = "move the barrier out of the condition that differs between threads";
}

void describe_disagreement(const LaunchReport& report, const Misuse& misuse, Finding& finding) {
  const bool of_counts = misuse.kind == Misuse::Kind::different_counts;
  finding.message = of_counts ? "warps give one barrier different thread counts"
                              : "only some warps at one barrier use it for a vote";
  finding.why =
      of_counts ? "all who use a barrier at one time must give the same count, or it may end early or never"
                : "bar.red may not be mixed with bar.sync or bar.arrive on one barrier";
  finding.at(report.where(misuse.thread.site), "barrier",
             "reached by " + report.thread_name(misuse.thread.thread));
  if (misuse.other.activity == Activity::at_barrier) locate(report, finding, misuse.other);
}

void describe_exit(const LaunchReport& report, const Misuse& misuse, Finding& finding) {
  finding.message = "barrier completed without threads that had returned";
  ThreadStatus waiter = misuse.thread;
  waiter.activity = Activity::at_barrier;
  locate(report, finding, waiter);
  locate(report, finding, misuse.other);
  finding.why = "those threads skip all work after the barrier, and it does not order what they did before";
  finding.fix = "let every thread reach the barrier, and put the condition around the work instead";
}

const char* operation_name(const LaunchReport& report, SiteId site) {
  const char* name = report.site(site).operation;
  return name != nullptr ? name : "warp operation";
}

void describe_mask(const LaunchReport& report, const Misuse& misuse, Finding& finding) {
  const ThreadStatus& caller = misuse.thread;
  const std::string mask =
      fmt::format("mask {:#010x} of this {}", caller.mask, operation_name(report, caller.site));
  finding.at(report.where(caller.site), "call", "called by " + report.thread_name(caller.thread));
  finding.suggest(Remedy::Type::change_mask, {report.where(caller.site)});
  if (misuse.kind == Misuse::Kind::caller_not_in_mask) {
    finding.message = fmt::format("{} omits the calling lane {}", mask, lane_of(caller.thread));
    finding.why = "every lane that makes the call must be in the mask";
    return;
  }
  if (misuse.kind == Misuse::Kind::divergent_exchange) {
    finding.message = fmt::format("{} names lane {}, which makes its call in another place", mask,
                                  lane_of(misuse.other.thread));
    locate(report, finding, misuse.other);
    finding.why = "before sm_70 all lanes in the mask must be at one and the same call";
    finding.fix = "move the call out of the branch, or compile for sm_70 or later";
    return;
  }
  finding.message = fmt::format("{} names lane {}, which never arrives", mask, lane_of(misuse.other.thread));
  locate(report, finding, misuse.other);
  finding.why = "every live lane in the mask must make the same kind of call, with the same mask";
  finding.fix = "take the mask from __ballot_sync() of the branch's condition, before the branch";
}

// Those that spin come first: the others mostly wait for them.
std::vector<ThreadStatus> spinners_first(const Standstill& standstill) {
  std::vector<ThreadStatus> threads;
  for (const bool spinning : {true, false})
    for (const ThreadStatus& status : standstill.threads)
      if ((status.activity == Activity::spinning) == spinning) threads.push_back(status);
  return threads;
}

void locate_all(const LaunchReport& report, Finding& finding, const std::vector<ThreadStatus>& threads,
                const DescribeWait& describe_wait = {}) {
  for (const ThreadStatus& status : threads) {
    const std::string wait = describe_wait ? describe_wait(status) : "";
    finding.at(report.where(status.site), role_of(status.activity),
               wait.empty() ? describe(report, status)
                            : fmt::format("{} of {} {}", report.thread_name(status.thread),
                                          report.block_name(status.block), wait));
  }
  finding.at(report.launch().site, "launch", "launched here");
}

}  // namespace

std::string describe(const LaunchReport& report, const ThreadStatus& status) {
  return fmt::format("{} of {} {}", report.thread_name(status.thread), report.block_name(status.block),
                     doing(status));
}

void report_misuse(LaunchReport& report, const Misuse& misuse) {
  const auto add = [&](Kind kind, auto describe) {
    report.add(kind, actor_of(misuse.thread), misuse.other.site,
               [&](Finding& finding) { describe(report, misuse, finding); });
  };
  switch (misuse.kind) {
    case Misuse::Kind::divergent_barrier:
      return add(Kind::barrier_divergence, describe_divergence);
    case Misuse::Kind::different_counts:
    case Misuse::Kind::mixed_with_vote:
      return add(Kind::barrier_divergence, describe_disagreement);
    case Misuse::Kind::barrier_after_exit:
      return add(Kind::barrier_after_exit, describe_exit);
    case Misuse::Kind::invalid_barrier:
      return add(Kind::barrier_divergence, [](const LaunchReport& report, const Misuse& misuse,
                                              Finding& finding) {
        finding.message = "barrier with an invalid number or thread count";
        finding.at(report.where(misuse.thread.site), "barrier",
                   "reached by " + report.thread_name(misuse.thread.thread));
        finding.why = "a block has barriers 0 to 15, a count is a multiple of 32, and bar.arrive needs one";
      });
    default:
      return add(Kind::warp_mask, describe_mask);
  }
}

void report_absent_value(LaunchReport& report, const Actor& actor, SiteId shuffle) {
  report.add(Kind::warp_mask, {actor.block, actor.thread, shuffle}, shuffle, [&](Finding& finding) {
    finding.message =
        fmt::format("a value that this {} took from an absent lane is used", operation_name(report, shuffle));
    finding.at(report.where(shuffle), "call", "reads a lane that is not in the mask, or has exited");
    finding.at(report.where(actor.site), "use", "used by " + report.thread_name(actor.thread));
    finding.why = "a shuffle from a lane that does not take part gives an undefined value";
    finding.fix =
        "use the value only where the source lane takes part, or let all lanes take part with a neutral "
        "value";
  });
}

void report_deadlock(LaunchReport& report, const Standstill& standstill, const DescribeWait& describe_wait) {
  const std::vector<ThreadStatus> threads = spinners_first(standstill);
  report.add(Kind::deadlock, actor_of(threads.front()), threads.back().site, [&](Finding& finding) {
    finding.message = fmt::format("nothing can make progress: {} of {} blocks wait",
                                  standstill.waiting_blocks, report.launch().grid.volume());
    locate_all(report, finding, threads, describe_wait);
    if (report.journal != nullptr) finding.picture = draw_threads(report, standstill.blocks);
    finding.why = "every thread waits for something that no running thread will do";
    const auto converges = [](const ThreadStatus& status) { return status.activity == Activity::converging; };
    if (std::ranges::any_of(threads, converges)) {
      finding.why =
          "before sm_70 a warp runs in lockstep, so a lane that has left a spin loop waits for those still "
          "in it";
      finding.fix = "release the lock inside the loop that takes it, or let one lane of each warp take it";
      return;
    }
    if (standstill.unstarted_blocks == 0 || (describe_wait && !describe_wait(threads.front()).empty()))
      return;
    finding.message += fmt::format(", and {} never started", standstill.unstarted_blocks);
    finding.why =
        fmt::format("the GPU holds {} blocks of this kernel at once, and starts another only when one ends",
                    report.launch().resident_blocks);
    finding.fix =
        "if blocks wait for each other, launch no more than cudaOccupancyMaxActiveBlocksPerMultiprocessor "
        "allows";
  });
}

void report_dispatch_order(LaunchReport& report, const Standstill& standstill) {
  const std::vector<ThreadStatus> threads = spinners_first(standstill);
  const auto may_wait = [&](const ThreadStatus& status) {
    return status.activity != Activity::spinning ||
           is_exempt(Exemption::blocks_start_in_index_order, report.site(status.site));
  };
  if (std::ranges::all_of(threads, may_wait)) return;
  report.add(Kind::dispatch_order, actor_of(threads.front()), threads.front().site, [&](Finding& finding) {
    finding.message = "this wait ends only if blocks start in index order";
    locate_all(report, finding, threads);
    if (report.journal != nullptr) finding.picture = draw_threads(report, standstill.blocks);
    finding.why = fmt::format("in another order, all {} resident blocks waited while {} had not started",
                              standstill.waiting_blocks, standstill.unstarted_blocks);
    if (standstill.first_unstarted)
      finding.why += fmt::format(", {} among them", report.block_name(*standstill.first_unstarted));
    finding.why += ". GPUs start blocks in index order today, but nothing promises it";
    finding.fix = "take the block's turn from an atomic counter instead of blockIdx";
  });
}

}  // namespace warpsan::check
