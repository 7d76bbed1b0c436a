#include "compiler/instrument/primitives.h"

#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

// Null for a register that only the runtime knows.
Value* read_special(Special which, FunctionContext& context) {
  IRBuilder<>& builder = context.at_entry();
  const unsigned axis = static_cast<unsigned>(which) % 3;
  const auto thread_index = [&](auto each) { return create(builder, op::ThreadIndex{known(builder, each)}); };
  const auto along_axis = [&](std::uint64_t field) {
    return context.block_field(builder.getInt32Ty(), field + axis * sizeof(std::uint32_t));
  };
  if (which <= Special::thread_z) return thread_index(axis);
  if (which <= Special::block_dim_z) return along_axis(offsetof(abi::Block, dim));
  if (which <= Special::block_z) return along_axis(offsetof(abi::Block, index));
  if (which <= Special::grid_dim_z) return along_axis(offsetof(abi::Block, grid_dim));
  switch (which) {
    case Special::lane:
      return builder.CreateAnd(thread_index(op::Axis::linear), abi::warp_size - 1);
    case Special::warp:
      return builder.CreateUDiv(thread_index(op::Axis::linear), builder.getInt32(abi::warp_size));
    case Special::dynamic_shared_bytes:
      return context.block_field(builder.getInt64Ty(), offsetof(abi::Block, dynamic_shared_bytes));
    case Special::shared_window:
      return builder.CreatePtrToInt(
          context.block_field(builder.getPtrTy(), offsetof(abi::Block, shared_window)), builder.getInt64Ty());
    default:
      return nullptr;
  }
}

void guard_call(CallInst& each) {
  IRBuilder<> builder(&each);
  create(builder, op::CheckStack{builder.CreateStackSave(), builder.getInt64(0)});
  if (each.getCalledFunction() == nullptr) create(builder, op::CheckCallee{each.getCalledOperand()});
  Value* path = create(builder, op::EnterCall{});
  builder.SetInsertPoint(each.getNextNode());
  create(builder, op::LeaveCall{path});
}

void guard_local(AllocaInst& local, FunctionContext& context) {
  if (size_of_object(local).value_or(0) > largest_local) {
    IRBuilder<> builder(&*context.at_entry().GetInsertBlock()->getSingleSuccessor()->getFirstInsertionPt());
    const auto declarations = findDVRDeclares(&local);
    if (!declarations.empty()) builder.SetCurrentDebugLocation(declarations.front()->getDebugLoc());
    create(builder, op::OverflowStack{});
  }
  if (local.isStaticAlloca()) return;
  IRBuilder<> builder(&local);
  Value* bytes =
      builder.CreateMul(builder.CreateZExt(local.getArraySize(), builder.getInt64Ty()),
                        builder.getInt64(local.getDataLayout().getTypeAllocSize(local.getAllocatedType())));
  create(builder, op::CheckStack{builder.CreateStackSave(), bytes});
}

void give_site(CallInst& operation, const Rules& rules, FunctionContext& context) {
  SmallVector<std::uint32_t> flags;
  for (const MemoryOperand& operand : memory_of(&operation)) {
    flags.push_back(operand.flags);
    // An asynchronous write has a second site, for when it completes.
    if ((operand.flags & abi::access::is_async) != 0)
      flags.push_back(abi::access::writes | abi::access::copies | abi::access::completes_copy);
  }
  const bool is_own = rules.has_own_site || !flags.empty();
  if (flags.empty()) flags.push_back(rules.site_flags);
  for (const auto& [n, more] : enumerate(flags)) {
    Site site = context.describe(operation);
    site.flags |= more;
    const std::uint32_t index = context.sites().add(site, is_own);
    if (n == 0) set_site(operation, index);
  }
}

}  // namespace

void instrument_primitives(const Effects& effects, FunctionContext& context) {
  Function& function = context.function();
  for (const auto& special : find_all<op::ReadSpecial>(function))
    if (Value* value = read_special(special.which.if_constant().value_or(Special::clock), context))
      replace(*special.instruction,
              IRBuilder<>(special.instruction).CreateZExt(value, special.instruction->getType()));
  for (const auto& atomic : find_all<op::Atomic>(function)) {
    IRBuilder<> builder(atomic.instruction);
    create(builder,
           op::Unsupported{builder.CreateGlobalString("an atomic whose order or scope is not constant")});
    replace(*atomic.instruction, match<op::Atomic>(atomic.instruction)->operand);
  }
  if (!effects.traits.has(abi::trait::barriers))
    for (const auto& end : find_all<op::Return>(function)) end.instruction->eraseFromParent();
  for (CallInst* each : effects.device_calls) guard_call(*each);
  for (AllocaInst* local : instructions_of<AllocaInst>(function)) guard_local(*local, context);

  for (CallInst* each : instructions_of<CallInst>(function))
    if (const Rules* rules = rules_of(each);
        rules != nullptr && rules->site != SiteGoes::nowhere && !site_of(*each))
      give_site(*each, *rules, context);
}

}  // namespace warpsan::compiler
