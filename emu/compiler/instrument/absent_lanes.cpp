#include "compiler/instrument/absent_lanes.h"

#include "compiler/analysis/effects.h"

namespace warpsan::compiler {
namespace {

constexpr unsigned value_operand = 1;

bool is_warp_operation(const Value* value) { return callee_name(value) == "__warpsan_warp"; }

bool is_shuffle(const CallInst& operation) {
  const WarpOp op = enum_argument<WarpOp>(operation, 4).value_or(WarpOp::shuffle_index);
  return op >= WarpOp::shuffle_index && op <= WarpOp::shuffle_xor;
}

// A shuffle's predicate, in the upper half of its result, is always defined.
bool takes_predicate(const Instruction& user) {
  if (!is_warp_operation(user.getOperand(0)) || !isa<BinaryOperator>(user)) return false;
  const std::optional<std::uint64_t> constant = constant_of(user.getOperand(1));
  return (user.getOpcode() == Instruction::LShr && constant == 32) ||
         (user.getOpcode() == Instruction::And && constant == std::uint64_t{1} << 32);
}

// The arguments of printf, and the staged value of a wide store.
bool is_outgoing_buffer(const Value* address) {
  const Value* object = getUnderlyingObject(address);
  return isa<AllocaInst>(object) && any_of(object->users(), [](const User* user) {
           return isa<PtrToIntInst>(user) || callee_name(user) == "vprintf";
         });
}

bool uses_for_good(Instruction& user) {
  if (const auto* store = dyn_cast<StoreInst>(&user)) return is_outgoing_buffer(store->getPointerOperand());
  if (const std::optional<Marker> marker = Marker::of(&user))
    return !isa<AllocaInst>(getUnderlyingObject(marker->address()));
  return isa<BranchInst, SwitchInst>(user) || Atomic::of(&user) || callee_name(&user) == "__warpsan_barrier";
}

class TaintTracker {
 public:
  explicit TaintTracker(FunctionContext& context)
      : context_(context), builder_(context.function().getContext()) {}

  void find_derived_values() {
    for (CallInst* each : instructions_of<CallInst>(context_.function()))
      if (is_warp_operation(each) && is_shuffle(*each)) derived_.insert(each);
    for (unsigned n = 0; n < derived_.size(); ++n)
      for (User* each : derived_[n]->users()) {
        auto& user = *cast<Instruction>(each);
        if (uses_for_good(user))
          uses_.insert(&user);
        else if (!user.getType()->isVoidTy() && !takes_predicate(user))
          derived_.insert(&user);
      }
  }

  void run() {
    std::vector<std::pair<PHINode*, PHINode*>> phis;
    std::vector<std::pair<Instruction*, Value*>> lowered;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&context_.function()))
      for (Instruction& instruction : *block) {
        builder_.SetInsertPoint(&instruction);
        if (is_warp_operation(&instruction)) {
          lowered.emplace_back(&instruction, lower(cast<CallInst>(instruction)));
        } else if (uses_.contains(&instruction)) {
          call(builder_, "__warpsan_inline_use",
               {context_.thread(), taint_of_operands(instruction), context_.number(builder_, instruction)});
        } else if (auto* phi = dyn_cast<PHINode>(&instruction); phi != nullptr && derived_.contains(phi)) {
          taints_[phi] =
              phis.emplace_back(phi, builder_.CreatePHI(builder_.getInt32Ty(), phi->getNumIncomingValues()))
                  .second;
        } else if (derived_.contains(&instruction)) {
          Value* taint = taint_of_operands(instruction);
          taints_[&instruction] = taint;
        }
      }
    for (const auto& [phi, taint] : phis)
      for (const auto& [value, from] : zip(phi->incoming_values(), phi->blocks()))
        taint->addIncoming(taint_of(value), from);
    for (const auto& [operation, result] : lowered) {
      operation->replaceAllUsesWith(result);
      operation->eraseFromParent();
    }
  }

 private:
  Value* taint_of(Value* value) { return taints_.contains(value) ? taints_[value] : builder_.getInt32(0); }

  Value* either(Value* a, Value* b) {
    if (isa<Constant>(a) || isa<Constant>(b)) return isa<Constant>(a) ? b : a;
    return builder_.CreateBinaryIntrinsic(Intrinsic::umax, a, b);
  }

  Value* taint_of_operands(Instruction& instruction) {
    if (auto* select = dyn_cast<SelectInst>(&instruction);
        select != nullptr && !select->getCondition()->getType()->isVectorTy()) {
      Value* chosen = builder_.CreateSelect(select->getCondition(), taint_of(select->getTrueValue()),
                                            taint_of(select->getFalseValue()));
      return either(taint_of(select->getCondition()), chosen);
    }
    Value* taint = builder_.getInt32(0);
    for (Value* operand : instruction.operand_values()) taint = either(taint, taint_of(operand));
    return taint;
  }

  Value* lower(CallInst& operation) {
    builder_.CreateStore(context_.number(builder_, operation),
                         context_.thread_field(builder_, offsetof(abi::Thread, site)));
    SmallVector<Value*> arguments{context_.thread()};
    append_range(arguments, operation.args());
    arguments.push_back(taint_of(operation.getArgOperand(value_operand)));
    Value* result = call(builder_, "__warpsan_meet_warp",
                         StructType::get(builder_.getInt64Ty(), builder_.getInt64Ty()), arguments);
    if (derived_.contains(&operation))
      taints_[&operation] =
          builder_.CreateTrunc(builder_.CreateExtractValue(result, 1), builder_.getInt32Ty());
    return builder_.CreateExtractValue(result, 0);
  }

  FunctionContext& context_;
  IRBuilder<> builder_;
  SetVector<Instruction*> derived_;
  DenseSet<Instruction*> uses_;
  DenseMap<Value*, Value*> taints_;
};

}  // namespace

void lower_warp_operations(FunctionContext& context, bool checked) {
  TaintTracker tracker(context);
  if (checked) tracker.find_derived_values();
  tracker.run();
}

}  // namespace warpsan::compiler
