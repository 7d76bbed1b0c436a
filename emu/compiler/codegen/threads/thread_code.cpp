#include "compiler/codegen/threads/thread_code.h"

#include "abi/poison.h"
#include "compiler/compile_error.h"
#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

class ThreadCode {
 public:
  ThreadCode(Function& function, Value* thread, const SiteList& sites, InlineChecks inline_checks)
      : function_(function), inline_checks_(inline_checks), builder_(function.getContext()) {
    builder_.SetInsertPoint(&function.getEntryBlock(), function.getEntryBlock().begin());
    builder_.SetCurrentDebugLocation({});
    thread_ = thread != nullptr ? thread : call(builder_, WARPSAN_HOOK(__warpsan_current_thread), {});
    site_base_ = sites.load_base(builder_);
  }

  void run() {
    for (CallInst* each : instructions_of<CallInst>(function_)) {
      const Rules* rules = rules_of(each);
      if (rules == nullptr) continue;
      operation_ = each;
      builder_.SetInsertPoint(each);
      Value* result = lower(*rules);
      if (!each->use_empty()) each->replaceAllUsesWith(result);
      each->eraseFromParent();
    }
  }

 private:
  Value* lower(const Rules& rules) {
    if (const auto index = match<op::ThreadIndex>(operation_)) {
      const std::uint64_t offset =
          *index->axis == op::Axis::linear
              ? offsetof(abi::Thread, linear)
              : offsetof(abi::Thread, index) + sizeof(std::uint32_t) * static_cast<unsigned>(*index->axis);
      return load_constant(operation_->getType(), thread_, offset);
    }
    if (const auto field = match<op::BlockField>(operation_))
      return load_constant(operation_->getType(),
                           load_constant(builder_.getPtrTy(), thread_, offsetof(abi::Thread, block)),
                           *field->offset);
    if (const auto counter = match<op::BlockCounter>(operation_))
      return builder_.CreateLoad(
          operation_->getType(),
          builder_.CreatePtrAdd(load_constant(builder_.getPtrTy(), thread_, offsetof(abi::Thread, block)),
                                counter->offset.value));
    if (const auto atomic = match<op::CheckedAtomic>(operation_)) return lower(*atomic);
    if (const auto check = match<op::Check>(operation_)) {
      check_access(check->access, check->value, [&] { return check->value; });
      return nullptr;
    }
    if (rules.site == SiteGoes::to_thread)
      builder_.CreateStore(site(),
                           builder_.CreatePtrAdd(thread_, builder_.getInt64(offsetof(abi::Thread, site))));
    else if (rules.hook.name == nullptr)
      throw CompileError("error: warpsan has no code for " + rules.name.str() + "\n");
    return rules.hook.name != nullptr ? forward_to_hook(rules) : nullptr;
  }

  Value* forward_to_hook(const Rules& rules) {
    const bool takes_site = rules.site == SiteGoes::to_hook;
    const unsigned operands = rules.hook.type(builder_.getContext())->getNumParams() - (takes_site ? 2 : 1);
    SmallVector<Value*> arguments{thread_};
    arguments.append(operation_->arg_begin(), operation_->arg_begin() + operands);
    if (takes_site) arguments.push_back(site());
    CallInst* result = call_hook(rules.hook, arguments);
    if (rules.ends_thread) result->setDoesNotReturn();
    if (rules.is_pure) {
      result->setDoesNotAccessMemory();
      result->addFnAttr(Attribute::WillReturn);
    }
    return result;
  }

  Value* lower(const op::CheckedAtomic& atomic) {
    Value* address = atomic.access.address;
    const auto result_from = [&](Value* old) {
      return call_hook(WARPSAN_HOOK(__warpsan_inline_apply),
                       {old, atomic.operand, atomic.compare, atomic.op.value, atomic.type.value});
    };
    // Another worker may change global memory before the operation, so there it is taken to write poison.
    check_access(atomic.access, builder_.getInt64(abi::poison_word), [&] {
      return result_from(
          bits_of(builder_, builder_.CreateLoad(builder_.getIntNTy(8 * size_of(*atomic.type)), address)));
    });
    Value* old = call_hook(WARPSAN_HOOK(__warpsan_inline_atomic),
                           {thread_, address, atomic.operand, atomic.compare, atomic.op.value,
                            atomic.type.value, atomic.may_be_global.value});
    if (*atomic.may_be_awaited)
      call_hook(WARPSAN_HOOK(__warpsan_inline_note_write), {thread_, old, result_from(old)});
    return old;
  }

  // The value that goes to a shared variable is asked for only after the check of its bounds.
  void check_access(const op::Access& access, Value* value, function_ref<Value*()> shared_value) {
    const auto& [address, size, alignment, flags, bounds, object, limit, shared_variable] = access;
    if (*bounds == op::Bounds::none) return;
    CallInst* long_check = nullptr;
    if (*bounds != op::Bounds::region) {
      call_hook(WARPSAN_HOOK(__warpsan_inline_bounds),
                {thread_, address, size, alignment.value, object, limit, site()});
      if (*bounds == op::Bounds::local) return;
      long_check = call_hook(WARPSAN_HOOK(__warpsan_inline_shared),
                             {thread_, address, size, alignment.value, shared_value(), flags.value, site()});
    } else if (isa<Constant>(size)) {
      long_check = call_hook(WARPSAN_HOOK(__warpsan_inline_region),
                             {thread_, object, address, size, alignment.value, value, flags.value, site()});
    } else {
      long_check = call_hook(WARPSAN_HOOK(__warpsan_check_access),
                             {thread_, object, address, size, alignment.value, value, site()});
    }
    if (inline_checks_ == InlineChecks::never || operation_->isNoInline()) long_check->setIsNoInline();
  }

  CallInst* call_hook(const Hook& hook, ArrayRef<Value*> arguments) {
    CallInst* result = call(builder_, hook, arguments);
    // In a debug build the checks stay optimised functions without lines, which a debugger steps over.
    if (function_.hasOptNone()) result->setIsNoInline();
    return result;
  }

  Value* site() { return builder_.CreateAdd(site_base_, builder_.getInt32(*site_of(*operation_))); }

  Value* load_constant(Type* type, Value* base, std::uint64_t offset) {
    return compiler::load_constant(builder_, type, base, offset);
  }

  Function& function_;
  InlineChecks inline_checks_;
  IRBuilder<> builder_;
  Value* thread_;
  Value* site_base_;
  CallInst* operation_ = nullptr;
};

}  // namespace

void compile_for_thread(Function& function, Value* thread, const SiteList& sites,
                        InlineChecks inline_checks) {
  ThreadCode(function, thread, sites, inline_checks).run();
}

}  // namespace warpsan::compiler
