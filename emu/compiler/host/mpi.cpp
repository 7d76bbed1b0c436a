#include "compiler/host/mpi.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/host.h"
#include "compiler/ir/hook.h"

namespace warpsan::compiler {
namespace {

constexpr StringRef harmless_queries[] = {"PMPI_Comm_rank", "PMPI_Comm_size",   "PMPI_Type_size",
                                          "PMPI_Get_count", "PMPI_Initialized", "PMPI_Finalized",
                                          "PMPI_Wtime",     "PMPI_Wtick"};

// Moves `builder` to code that runs only if `address` may be in a shared window.
void only_in_windows(IRBuilder<>& builder, Value* address) {
  Type* word = builder.getInt64Ty();
  Value* range =
      builder.GetInsertBlock()->getModule()->getOrInsertGlobal("__warpsan_windows", ArrayType::get(word, 2));
  const auto field = [&](unsigned index) {
    return builder.CreateLoad(word, builder.CreateConstGEP1_32(word, range, index));
  };
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(address, word), field(0));
  Value* is_inside = builder.CreateICmpULT(offset, field(1));
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(is_inside, builder.GetInsertPoint(), false,
                                MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
}

// The optimiser copies a small struct as an integer.
bool may_store_pointer(const Instruction& access) {
  const auto* store = dyn_cast<StoreInst>(&access);
  if (store == nullptr) return isa<MemTransferInst>(access);
  const Type* type = store->getValueOperand()->getType()->getScalarType();
  return type->isPointerTy() || type->isIntegerTy(64);
}

}  // namespace

bool is_mpi_function(const Function& function) {
  return function.isDeclaration() && function.getName().starts_with("MPI_");
}

void announce_mpi_calls(Module& module, function_ref<Constant*(const Instruction&)> location_of) {
  for (Function& caller : module)
    for (CallBase* each : instructions_of<CallBase>(caller)) {
      const Function* callee = each->getCalledFunction();
      if (callee == nullptr || !callee->isDeclaration()) continue;
      const StringRef name = callee->getName();
      IRBuilder<> builder(each);
      if (name == "MPI_Init" || name == "MPI_Init_thread")
        call(builder, WARPSAN_HOOK(__warpsan_starting_mpi), {});
      if (name.starts_with("PMPI_") && !is_contained(harmless_queries, name))
        call(builder, WARPSAN_HOOK(__warpsan_bypassing_mpi),
             {builder.CreateGlobalString(name), location_of(*each)});
    }
}

SmallPtrSet<const Value*, 8> variables_used_by_mpi(const Module& module) {
  SmallPtrSet<const Value*, 8> variables;
  for (const Function& function : module) {
    const StringRef name = function.getName();
    if (!is_mpi_function(function) || !(name.starts_with("MPI_I") || name.ends_with("_init"))) continue;
    for (const User* user : function.users())
      if (const auto* each = dyn_cast<CallBase>(user))
        for (const Value* argument : each->args())
          if (argument->getType()->isPointerTy()) variables.insert(getUnderlyingObject(argument));
  }
  return variables;
}

void check_window_pointers(Instruction& access, Value* address, Value* size, bool writes,
                           Constant* location) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(address, objects);
  auto* pointer = objects.size() == 1 ? dyn_cast<LoadInst>(const_cast<Value*>(objects[0])) : nullptr;
  // Every path to the access gets its address from this load, and so has passed it.
  if (pointer != nullptr && pointer->getPointerAddressSpace() == 0 &&
      !isa<AllocaInst, GlobalValue>(getUnderlyingObject(pointer->getPointerOperand()))) {
    IRBuilder<> builder(&access);
    only_in_windows(builder, pointer->getPointerOperand());
    call(builder, WARPSAN_HOOK(__warpsan_pointer_followed),
         {pointer->getPointerOperand(), pointer, address, location});
  }
  if (writes && may_store_pointer(access)) {
    IRBuilder<> builder(access.getNextNode());
    only_in_windows(builder, address);
    call(builder, WARPSAN_HOOK(__warpsan_pointers_stored),
         {address, builder.CreateZExt(size, builder.getInt64Ty()), location});
  }
}

}  // namespace warpsan::compiler
