#include "compiler/instrument/primitives.h"

#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

// A function that becomes a hook with the thread, its first few arguments, and perhaps the site.
struct Forwarding {
  StringRef from;
  StringRef to;
  unsigned arguments;
  bool with_site;
};

constexpr Forwarding forwardings[] = {
    {"__warpsan_fence", "__warpsan_pass_fence", 2, true},
    {"__warpsan_space_of", "__warpsan_find_space", 1, false},
    {"__warpsan_async_commit", "__warpsan_commit_copies", 0, false},
    {"__warpsan_async_wait", "__warpsan_await_copies", 1, false},
    {"__warpsan_sleep", "__warpsan_sleep_for", 1, false},
    {"__warpsan_exit", "__warpsan_exit_thread", 0, true},
    {"__warpsan_trap", "__warpsan_trapped", 0, true},
    {"__warpsan_unsupported", "__warpsan_reached_unsupported", 1, true},
    {"__warpsan_runtime", "__warpsan_call_runtime", 3, true},
    {"__assertfail", "__warpsan_assertion_failed", 1, true},
    {"__assert_fail", "__warpsan_assertion_failed", 1, true},
    {"vprintf", "__warpsan_printf", 2, true},
    {"malloc", "__warpsan_malloc", 1, true},
    {"free", "__warpsan_free", 1, true},
};

class PrimitiveLowering {
 public:
  PrimitiveLowering(const Effects& effects, FunctionContext& context)
      : effects_(effects), context_(context), builder_(context.function().getContext()) {}

  void run() {
    for (CallInst* each : instructions_of<CallInst>(context_.function())) {
      builder_.SetInsertPoint(each);
      Value* result = lower(*each);
      if (result == nullptr) continue;
      if (!each->use_empty()) each->replaceAllUsesWith(result);
      each->eraseFromParent();
    }
    for (CallInst* each : effects_.device_calls) guard_call(*each);
    for (AllocaInst* local : instructions_of<AllocaInst>(context_.function())) {
      if (size_of_object(*local).value_or(0) > largest_local) refuse(*local);
      if (local->isStaticAlloca()) continue;
      builder_.SetInsertPoint(local);
      Value* count = builder_.CreateZExt(local->getArraySize(), builder_.getInt64Ty());
      check_stack(*local, builder_.CreateMul(count, builder_.getInt64(local->getDataLayout().getTypeAllocSize(
                                                        local->getAllocatedType()))));
    }
  }

 private:
  // Returns what replaces the call, or null if it stays.
  Value* lower(CallInst& each) {
    const StringRef name = callee_name(&each);
    if (name == "__warpsan_special") return read_special(each);
    if (name == "__warpsan_async_copy") return start_copy(each);
    if (name == return_marker)
      return (effects_.traits & abi::trait::barriers) != 0 ? note_site(context_.number(builder_, each))
                                                           : builder_.getFalse();
    if (name == "__warpsan_barrier") {
      note_site(context_.number(builder_, context_.describe(each), true));
      return forward(each, {name, "__warpsan_wait_at_barrier", 5, false});
    }
    if (name == "__warpsan_atomic") {
      call(builder_, "__warpsan_reached_unsupported",
           {context_.thread(), builder_.CreateGlobalString("an atomic whose order or scope is not constant"),
            context_.number(builder_, each)});
      return each.getArgOperand(1);
    }
    const auto* forwarding =
        find_if(forwardings, [&](const Forwarding& known) { return known.from == name; });
    return forwarding != std::end(forwardings) ? forward(each, *forwarding) : nullptr;
  }

  Value* forward(CallInst& each, const Forwarding& forwarding) {
    SmallVector<Value*> arguments{context_.thread()};
    arguments.append(each.arg_begin(), each.arg_begin() + forwarding.arguments);
    if (forwarding.with_site) {
      Site site = context_.describe(each);
      if (forwarding.from == "vprintf") site.flags |= access::reads;
      arguments.push_back(context_.number(builder_, site));
    }
    return call(builder_, forwarding.to, each.getType(), arguments);
  }

  Value* note_site(Value* site) {
    return builder_.CreateStore(site, context_.thread_field(builder_, offsetof(abi::Thread, site)));
  }

