#include "compiler/instrument/absent_lanes.h"

#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

bool is_shuffle(const op::WarpOperation& operation) {
  const WarpOp op = operation.op.if_constant().value_or(WarpOp::shuffle_index);
  return op >= WarpOp::shuffle_index && op <= WarpOp::shuffle_xor;
}

// A shuffle's predicate, in the upper half of its result, is always defined.
bool takes_predicate(const Instruction& user) {
  if (!is<op::WarpOperation>(user.getOperand(0)) || !isa<BinaryOperator>(user)) return false;
  const std::optional<std::uint64_t> constant = constant_of(user.getOperand(1));
  return (user.getOpcode() == Instruction::LShr && constant == 32) ||
         (user.getOpcode() == Instruction::And && constant == std::uint64_t{1} << 32);
}

// The arguments of printf, and the staged value of a wide store.
bool is_outgoing_buffer(const Value* address) {
  const Value* object = getUnderlyingObject(address);
  return isa<AllocaInst>(object) && any_of(object->users(), [](const User* user) {
           return isa<PtrToIntInst>(user) || is<op::Printf>(user);
         });
}

bool uses_for_good(Instruction& user) {
  if (const auto* store = dyn_cast<StoreInst>(&user)) return is_outgoing_buffer(store->getPointerOperand());
  if (const auto marker = match<op::Marker>(&user))
    return !isa<AllocaInst>(getUnderlyingObject(marker->address));
  return isa<BranchInst, SwitchInst>(user) || is<op::Atomic, op::Barrier>(&user);
}

class TaintTracker {
 public:
  explicit TaintTracker(Function& function) : function_(function), builder_(function.getContext()) {}

  void find_derived_values() {
    for (const auto& each : find_all<op::WarpOperation>(function_))
      if (is_shuffle(each)) derived_.insert(each.instruction);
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
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      for (Instruction& instruction : *block) {
        builder_.SetInsertPoint(&instruction);
        if (const auto operation = match<op::WarpOperation>(&instruction)) {
          lowered.emplace_back(&instruction, lower(*operation));
        } else if (uses_.contains(&instruction)) {
          create(builder_, op::CheckTaint{taint_of_operands(instruction)});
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
    for (const auto& [operation, result] : lowered) replace(*operation, result);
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

  Value* lower(const Call<op::WarpOperation>& operation) {
    Value* result = create(builder_, op::Meeting{operation, taint_of(operation.value)});
    if (derived_.contains(operation.instruction))
      taints_[operation.instruction] =
          builder_.CreateTrunc(builder_.CreateExtractValue(result, 1), builder_.getInt32Ty());
    return builder_.CreateExtractValue(result, 0);
  }

  Function& function_;
  IRBuilder<> builder_;
  SetVector<Instruction*> derived_;
  DenseSet<Instruction*> uses_;
  DenseMap<Value*, Value*> taints_;
};

}  // namespace

void lower_warp_operations(Function& function, bool checked) {
  TaintTracker tracker(function);
  if (checked) tracker.find_derived_values();
  tracker.run();
}

}  // namespace warpsan::compiler
