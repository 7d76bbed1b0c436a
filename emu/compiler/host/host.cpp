#include "compiler/host/host.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/host.h"
#include "compiler/host/mpi.h"
#include "compiler/host/pointers.h"
#include "compiler/host/threads.h"
#include "compiler/ir/constants.h"
#include "compiler/ir/hook.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

constexpr StringRef host_attribute = "warpsan.host";
constexpr std::size_t most_inline_checks = 64;

bool is_runtime_function(const Function& function) {
  const StringRef name = function.getName();
  const bool is_driver_call = name.size() > 2 && name.starts_with("cu") && isUpper(name[2]);
  return function.isDeclaration() &&
         (is_driver_call || any_of<std::initializer_list<StringRef>>(
                                {"cuda", "__cuda", "cublas", "cufft", "curand", "cusolver", "cusparse",
                                 "nccl", "nvrtc", "__warpsan"},
                                [&](StringRef prefix) { return name.starts_with(prefix); }));
}

// Clang's wrapper around cudaLaunchKernel. Its line is the kernel's, not the launch's.
bool is_kernel_stub(const Function& function) {
  return any_of(instructions(function),
                [](const Instruction& each) { return callee_name(&each) == "__cudaPopCallConfiguration"; });
}

Constant* location_of(const Instruction& instruction, SourceMap& sources, Constants& constants) {
  const SourcePlace place = sources.place_of(instruction.getDebugLoc());
  return place.frames.empty() ? constants.null()
                              : constants.pointer_to(constants.location(place.frames.front()));
}

// Names the line of each call while it runs. Afterwards the line that was named on entry applies again: a
// library's header may call a compiled part of that library, and then launch a kernel for its own caller.
void note_call_sites(Function& function, ArrayRef<CallBase*> calls, SourceMap& sources,
                     Constants& constants) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  auto* variable = cast<GlobalVariable>(
      function.getParent()->getOrInsertGlobal("__warpsan_call_site", builder.getPtrTy()));
  variable->setThreadLocal(true);
  Value* on_entry = builder.CreateLoad(builder.getPtrTy(), builder.CreateThreadLocalAddress(variable));
  const auto set = [&](BasicBlock::iterator before, Value* location) {
    builder.SetInsertPoint(before);
    builder.CreateStore(location, builder.CreateThreadLocalAddress(variable));
  };
  for (CallBase* each : calls) {
    set(each->getIterator(), location_of(*each, sources, constants));
    if (isa<InvokeInst>(each))
      for (BasicBlock* next : successors(each)) set(next->getFirstInsertionPt(), on_entry);
    else
      set(std::next(each->getIterator()), on_entry);
  }
}

// Whether the calls of the runtime that this function makes should be put down to its callers.
bool acts_for_callers(const Function& function, SourceMap& sources) {
  const DISubprogram* source = function.getSubprogram();
  return !sources.is_users(source) || is_kernel_stub(function) ||
         (sources.is_dependency(source) && !function.use_empty() && !function.hasAddressTaken());
}

struct HostAccess {
  Instruction* instruction;
  Value* address;
  Value* size;
  std::uint32_t flags;
  bool is_outlined = false;
  Value* may_be_watched = nullptr;  // Where that has been found out before its loop.
};

// A buffer that the C library touches for its caller. Its size is argument 2.
struct LibraryBuffer {
  StringLiteral function;
  unsigned argument;
  std::uint32_t flags;
  bool counts_elements = false;  // Of the size in argument 1.
};

constexpr LibraryBuffer library_buffers[] = {
    {"memcmp", 0, access::reads},       {"memcmp", 1, access::reads},      {"bcmp", 0, access::reads},
    {"bcmp", 1, access::reads},         {"write", 1, access::reads},       {"read", 1, access::writes},
    {"fwrite", 0, access::reads, true}, {"fread", 0, access::writes, true}};

// A C program may have a function of its own with such a name, and other parameters.
bool is_call_with(const CallBase& each, const LibraryBuffer& buffer) {
  const Function* callee = each.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || callee->getName() != buffer.function ||
      each.arg_size() < 3)
    return false;
  const auto is_size = [&](unsigned index) { return each.getArgOperand(index)->getType()->isIntegerTy(64); };
  return each.getArgOperand(buffer.argument)->getType()->isPointerTy() && is_size(2) &&
         (!buffer.counts_elements || is_size(1));
}