  Value* read_special(CallInst& each) {
    const Special which = enum_argument<Special>(each, 0).value_or(Special::clock);
    Type* half = builder_.getInt32Ty();
    const std::uint64_t axis = 4 * (static_cast<std::uint64_t>(which) % 3);
    const auto linear = [&] {
      return context_.load_constant(half, context_.thread(), offsetof(abi::Thread, linear));
    };
    Value* value = nullptr;
    if (which <= Special::thread_z)
      value = context_.load_constant(half, context_.thread(), offsetof(abi::Thread, index) + axis);
    else if (which <= Special::block_dim_z)
      value = context_.block_field(half, offsetof(abi::Block, dim) + axis);
    else if (which <= Special::block_z)
      value = context_.block_field(half, offsetof(abi::Block, index) + axis);
    else if (which <= Special::grid_dim_z)
      value = context_.block_field(half, offsetof(abi::Block, grid_dim) + axis);
    else if (which == Special::lane)
      value = builder_.CreateAnd(linear(), abi::warp_size - 1);
    else if (which == Special::warp)
      value = builder_.CreateUDiv(linear(), builder_.getInt32(abi::warp_size));
    else if (which == Special::dynamic_shared_bytes)
      value = context_.block_field(each.getType(), offsetof(abi::Block, dynamic_shared_bytes));
    else if (which == Special::shared_window)
      value = builder_.CreatePtrToInt(context_.block_field(builder_.getPtrTy(), offsetof(abi::Block, shared)),
                                      each.getType());
    else
      return forward(each, {"", "__warpsan_read_special", 1, false});
    return builder_.CreateZExt(value, each.getType());
  }

  // Three sites in a row: the copy in flight, its completion, and the read of its source.
  Value* start_copy(CallInst& each) {
    SmallVector<Value*> arguments{context_.thread()};
    append_range(arguments, each.args());
    for (const std::uint32_t flags : {access::writes | access::is_async, access::writes | access::copies,
                                      access::reads | access::copies}) {
      Site site = context_.describe(each);
      site.flags |= flags;
      Value* number = context_.number(builder_, site, true);
      if ((flags & access::is_async) != 0) arguments.push_back(number);
    }
    return call(builder_, "__warpsan_start_copy", arguments);
  }

  void refuse(AllocaInst& local) {
    builder_.SetInsertPoint(
        context_.at_entry().GetInsertBlock()->getSingleSuccessor()->getFirstInsertionPt());
    const auto declarations = findDVRDeclares(&local);
    if (!declarations.empty()) builder_.SetCurrentDebugLocation(declarations.front()->getDebugLoc());
    CallInst* overflow =
        call(builder_, "__warpsan_stack_overflowed", {context_.thread(), builder_.getInt32(0)});
    overflow->setDoesNotReturn();
    builder_.SetInsertPoint(overflow);
    overflow->setArgOperand(1, context_.number(builder_, *overflow));
  }

  void check_stack(const Instruction& at, Value* bytes) {
    call(builder_, "__warpsan_inline_stack",
         {context_.thread(), builder_.CreateStackSave(), bytes, context_.number(builder_, at)});
  }

  void guard_call(CallInst& each) {
    builder_.SetInsertPoint(&each);
    check_stack(each, builder_.getInt64(0));
    Value* site = context_.number(builder_, context_.describe(each), true);
    if (each.getCalledFunction() == nullptr)
      call(builder_, "__warpsan_check_call", {context_.thread(), each.getCalledOperand(), site});

    // This also keeps recursion from becoming a loop, which would hide that it has no end.
    Value* slot = context_.thread_field(builder_, offsetof(abi::Thread, call_path));
    Value* path = builder_.CreateLoad(builder_.getInt64Ty(), slot);
    builder_.CreateStore(
        builder_.CreateMul(builder_.CreateAdd(path, builder_.CreateZExt(site, path->getType())),
                           builder_.getInt64(0x9e3779b97f4a7c15)),
        slot);
    builder_.SetInsertPoint(each.getNextNode());
    builder_.CreateStore(path, slot, true);
  }

  const Effects& effects_;
  FunctionContext& context_;
  IRBuilder<> builder_;
};

}  // namespace

void lower_primitives(const Effects& effects, FunctionContext& context) {
  PrimitiveLowering(effects, context).run();
}

}  // namespace warpsan::compiler
