#include "compiler/analysis/intervals.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

// Its offset in the window, or 0 for the dynamic one. If it is placed at run time, the step that finds it.
using Variable = std::pair<std::int64_t, const GetElementPtrInst*>;

struct SharedAccess {
  std::optional<Variable> variable;  // None if unknown.
  std::uint32_t flags;
  std::uint64_t size;
};

Variable variable_at(const Value* begin, const DataLayout& layout) {
  APInt offset(64, 0);
  const Value* base = begin->stripAndAccumulateConstantOffsets(layout, offset, true);
  return {offset.getSExtValue(), dyn_cast<GetElementPtrInst>(base)};
}

// The regions of parameters are loaded, and those of __device__ variables are found from their descriptors.
bool is_global(const Value* region) {
  SmallVector<const Value*> sources;
  getUnderlyingObjects(region, sources);
  return all_of(sources, [](const Value* source) {
    if (callee_name(source) != "__warpsan_find_region") return isa<LoadInst>(source);
    const auto* home = dyn_cast<LoadInst>(cast<CallInst>(source)->getArgOperand(1)->stripPointerCasts());
    return home != nullptr && home->hasMetadata(LLVMContext::MD_invariant_load) &&
           isa<GlobalVariable>(getUnderlyingObject(home->getPointerOperand()));
  });
}

constexpr unsigned flags_from_end = 2;

std::optional<SharedAccess> shared_access_of(CallInst& each, Operations& operations) {
  const DataLayout& layout = each.getDataLayout();
  const StringRef name = callee_name(&each);
  const auto flags = [&] {
    return static_cast<std::uint32_t>(*constant_of(each.getArgOperand(each.arg_size() - flags_from_end)));
  };
  if (const FusedAccess* fused = operations.access_of(&each)) {
    if (fused->place == abi::Place::shared)
      return SharedAccess{variable_at(each.getArgOperand(1), layout), fused->flags, fused->size};
    if (!is_global(each.getArgOperand(1))) return SharedAccess{std::nullopt, fused->flags, fused->size};
  } else if (name == "__warpsan_inline_shared") {
    return SharedAccess{variable_at(bounds_check_of(each).getArgOperand(4), layout), flags(),
                        constant_of(each.getArgOperand(2)).value_or(0)};
  } else if (name == "__warpsan_inline_region" && !is_global(each.getArgOperand(1))) {
    return SharedAccess{std::nullopt, flags(), *constant_of(each.getArgOperand(3))};
  } else if (name == "__warpsan_check_access" && !is_global(each.getArgOperand(1))) {
    return SharedAccess{std::nullopt, access::writes, 0};
  }
  return std::nullopt;
}

bool may_overlap(const SharedAccess& a, const SharedAccess& b) {
  return !a.variable || !b.variable || a.variable == b.variable;
}

// Among such accesses, as among plain ones, it makes no difference which of two a cell remembers.
bool are_like_volatiles(const SharedAccess& a, const SharedAccess& b) {
  return (a.flags & b.flags & access::is_volatile) != 0 &&
         ((a.flags | b.flags) & (access::is_atomic | access::polls)) == 0 && a.size == b.size;
}

bool may_conflict(const SharedAccess& a, const SharedAccess& b) {
  if (!may_overlap(a, b)) return false;
  const bool like_atomics = (a.flags & b.flags & access::is_atomic) != 0 &&
                            ((a.flags | b.flags) & access::is_volatile) == 0 && a.size == b.size;
  return ((a.flags | b.flags) & access::writes) != 0 && !like_atomics;
}

// The calls that can run from `start` on without a barrier between.
std::vector<CallInst*> interval_from(Instruction* start) {
  std::vector<CallInst*> calls;
  SetVector<Instruction*> starts;
  starts.insert(start);
  for (unsigned n = 0; n < starts.size(); ++n)
    for (Instruction* each = starts[n]; each != nullptr && callee_name(each) != operation::barrier;
         each = each->getNextNode()) {
      if (auto* found = dyn_cast<CallInst>(each)) calls.push_back(found);
      if (!each->isTerminator()) continue;
      for (BasicBlock* next : successors(each)) starts.insert(&next->front());
    }
  return calls;
}

}  // namespace

void mark_raceless_accesses(Function& kernel, Operations& operations, std::uint64_t traits) {
  MapVector<CallInst*, SharedAccess> accesses;
  std::vector<Instruction*> starts{&kernel.getEntryBlock().front()};
  for (CallInst* each : instructions_of<CallInst>(kernel)) {
    if (callee_name(each) == "__warpsan_start_copy") return;  // It may be in flight across barriers.
    if (callee_name(each) == operation::barrier) starts.push_back(each->getNextNode());
    if (const std::optional<SharedAccess> found = shared_access_of(*each, operations))
      accesses.insert({each, *found});
  }

  // Copies of one fused access share their flags.
  const auto identity = [&](CallInst* each) -> const Value* {
    return operations.access_of(each) != nullptr ? each->getCalledOperand() : each;
  };
  DenseSet<const Value*> contested;
  DenseSet<const Value*> mixed;
  for (Instruction* start : starts) {
    std::vector<CallInst*> interval = interval_from(start);
    erase_if(interval, [&](CallInst* each) { return !accesses.contains(each); });
    for (CallInst* a : interval)
      for (CallInst* b : interval) {
        const SharedAccess& first = accesses[a];
        const SharedAccess& second = accesses[b];
        if (may_conflict(first, second)) contested.insert(identity(a));
        if (may_overlap(first, second) && !are_like_volatiles(first, second)) mixed.insert(identity(a));
      }
  }

  // Where threads synchronise through memory, the detector must see the strong accesses that they use.
  const std::uint32_t needed = (traits & abi::trait::syncs_threads) != 0 ? access::strong : 0;
  for (const auto& [each, found] : accesses) {
    if (!found.variable || (found.flags & needed) != 0) continue;
    FusedAccess* fused = operations.access_of(each);
    if (fused != nullptr && !mixed.contains(identity(each)))
      fused->flags &= ~(access::is_volatile | access::observes);
    if (contested.contains(identity(each))) continue;
    if (fused != nullptr)
      fused->flags |= access::cannot_race;
    else
      each->setArgOperand(each->arg_size() - flags_from_end,
                          IRBuilder<>(each).getInt32(found.flags | access::cannot_race));
  }
}

}  // namespace warpsan::compiler
