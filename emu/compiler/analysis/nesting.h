// The order in which a warp visits the blocks of a kernel, each with the lanes that have reached it.
//
// Invariant: every edge but a loop's back edge goes forward in this order, and a loop's blocks are together.
// So lanes that part at a branch run together again where their paths meet. The order is that of a tree, in
// which each block is nested in one that dominates it and can be skipped with it.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

class Nesting {
 public:
  struct Node {
    std::vector<BasicBlock*> inside;
    std::vector<BasicBlock*> after_loop;  // If the block is a loop's header.
    unsigned position = 0;
    // Lanes that come here end without meeting anyone. It runs at once, so that a barrier finds them gone.
    bool is_way_out = false;
  };

  // The kernel's control flow must be reducible, with simplified loops.
  explicit Nesting(Function& kernel);

  [[nodiscard]] const Node& operator[](const BasicBlock* block) const { return nodes_.find(block)->second; }
  // Whether a barrier, or any meeting, is in the block or can be reached from it.
  [[nodiscard]] bool leads_to_barrier(BasicBlock* block) const { return before_barriers_.contains(block); }
  [[nodiscard]] bool leads_to_meeting(BasicBlock* block) const { return before_meetings_.contains(block); }

  // Whether a thread that enters the block comes to a barrier before it can return or meet its warp.
  [[nodiscard]] bool is_bound_for_barrier(BasicBlock* block) const {
    return leads_to_barrier(block) && !unbound_.contains(block);
  }

  DominatorTree dominators;
  LoopInfo loops;
  std::vector<BasicBlock*> order;

 private:
  [[nodiscard]] bool is_way_out(BasicBlock* block) const;
  void find_unbound_blocks(Function& kernel);
  void number(BasicBlock* block);

  DenseMap<const BasicBlock*, Node> nodes_;
  df_iterator_default_set<BasicBlock*> before_barriers_;
  df_iterator_default_set<BasicBlock*> before_meetings_;
  SetVector<BasicBlock*> unbound_;
};

}  // namespace warpsan::compiler
