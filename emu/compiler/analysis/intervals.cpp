#include "compiler/analysis/intervals.h"

#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

using SharedAccess = Call<op::Access>;

bool may_overlap(const SharedAccess& a, const SharedAccess& b) {
  return *a.shared_variable == *b.shared_variable || *a.shared_variable == op::Access::any_shared ||
         *b.shared_variable == op::Access::any_shared;
}

// Whether both have `all` of these flags, and neither has one of `none`.
bool are_alike(const SharedAccess& a, const SharedAccess& b, std::uint32_t all, std::uint32_t none) {
  return a.has(all) && b.has(all) && !a.has(none) && !b.has(none) && a.size == b.size;
}

// Among such accesses, as among plain ones, it makes no difference which of two a cell remembers.
bool are_like_volatiles(const SharedAccess& a, const SharedAccess& b) {
  return are_alike(a, b, access::is_volatile, access::is_atomic | access::polls);
}

bool may_conflict(const SharedAccess& a, const SharedAccess& b) {
  return may_overlap(a, b) && (a.has(access::writes) || b.has(access::writes)) &&
         !are_alike(a, b, access::is_atomic, access::is_volatile);
}

// The accesses that can run from `start` on without a barrier between.
std::vector<SharedAccess> interval_from(Instruction* start) {
  std::vector<SharedAccess> accesses;
  SetVector<Instruction*> starts;
  starts.insert(start);
  for (unsigned n = 0; n < starts.size(); ++n)
    for (Instruction* each = starts[n]; each != nullptr && !is<op::Barrier>(each);
         each = each->getNextNode()) {
      if (const auto found = op::access_of(each); found && *found->shared_variable != op::Access::not_shared)
        accesses.push_back(*found);
      if (!each->isTerminator()) continue;
      for (BasicBlock* next : successors(each)) starts.insert(&next->front());
    }
  return accesses;
}

}  // namespace

void mark_raceless_accesses(Function& kernel, std::uint64_t traits) {
  std::vector<Instruction*> starts{&kernel.getEntryBlock().front()};
  for (CallInst* each : instructions_of<CallInst>(kernel)) {
    if (!memory_of(each).empty()) return;  // It may be in flight across barriers.
    if (is<op::Barrier>(each)) starts.push_back(each->getNextNode());
  }
  DenseSet<const Value*> contested;
  DenseSet<const Value*> mixed;
  for (Instruction* start : starts) {
    const std::vector<SharedAccess> interval = interval_from(start);
    for (const SharedAccess& a : interval)
      for (const SharedAccess& b : interval) {
        if (may_conflict(a, b)) contested.insert(a.instruction);
        if (may_overlap(a, b) && !are_like_volatiles(a, b)) mixed.insert(a.instruction);
      }
  }
  // Where threads synchronise through memory, the detector must see the strong accesses that they use.
  const std::uint32_t needed = (traits & abi::trait::syncs_threads) != 0 ? access::strong : 0;
  for (CallInst* each : instructions_of<CallInst>(kernel)) {
    std::optional<SharedAccess> found = op::access_of(each);
    if (!found || *found->bounds != op::Bounds::shared || found->has(needed | access::restricted_in_call))
      continue;
    std::uint32_t flags = *found->flags;
    if (is<op::FusedAccess>(each) && !mixed.contains(each))
      flags &= ~(access::is_volatile | access::observes);
    if (!contested.contains(each)) flags |= access::cannot_race;
    found->flags = IRBuilder<>(each).getInt32(flags);
    found->update();
  }
}

}  // namespace warpsan::compiler
