#include "compiler/host/threads.h"

namespace warpsan::compiler {
namespace {

bool is_thread_start(const Function& function) {
  return function.getName() == "pthread_create" ||
         function.getName().starts_with("_ZNSt6thread15_M_start_thread");
}

// The runtime itself knows what a synchronise waits for. A function of this file is instrumented like its
// caller.
bool is_harmless(const Function& callee) {
  const StringRef name = callee.getName();
  return callee.isIntrinsic() || callee.hasLocalLinkage() || name.starts_with("__warpsan_") ||
         is_contained<StringRef>({"nanosleep", "usleep", "sleep", "__errno_location", "printf", "puts",
                                  "cudaStreamSynchronize", "cudaEventSynchronize"},
                                 name);
}

void store_seen(Instruction* before, bool is_known) {
  Module& module = *before->getModule();
  IRBuilder<> builder(before);
  Type* word = builder.getInt64Ty();
  auto* seen = cast<GlobalVariable>(module.getOrInsertGlobal("__warpsan_waits_seen", word));
  seen->setThreadLocal(true);
  Value* waits = is_known ? static_cast<Value*>(builder.CreateLoad(
                                word, module.getOrInsertGlobal("__warpsan_waits", word), true))
                          : builder.getInt64(UINT64_MAX);
  builder.CreateStore(waits, builder.CreateThreadLocalAddress(seen));
}

}  // namespace

bool starts_threads(const Module& module) { return any_of(module, is_thread_start); }

void note_synchronisation(Function& function) {
  if (function.hasFnAttribute(Attribute::Naked)) return;
  // Nothing may follow such a call, as in a coroutine, so it is treated like code that warpsan does not see.
  if (any_of(instructions_of<CallInst>(function),
             [](const CallInst* each) { return each->isMustTailCall(); }))
    return store_seen(&*function.getEntryBlock().getFirstInsertionPt(), false);
  const bool has_unseen_callers = !function.hasLocalLinkage() || function.hasAddressTaken();
  for (Instruction* each : instructions_of(function)) {
    if (has_unseen_callers && isa<ReturnInst, ResumeInst>(each)) store_seen(each, false);
    auto* call = dyn_cast<CallBase>(each);
    if (call == nullptr) {
      if (each->isAtomic() || each->isVolatile()) store_seen(each->getNextNode(), true);
      continue;
    }
    const Function* callee = call->getCalledFunction();
    if (callee != nullptr && is_harmless(*callee)) continue;
    // Starting a thread orders the new one after this, and not the reverse.
    const bool starts = callee != nullptr && is_thread_start(*callee);
    store_seen(call, starts);
    if (starts || isa<CallBrInst>(call)) continue;
    auto* invoke = dyn_cast<InvokeInst>(call);
    store_seen(invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt() : call->getNextNode(),
               true);
  }
}

}  // namespace warpsan::compiler