void add_accesses(Instruction& instruction, const SmallPtrSetImpl<const Value*>& mpi_buffers,
                  std::vector<HostAccess>& accesses) {
  std::uint32_t strength = instruction.isVolatile() ? access::is_volatile : 0;
  if (instruction.isAtomic()) strength = access::is_atomic;
  const auto add = [&](Value* address, Value* size, std::uint32_t flags) {
    const Value* object = getUnderlyingObject(address);
    // A variable can be registered too, but that is rare, and these accesses are the most frequent.
    if ((!isa<AllocaInst, GlobalValue>(object) || mpi_buffers.contains(object)) &&
        address->getType()->getPointerAddressSpace() == 0)
      accesses.push_back({&instruction, address, size, flags | strength});
  };
  const auto size_of = [&](Type* type) {
    return ConstantInt::get(Type::getInt64Ty(type->getContext()),
                            instruction.getDataLayout().getTypeStoreSize(type).getKnownMinValue());
  };
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    add(load->getPointerOperand(), size_of(load->getType()), access::reads);
  if (auto* store = dyn_cast<StoreInst>(&instruction))
    add(store->getPointerOperand(), size_of(store->getValueOperand()->getType()), access::writes);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    add(instruction.getOperand(0), size_of(instruction.getOperand(1)->getType()),
        access::reads | access::writes);
  if (auto* copy = dyn_cast<MemTransferInst>(&instruction))
    add(copy->getRawSource(), copy->getLength(), access::reads);
  if (auto* fill = dyn_cast<MemIntrinsic>(&instruction))
    add(fill->getRawDest(), fill->getLength(), access::writes);

  auto* each = dyn_cast<CallBase>(&instruction);
  for (const LibraryBuffer& buffer : library_buffers) {
    if (each == nullptr || !is_call_with(*each, buffer)) continue;
    Value* size = each->getArgOperand(2);
    if (buffer.counts_elements) size = IRBuilder<>(each).CreateMul(each->getArgOperand(1), size);
    add(each->getArgOperand(buffer.argument), size, buffer.flags);
  }
}

// The arguments are those of the hook.
void check_if_watched(Instruction& before, ArrayRef<Value*> arguments) {
  IRBuilder<> builder(&before);
  Value* in_arena = is_watched(builder, arguments[0], 0);
  Value* in_use = is_watched(builder, arguments[0], 1);
  Instruction* slow =
      SplitBlockAndInsertIfThen(builder.CreateOr(in_arena, in_use), &before, false,
                                MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(slow);
  call(builder, WARPSAN_HOOK(__warpsan_host_access), arguments);
}

Function& outlined_check(Module& module) {
  constexpr StringRef name = "warpsan.check_host_access";
  if (Function* known = module.getFunction(name)) return *known;
  Function& check = *Function::Create(WARPSAN_HOOK(__warpsan_host_access).type(module.getContext()),
                                      GlobalValue::InternalLinkage, name, module);
  check.setUWTableKind(UWTableKind::Async);
  const SmallVector<Value*> arguments(make_pointer_range(check.args()));
  check_if_watched(
      *ReturnInst::Create(module.getContext(), BasicBlock::Create(module.getContext(), "", &check)),
      arguments);
  return check;
}

// A branch for each access makes a long function slow to compile, so there only its loops get them.
void choose_outlined(MutableArrayRef<HostAccess> of_function) {
  if (of_function.size() <= most_inline_checks) return;
  const LoopInfo loops{DominatorTree(*of_function.front().instruction->getFunction())};
  for (HostAccess& each : of_function)
    each.is_outlined = loops.getLoopFor(each.instruction->getParent()) == nullptr;
}

// Most loops run over memory that no kernel can address. One test of the array before the loop shows that.
void test_before_loops(MutableArrayRef<HostAccess> of_function) {
  if (of_function.empty()) return;
  const LoopInfo loops{DominatorTree(*of_function.front().instruction->getFunction())};
  // A call could register memory, or give it to MPI.
  DenseSet<const Loop*> with_calls;
  for (const CallBase* call : instructions_of<CallBase>(*of_function.front().instruction->getFunction()))
    for (const Loop* loop = loops.getLoopFor(call->getParent());
         loop != nullptr && !isa<IntrinsicInst>(call) && call->mayWriteToMemory();
         loop = loop->getParentLoop())
      with_calls.insert(loop);
  DenseMap<std::pair<const Loop*, const Value*>, Value*> tests;
  for (HostAccess& each : of_function) {
    SmallVector<const Value*> arrays;
    getUnderlyingObjects(each.address, arrays, nullptr, 0);
    if (arrays.size() != 1 || (each.flags & access::strong) != 0 || isa<Constant>(arrays.front())) continue;
    const Loop* outermost = nullptr;
    for (const Loop* loop = loops.getLoopFor(each.instruction->getParent());
         loop != nullptr && !with_calls.contains(loop) && loop->isLoopInvariant(arrays.front());
         loop = loop->getParentLoop())
      if (loop->getLoopPredecessor() != nullptr &&
          isa<BranchInst>(loop->getLoopPredecessor()->getTerminator()))
        outermost = loop;
    if (outermost == nullptr) continue;
    Value*& test = tests[{outermost, arrays.front()}];
    IRBuilder<> builder(outermost->getLoopPredecessor()->getTerminator());
    if (test == nullptr) test = may_lead_to_watched(builder, const_cast<Value*>(arrays.front()));
    each.may_be_watched = test;
  }
}

void check(const HostAccess& each, Constant* location) {
  if (each.may_be_watched != nullptr) {
    IRBuilder<> builder(
        SplitBlockAndInsertIfThen(each.may_be_watched, each.instruction, false,
                                  MDBuilder(each.instruction->getContext()).createUnlikelyBranchWeights()));
    const std::array<Value*, 4> arguments{each.address, builder.CreateZExt(each.size, builder.getInt64Ty()),
                                          builder.getInt32(each.flags), location};
    return check_if_watched(*builder.GetInsertPoint(), arguments);
  }

  IRBuilder<> builder(each.instruction);
  const std::array<Value*, 4> arguments{each.address, builder.CreateZExt(each.size, builder.getInt64Ty()),
                                        builder.getInt32(each.flags), location};
  if (each.is_outlined)
    builder.CreateCall(&outlined_check(*each.instruction->getModule()), arguments);
  else
    check_if_watched(*each.instruction, arguments);
}

}  // namespace

