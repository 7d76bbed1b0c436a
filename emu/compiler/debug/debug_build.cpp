#include "compiler/debug/debug_build.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/CommandLine.h>

#include "abi/debug_hooks.h"
#include "compiler/debug/variable_names.h"

namespace warpsan::compiler {
namespace {

constexpr StringRef line_marker = "__warpsan_debug_line";

// Promotion and inlining leave nothing of `int n = 0;` or `f(a);`, and a breakpoint needs an instruction.
void mark_lines(Function& function) {
  for (BasicBlock& block : function) {
    unsigned line = 0;
    for (Instruction& instruction : make_range(block.getFirstInsertionPt(), block.end())) {
      const DILocation* at = instruction.getDebugLoc();
      if (at == nullptr || at->getLine() == 0 || std::exchange(line, at->getLine()) == at->getLine())
        continue;
      IRBuilder<> builder(&instruction);
      builder.CreateCall(function.getParent()->getOrInsertFunction(line_marker, builder.getVoidTy()));
    }
  }
}

// Of the first block that the function's own code is in, where the arguments have their values.
Instruction* end_of_prologue(Function& function) {
  BasicBlock* block = &function.getEntryBlock();
  for (;; block = block->getSingleSuccessor())
    for (Instruction& instruction : *block)
      if (instruction.getDebugLoc() || (instruction.isTerminator() && block->getSingleSuccessor() == nullptr))
        return &instruction;
}

// After a call in which a thread may be stopped, it keeps the way back from being the start of the next line.
void add_nop(IRBuilderBase& builder) {
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "nop", "", true));
}

void announce_thread(Function& kernel) {
  IRBuilder<> builder(end_of_prologue(kernel));
  builder.SetCurrentDebugLocation({});
  create(builder, op::DebugEnter{});
  add_nop(builder);
  for (ReturnInst* end : instructions_of<ReturnInst>(kernel)) {
    builder.SetInsertPoint(end);
    create(builder, op::DebugLeave{});
  }
}

void finish_call(CallInst& each) {
  IRBuilder<> builder(&each);
  if (callee_name(&each) == line_marker) {
    // Within a block, the back end may mix the instructions of two lines.
    BasicBlock* before = each.getParent();
    if (!before->isEntryBlock() && each.getPrevNode() != nullptr) {
      before->splitBasicBlock(&each);
      before->getTerminator()->setDebugLoc({});
      builder.SetInsertPoint(&each);
    }
    add_nop(builder);
    each.eraseFromParent();
    return;
  }
  if (is<op::Exit>(&each)) create(builder, op::DebugLeave{});
  const Rules* rules = rules_of(&each);
  if (rules == nullptr || !rules->waits) return;
  Value* frame =
      builder.CreateIntrinsic(Intrinsic::frameaddress, {builder.getPtrTy()}, {builder.getInt32(0)});
  create(builder, op::DebugWait{known(builder, *rules->waits), frame, builder.CreateStackSave()});
  builder.SetInsertPoint(each.getParent(), std::next(each.getIterator()));
  builder.SetCurrentDebugLocation(each.getDebugLoc());
  create(builder, op::DebugResume{});
  add_nop(builder);
}

}  // namespace

DebugBuild::DebugBuild(Module& device, SourceMap& sources) : device_(device), sources_(sources) {
  std::vector<Function*> users_functions;
  for (Function& function : device)
    if (!function.isDeclaration() && sources.is_users(function.getSubprogram()))
      users_functions.push_back(&function);
  name_shared_variables(device, users_functions);
  for (Function* function : users_functions) {
    mark_lines(*function);
    copies_.start(*function);
  }
}

void DebugBuild::after_flattening() {
  copies_.hide(device_);
  if (Function* marker = device_.getFunction(line_marker)) {
    marker->setDoesNotAccessMemory();
    marker->setDoesNotThrow();
    marker->setWillReturn();
  }
}

void DebugBuild::watch_accesses(const Effects& effects, FunctionContext& context) {
  const auto watch = [&](CallInst& access, const MemoryOperand& memory, std::uint32_t flags) {
    IRBuilder<> builder(&access);
    const std::vector<SourceLine> frames = context.describe(access).frames;
    const SourceLine at = frames.empty() ? SourceLine{} : frames.front();
    create(builder, op::DebugAccess{.address = memory.address,
                                    .size = builder.CreateZExt(memory.size, builder.getInt64Ty()),
                                    .flags = known(builder, flags),
                                    .line = known(builder, at.line),
                                    .column = known(builder, at.column)});
  };
  for (const auto& [instruction, access] : effects.accesses)
    if (!access.origins.is_private()) watch(*instruction, memory_of_access(*instruction), access.flags);
  for (CallInst* each : instructions_of<CallInst>(effects.function))
    for (const MemoryOperand& memory : memory_of(each))
      if (memory.size != nullptr) watch(*each, memory, memory.flags);
}

// Inlined library code counts as the user's line that calls it, and added code as the line that it is in.
void DebugBuild::settle_lines(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    const DILocation* at = instruction.getDebugLoc();
    while (at != nullptr && !sources_.is_users(at->getScope())) at = at->getInlinedAt();
    if (at != nullptr) instruction.setDebugLoc(at);
    // One computation of a variable's address may serve several lines, and have the number of any.
    if (isa<AddrSpaceCastInst, GetElementPtrInst, PtrToIntInst>(instruction) ||
        (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() == 0))
      instruction.setDebugLoc({});
  }
  for (Instruction& set_up : function.getEntryBlock()) set_up.setDebugLoc({});
  const Instruction* first = end_of_prologue(function);
  bool in_prologue = true;
  DebugLoc last;
  for (BasicBlock& block : function) {
    const auto located = find_if(block, [](const Instruction& each) { return bool(each.getDebugLoc()); });
    if (located != block.end()) last = located->getDebugLoc();
    for (Instruction& instruction : block) {
      in_prologue &= &instruction != first;
      if (instruction.getDebugLoc())
        last = instruction.getDebugLoc();
      else if (!in_prologue)
        instruction.setDebugLoc(last);
    }
  }
}

void DebugBuild::finish(const DeviceCode& code, const Module& host) {
  for (Function& function : device_) {
    if (function.isDeclaration()) continue;
    copies_.lower(function);
    settle_lines(function);
    name_builtins(function);
    for (CallInst* each : instructions_of<CallInst>(function)) finish_call(*each);
    function.addFnAttr(Attribute::OptimizeNone);
    function.addFnAttr(Attribute::NoInline);
    function.addFnAttr("frame-pointer", "all");
  }
  for (const CompiledKernel& compiled : code.kernels) announce_thread(*compiled.kernel.function);
  name_device_variables(code.variables, host);
}

}  // namespace warpsan::compiler
