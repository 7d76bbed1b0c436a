#include "compiler/instrument/values/set_before_use.h"

#include <llvm/Analysis/ConstantFolding.h>

#include <set>

#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

constexpr std::size_t most_steps = 8192;
constexpr std::uint64_t largest_array = 4096;
constexpr int deepest_expression = 12;

struct Touch {
  Instruction* instruction;
  Value* pointer;
  std::optional<std::uint64_t> size;
  bool writes;
};

using Touches = DenseMap<const BasicBlock*, std::vector<Touch>>;  // In the order of each block.

class Proof {
 public:
  Proof(MemSetInst& birth, AllocaInst& local, const Touches& touches, const LoopInfo& loops)
      : birth_(birth), local_(local), layout_(local.getDataLayout()), touches_(touches) {
    for (const auto& [block, list] : touches)
      if (any_of(list, [&](const Touch& each) { return each.writes && each.instruction != &birth; }))
        for (const Loop* loop = loops.getLoopFor(block); loop != nullptr && !loop->contains(&birth);
             loop = loop->getParentLoop())
          counted_.insert(loop->getHeader());
  }

  bool succeeds() {
    if (!walk({birth_.getParent(), {}, std::vector<bool>(*size_of_object(local_))}, true)) return false;
    while (!pending_.empty())
      if (seen_.size() > most_steps || !walk(*pending_.pop_back_val(), false)) return false;
    return true;
  }

 private:
  using Counters = std::map<const Value*, Constant*>;
  struct State {
    BasicBlock* block;
    Counters counters;
    std::vector<bool> is_set;

    bool operator<(const State& other) const {
      return std::tie(block, counters, is_set) < std::tie(other.block, other.counters, other.is_set);
    }
  };

  Constant* evaluate(Value* value, const Counters& counters, int depth = 0) const {
    if (auto* constant = dyn_cast<ConstantInt>(value)) return constant;
    if (const auto known = counters.find(value); known != counters.end()) return known->second;
    if (depth > deepest_expression ||
        !isa<BinaryOperator, CastInst, ICmpInst, SelectInst, MinMaxIntrinsic>(value))
      return nullptr;
    auto* instruction = cast<Instruction>(value);
    SmallVector<Constant*> operands;
    for (Value* operand : instruction->operand_values())
      if (operands.emplace_back(isa<Function>(operand) ? cast<Function>(operand)
                                                       : evaluate(operand, counters, depth + 1)) == nullptr)
        return nullptr;
    return dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(instruction, operands, layout_));
  }

  // Returns false if it may read a byte that is not set.
  bool apply(const Touch& touch, State& state) const {
    APInt offset(64, 0);
    const Value* base = touch.pointer->stripAndAccumulateConstantOffsets(
        layout_, offset, true, false, [&](Value& index, APInt& result) {
          const Constant* known = evaluate(&index, state.counters);
          if (known != nullptr) result = known->getUniqueInteger().sextOrTrunc(64);
          return known != nullptr;
        });
    const std::uint64_t first = offset.getZExtValue(), size = state.is_set.size();
    if (base != &local_ || !touch.size || first > size || *touch.size > size - first) return touch.writes;
    const auto bytes = make_range(state.is_set.begin() + static_cast<std::ptrdiff_t>(first),
                                  state.is_set.begin() + static_cast<std::ptrdiff_t>(first + *touch.size));
    if (touch.writes) std::fill(bytes.begin(), bytes.end(), true);
    return !is_contained(bytes, false);
  }

  bool walk(State state, bool is_first) {
    if (const auto here = touches_.find(state.block); here != touches_.end())
      for (const Touch& touch : here->second) {
        if (touch.instruction == &birth_ && !std::exchange(is_first, false)) return true;
        if (is_first || touch.instruction == &birth_) continue;
        if (!apply(touch, state)) return false;
        if (touch.writes && !is_contained(state.is_set, false)) return true;
      }
    const auto* branch = dyn_cast<BranchInst>(state.block->getTerminator());
    const Constant* taken = branch != nullptr && branch->isConditional()
                                ? evaluate(branch->getCondition(), state.counters)
                                : nullptr;
    for (BasicBlock* next : successors(state.block))
      if (taken == nullptr || next == branch->getSuccessor(taken->isOneValue() ? 0 : 1)) enter(next, state);
    return true;
  }

  void enter(BasicBlock* next, const State& from) {
    State state{next, from.counters, from.is_set};
    for (const PHINode& phi : next->phis()) {
      if (!counted_.contains(next)) break;
      state.counters.erase(&phi);
      if (Constant* value = evaluate(phi.getIncomingValueForBlock(from.block), from.counters))
        state.counters[&phi] = value;
    }
    if (const auto [place, is_new] = seen_.insert(std::move(state)); is_new) pending_.push_back(&*place);
  }

  MemSetInst& birth_;
  AllocaInst& local_;
  const DataLayout& layout_;
  const Touches& touches_;
  DenseSet<const BasicBlock*> counted_;  // The headers of the loops whose counters are computed.
  std::set<State> seen_;
  SmallVector<const State*> pending_;
};

}  // namespace

void drop_needless_unsets(Function& function, const Homes& homes) {
  std::vector<MemSetInst*> births = instructions_of<MemSetInst>(function);
  erase_if(births, [&](const MemSetInst* fill) {
    return !is<op::Unset>(fill->getValue()) || !isa<AllocaInst>(fill->getRawDest()) ||
           homes.of(fill->getRawDest()) != Home::twin || size_of_object(*fill->getRawDest()) > largest_array;
  });
  if (births.empty()) return;

  DenseMap<const AllocaInst*, Touches> touches;
  for (Instruction& each : instructions(function)) {
    const auto add = [&](Value* pointer, std::optional<std::uint64_t> size, bool writes) {
      if (homes.of(pointer) == Home::twin)
        touches[Homes::local_at(pointer)][each.getParent()].push_back({&each, pointer, size, writes});
    };
    if (Value* pointer = getLoadStorePointerOperand(&each))
      add(pointer, function.getDataLayout().getTypeStoreSize(getLoadStoreType(&each)), isa<StoreInst>(each));
    if (auto* copy = dyn_cast<MemTransferInst>(&each))
      add(copy->getRawSource(), constant_of(copy->getLength()), false);
    if (auto* fill = dyn_cast<MemIntrinsic>(&each))
      add(fill->getRawDest(), constant_of(fill->getLength()), true);
  }
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  erase_if(births, [&](MemSetInst* birth) {
    auto& local = *cast<AllocaInst>(birth->getRawDest());
    return !Proof(*birth, local, touches[&local], loops).succeeds();
  });
  for (MemSetInst* birth : births) birth->eraseFromParent();
}

}  // namespace warpsan::compiler