bool is_host_code(const Function& function) { return function.hasFnAttribute(host_attribute); }

void prepare_host(Module& host, const Settings& settings, SourceMap& sources) {
  SetVector<Function*> reaching_runtime;
  const bool uses_mpi = any_of(host, is_mpi_function);
  for (Function& function : host) {
    if (is_runtime_function(function) || is_mpi_function(function)) reaching_runtime.insert(&function);
    if (function.isDeclaration()) continue;
    function.addFnAttr(host_attribute);
    // This keeps the optimiser from loading a buffer before the program has asked whether it is complete.
    if (uses_mpi) function.addFnAttr(Attribute::SanitizeThread);
    if (settings.host_optimization > 0 || function.hasFnAttribute(Attribute::AlwaysInline)) continue;
    function.removeFnAttr(Attribute::OptimizeForSize);
    function.removeFnAttr(Attribute::MinSize);
    function.addFnAttr(Attribute::OptimizeNone);
    function.addFnAttr(Attribute::NoInline);
  }

  Constants constants(host);
  announce_mpi_calls(host, [&](const Instruction& each) { return location_of(each, sources, constants); });
  MapVector<Function*, std::vector<CallBase*>> calls;
  for (unsigned n = 0; n < reaching_runtime.size(); ++n)
    for (User* user : reaching_runtime[n]->users()) {
      auto* each = dyn_cast<CallBase>(user);
      if (each == nullptr || each->getCalledOperand() != reaching_runtime[n]) continue;
      Function& caller = *each->getFunction();
      if (acts_for_callers(caller, sources))
        reaching_runtime.insert(&caller);
      else
        calls[&caller].push_back(each);
    }
  for (const auto& [caller, its_calls] : calls) note_call_sites(*caller, its_calls, sources, constants);
}

StringMap<Constant*> take_registrations(Module& module) {
  StringMap<Constant*> symbols;
  if (Function* registration = module.getFunction("__cuda_register_globals")) {
    for (const CallInst* each : instructions_of<CallInst>(*registration)) {
      StringRef name;
      if (each->arg_size() > 2 && getConstantStringInfo(each->getArgOperand(2), name))
        symbols[name] = cast<Constant>(each->getArgOperand(1));
    }
  }
  if (Function* constructor = module.getFunction("__cuda_module_ctor")) {
    constructor->deleteBody();
    constructor->setLinkage(GlobalValue::InternalLinkage);
    ReturnInst::Create(module.getContext(), BasicBlock::Create(module.getContext(), "", constructor));
  }
  return symbols;
}

void redirect_managed_variable(Constant& host_variable, GlobalVariable& descriptor) {
  convertUsersOfConstantsToInstructions({&host_variable});
  for (Use& use : make_early_inc_range(host_variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr) continue;
    auto* phi = dyn_cast<PHINode>(user);
    IRBuilder<> builder(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator() : user);
    static_assert(offsetof(abi::Variable, address) == 0);
    use.set(builder.CreateLoad(builder.getPtrTy(), &descriptor));
  }
}

void check_host_accesses(Module& module, SourceMap& sources) {
  std::vector<HostAccess> accesses;
  const auto mpi_buffers = variables_used_by_mpi(module);
  Constants constants(module);
  const bool has_threads = starts_threads(module);
  for (Function& function : module) {
    if (!is_host_code(function)) continue;
    const std::size_t earlier = accesses.size();
    for (Instruction& instruction : instructions(function)) add_accesses(instruction, mpi_buffers, accesses);
    choose_outlined(MutableArrayRef(accesses).drop_front(earlier));
    test_before_loops(MutableArrayRef(accesses).drop_front(earlier));
    if (has_threads) note_synchronisation(function);
    announce_shifted_pointers(function);
    announce_frees(function, [&](const Instruction& each) { return location_of(each, sources, constants); });
  }
  const bool uses_mpi = any_of(module, is_mpi_function);
  for (const HostAccess& each : accesses) {
    Constant* location = location_of(*each.instruction, sources, constants);
    check(each, location);
    if (uses_mpi)
      check_window_pointers(*each.instruction, each.address, each.size, (each.flags & access::writes) != 0,
                            location);
  }
}

}  // namespace warpsan::compiler
