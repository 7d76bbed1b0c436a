#include "compiler/analysis/nesting.h"

#include "compiler/ir/operations.h"

namespace warpsan::compiler {

Nesting::Nesting(Function& kernel) : dominators(kernel), loops(dominators) {
  for (CallInst* each : instructions_of<CallInst>(kernel)) {
    if (op::is_meeting(each)) visit_predecessors(each->getParent(), before_meetings_);
    if (is<op::Barrier>(each)) visit_predecessors(each->getParent(), before_barriers_);
  }
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel)) {
    const bool way_out = nodes_[block].is_way_out = is_way_out(block);
    if (block->isEntryBlock()) continue;
    BasicBlock* parent = dominators.getNode(block)->getIDom()->getBlock();
    const Loop* left = nullptr;
    for (const Loop* loop = loops.getLoopFor(parent); loop != nullptr && !loop->contains(block);
         loop = loop->getParentLoop())
      left = loop;
    if (way_out)
      nodes_[parent].inside.insert(nodes_[parent].inside.begin(), block);
    else if (left != nullptr)
      nodes_[left->getHeader()].after_loop.push_back(block);
    else
      nodes_[parent].inside.push_back(block);
  }
  find_unbound_blocks(kernel);
  number(&kernel.getEntryBlock());
}

void Nesting::find_unbound_blocks(Function& kernel) {
  const auto first_stop = [](BasicBlock& block) {
    return &*find_if(block,
                     [](const Instruction& each) { return op::is_meeting(&each) || each.isTerminator(); });
  };
  for (BasicBlock& block : kernel)
    if (const Instruction* stop = first_stop(block); isa<ReturnInst>(stop) || is<op::Meeting>(stop))
      unbound_.insert(&block);
  for (unsigned n = 0; n < unbound_.size(); ++n)
    for (BasicBlock* from : predecessors(unbound_[n]))
      if (first_stop(*from)->isTerminator()) unbound_.insert(from);
}

bool Nesting::is_way_out(BasicBlock* block) const {
  BasicBlock* from = block->getSinglePredecessor();
  if (from == nullptr || succ_size(from) < 2 || leads_to_meeting(block)) return false;
  if (isa<UnreachableInst>(block->getTerminator())) return true;
  return any_of(successors(from), [&](BasicBlock* other) { return leads_to_barrier(other); }) &&
         all_of(depth_first(block),
                [&](const BasicBlock* later) { return dominators.dominates(block, later); });
}

void Nesting::number(BasicBlock* block) {
  Node& node = nodes_[block];
  node.position = order.size();
  order.push_back(block);
  for (BasicBlock* child : concat<BasicBlock*>(node.inside, node.after_loop)) number(child);
}

}  // namespace warpsan::compiler
