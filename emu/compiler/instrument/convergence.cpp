#include "compiler/instrument/convergence.h"

#include "abi/module.h"

namespace warpsan::compiler {
namespace {

// Appends the blocks of `loop`, or of the function for null, keeping each inner loop together.
void order_blocks(const Loop* loop, ArrayRef<BasicBlock*> forward, const LoopInfo& loops,
                  std::vector<BasicBlock*>& order) {
  for (BasicBlock* block : forward) {
    const Loop* own = loops.getLoopFor(block);
    if (own == loop)
      order.push_back(block);
    else if (own != nullptr && own->getHeader() == block && own->getParentLoop() == loop)
      order_blocks(own, forward, loops, order);
  }
}

// Lanes that make an access together have all made it before they take different branches.
void add_forks_after(SetVector<Instruction*>& points) {
  for (std::size_t n = 0, count = points.size(); n < count; ++n)
    if (Instruction* end = points[n]->getParent()->getTerminator(); end->getNumSuccessors() > 1)
      points.insert(end);
}

// Lanes that skip a volatile access still pass the join after it together with those that make it.
void add_joins_between(SetVector<Instruction*>& points) {
  df_iterator_default_set<BasicBlock*> after;
  df_iterator_default_set<BasicBlock*> before;
  std::vector<BasicBlock*> reached;
  for (Instruction* point : points) {
    // A walk marks what it visits, so it can be made only once. In LLVM 19 append_range makes it twice.
    for (BasicBlock* next : successors(point->getParent()))
      copy(depth_first_ext(next, after), std::back_inserter(reached));
    visit_predecessors(point->getParent(), before);
  }
  for (BasicBlock* block : reached)
    if (before.contains(block) && block->hasNPredecessorsOrMore(2))
      points.insert(&*block->getFirstInsertionPt());
}

}  // namespace

void place_convergence_points(const Effects& effects, const LoopInfo& loops, ArrayRef<SpinLoop> spins,
                              bool lockstep) {
  SetVector<Instruction*> points;
  DenseSet<Instruction*> after_spins;
  if (lockstep) {
    const std::uint32_t in_step =
        effects.traits.has(abi::trait::spins) ? abi::access::strong : abi::access::is_volatile;
    for (const auto& [instruction, access] : effects.accesses)
      if ((access.flags & in_step) != 0 || (effects.has_block_fence && access.origins.may_be_shared()))
        points.insert(instruction);
    add_forks_after(points);
    add_joins_between(points);
    for (const SpinLoop& spin : spins) {
      // With several exits, it is the GPU compiler's choice where lanes meet again.
      BasicBlock* exit = spin.loop->getUniqueExitBlock();
      if (exit == nullptr || spin.loop->getExitingBlock() != spin.poll->getParent()) continue;
      points.insert(&*exit->getFirstInsertionPt());
      after_spins.insert(&*exit->getFirstInsertionPt());
    }
  }
  for (const auto& each : find_all<op::ActiveMask>(effects.function)) points.insert(each.instruction);
  if (points.empty()) return;
  // Without these, lanes would run ahead into the next iteration.
  for (std::size_t n = 0, count = points.size(); n < count; ++n)
    for (const Loop* loop = loops.getLoopFor(points[n]->getParent()); loop != nullptr;
         loop = loop->getParentLoop())
      points.insert(loop->getLoopLatch()->getTerminator());

  const ReversePostOrderTraversal<Function*> traversal(&effects.function);
  std::vector<BasicBlock*> order;
  order_blocks(nullptr, std::vector<BasicBlock*>(traversal.begin(), traversal.end()), loops, order);
  std::uint32_t position = 0;
  for (BasicBlock* block : order)
    for (Instruction& instruction : make_early_inc_range(*block)) {
      if (!points.contains(&instruction)) continue;
      IRBuilder<> builder(&instruction);
      Value* lanes =
          create(builder, op::Converge{.position = builder.getInt32(position++),
                                       .after_spin = builder.getInt32(after_spins.count(&instruction))});
      if (is<op::ActiveMask>(&instruction)) replace(instruction, lanes);
    }
}

}  // namespace warpsan::compiler
