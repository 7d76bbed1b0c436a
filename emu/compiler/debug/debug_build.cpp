#include "compiler/debug/debug_build.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/CommandLine.h>

#include "abi/debug_hooks.h"
#include "compiler/debug/variable_names.h"

namespace warpsan::compiler {
namespace {

cl::opt<bool> wanted("device-debug", cl::desc("Make device code for a debugger"));

constexpr StringRef line_marker = "__warpsan_debug_line";

constexpr std::pair<StringRef, abi::Wait> waiting_hooks[] = {
    {"__warpsan_wait_at_barrier", abi::Wait::barrier},
    {"__warpsan_meet_warp", abi::Wait::warp_operation},
    {"__warpsan_converge", abi::Wait::convergence},
    {"__warpsan_pass_loop", abi::Wait::loop},
    {"__warpsan_take_turn", abi::Wait::turn}};

// Promotion and inlining leave nothing of `int n = 0;` or `f(a);`, and a breakpoint needs an instruction.
void mark_lines(Function& function) {
  for (BasicBlock& block : function) {
    unsigned line = 0;
    for (Instruction& instruction : make_range(block.getFirstInsertionPt(), block.end())) {
      const DILocation* at = instruction.getDebugLoc();
      if (at == nullptr || at->getLine() == 0 || std::exchange(line, at->getLine()) == at->getLine())
        continue;
      IRBuilder<> builder(&instruction);
      call(builder, line_marker, {});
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
  call(builder, "__warpsan_debug_enter", {kernel.getArg(0)});
  add_nop(builder);
  for (ReturnInst* end : instructions_of<ReturnInst>(kernel)) {
    builder.SetInsertPoint(end);
    call(builder, "__warpsan_debug_leave", {kernel.getArg(0)});
  }
}

void finish_call(CallInst& each) {
  IRBuilder<> builder(&each);
  const StringRef name = callee_name(&each);
  if (name == line_marker) {
    add_nop(builder);
    each.eraseFromParent();
    return;
  }
  // The checks stay optimised functions without lines, which a debugger steps over.
  if (name.starts_with("__warpsan_")) each.setIsNoInline();
  if (name == "__warpsan_exit_thread") call(builder, "__warpsan_debug_leave", {each.getArgOperand(0)});
  const auto* hook = find_if(waiting_hooks, [&](const auto& known) { return known.first == name; });
  if (hook == std::end(waiting_hooks)) return;
  Value* frame =
      builder.CreateIntrinsic(Intrinsic::frameaddress, {builder.getPtrTy()}, {builder.getInt32(0)});
  call(builder, "__warpsan_debug_wait",
       {each.getArgOperand(0), builder.getInt32(static_cast<std::uint32_t>(hook->second)), frame,
        builder.CreateStackSave()});
  builder.SetInsertPoint(each.getParent(), std::next(each.getIterator()));
  builder.SetCurrentDebugLocation(each.getDebugLoc());
  call(builder, "__warpsan_debug_resume", {each.getArgOperand(0)});
  add_nop(builder);
}

}  // namespace

bool DebugBuild::is_wanted() { return wanted; }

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
  const auto watch = [&](CallInst& access, Value* address, Value* size, std::uint32_t flags) {
    IRBuilder<> builder(&access);
    const std::vector<SourceLine> frames = context.describe(access).frames;
    call(builder, "__warpsan_debug_access",
         {context.thread(), address, builder.CreateZExt(size, builder.getInt64Ty()), builder.getInt32(flags),
          builder.getInt32(frames.empty() ? 0 : frames.front().line),
          builder.getInt32(frames.empty() ? 0 : frames.front().column)});
  };
  for (const auto& [instruction, access] : effects.accesses) {
    if (access.origins.is_private()) continue;
    if (const std::optional<Marker> marker = Marker::of(instruction))
      watch(*instruction, marker->address(), marker->size(), access.flags);
    else if (const std::optional<Atomic> atomic = Atomic::of(instruction))
      watch(*instruction, atomic->address, IRBuilder<>(instruction).getInt64(size_of(atomic->type)),
            access.flags);
  }
  for (CallInst* each : instructions_of<CallInst>(effects.function)) {
    if (callee_name(each) != "__warpsan_async_copy") continue;
    watch(*each, each->getArgOperand(0), each->getArgOperand(2), abi::access::writes);
    watch(*each, each->getArgOperand(1), each->getArgOperand(3), abi::access::reads);
  }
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
