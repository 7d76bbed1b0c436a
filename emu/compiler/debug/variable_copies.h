// Keeps the user's variables visible in a debug build, although they are promoted as in any other.
//
// The checks and the schedule depend on what promotion reveals, so a debug build must not do without it.
// Instead each variable gets a copy on the stack, which only the debugger reads. Until lower(), the writes to
// it are calls that no analysis looks into.
//
// Invariant: whenever a local is promoted, each write to it has been repeated on its copy. A local that stays
// in memory has no copy.
#pragma once

#include <llvm/IR/ValueMap.h>

#include "compiler/ir/source_map.h"

namespace warpsan::compiler {

class VariableCopies {
 public:
  explicit VariableCopies(SourceMap& sources) : sources_(sources) {}

  // Before the first scalars are promoted.
  void start(Function& function);
  // Before each later round of promotion. Returns whether that freed a local for it.
  bool update(Function& function);
  // After the last round.
  void settle(Function& function);
  // After all functions are flattened: makes the values look as unused as they would be without copies.
  void hide(Module& module);
  // After the checks are in: makes real writes, and leaves one debug record for each of the user's variables.
  void lower(Function& function);

  // Shows a variable that lies at `address`, an operand that later steps may replace.
  static void show(Function& function, DILocalVariable* variable, Value* address);

 private:
  AllocaInst* copy_of(AllocaInst& local);
  void copy_declarations(Function& function);
  bool repeat_writes(Function& function);
  bool point_to_copies(Function& function);

  SourceMap& sources_;
  ValueMap<Value*, AllocaInst*> copies_;
  ValueMap<Value*, bool> repeated_;
  ValueMap<Value*, WeakTrackingVH> unused_results_;  // By the instruction that stands in for each.
};

}  // namespace warpsan::compiler
