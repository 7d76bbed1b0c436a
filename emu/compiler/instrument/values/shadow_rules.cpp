#include "compiler/instrument/values/shadow_rules.h"

namespace warpsan::compiler {
namespace {

// Within these rules, the shadow of a vector is a vector of integers.
class Rule {
 public:
  Rule(IRBuilderBase& builder, Instruction& instruction, ArrayRef<Shadow> operands)
      : b_(builder),
        instruction_(instruction),
        layout_(instruction.getDataLayout()),
        operands_(operands),
        type_(shaped_like(instruction)) {}

  Value* bits() {
    if (auto* binary = dyn_cast<BinaryOperator>(&instruction_)) return of_binary(*binary);
    if (auto* comparison = dyn_cast<ICmpInst>(&instruction_)) return of_comparison(*comparison);
    if (auto* call = dyn_cast<CallInst>(&instruction_)) return of_call(*call);
    switch (instruction_.getOpcode()) {
      case Instruction::SExt:
        return b_.CreateSExt(shadow(0), type_);
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::PtrToInt:
      case Instruction::IntToPtr:
        return b_.CreateZExtOrTrunc(shadow(0), type_);
      case Instruction::BitCast:
      case Instruction::AddrSpaceCast:
      case Instruction::Freeze:
      case Instruction::FNeg:
        return shadow(0);
      case Instruction::Select:
        return of_select();
      case Instruction::ExtractValue:
        return b_.CreateTrunc(
            b_.CreateLShr(shadow(0), offset_of(cast<ExtractValueInst>(instruction_).getIndices())), type_);
      case Instruction::InsertValue:
        return of_insertion(offset_of(cast<InsertValueInst>(instruction_).getIndices()));
      case Instruction::ExtractElement:
        return operands_[1] ? of_other() : b_.CreateExtractElement(shadow(0), instruction_.getOperand(1));
      case Instruction::InsertElement:
        return operands_[2] ? of_other()
                            : b_.CreateInsertElement(shadow(0), shadow(1), instruction_.getOperand(2));
      case Instruction::ShuffleVector:
        return b_.CreateFreeze(b_.CreateShuffleVector(
            shadow(0), shadow(1), cast<ShuffleVectorInst>(instruction_).getShuffleMask()));
      default:
        return of_other();
    }
  }

 private:
  [[nodiscard]] Type* shaped_like(const Value& value) const {
    auto* vector = dyn_cast<VectorType>(value.getType());
    if (vector == nullptr) return type_of_shadow(value, layout_);
    return vector->getWithNewType(b_.getIntNTy(layout_.getTypeSizeInBits(vector->getElementType())));
  }

  Value* shadow(unsigned n) {
    Type* type = shaped_like(*instruction_.getOperand(n));
    return operands_[n] ? b_.CreateBitCast(operands_[n].bits, type) : Constant::getNullValue(type);
  }
  Value* value(unsigned n) {
    Value* operand = instruction_.getOperand(n);
    return b_.CreateBitOrPointerCast(operand, shaped_like(*operand));
  }
  // With all undefined bits 0, and with all 1.
  Value* least(Value* value, unsigned n) {
    return operands_[n] ? b_.CreateAnd(value, b_.CreateNot(shadow(n))) : value;
  }
  Value* most(Value* value, unsigned n) { return operands_[n] ? b_.CreateOr(value, shadow(n)) : value; }
  Value* either() {
    return operands_[0] && operands_[1] ? b_.CreateOr(shadow(0), shadow(1)) : shadow(operands_[0] ? 0 : 1);
  }

  // `bits`, and all bits where operand `n` has an undefined one.
  Value* spoiled_by(unsigned n, Value* bits) {
    if (!operands_[n]) return bits;
    const auto count = [](const Type* type) {
      return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 0;
    };
    Value* all = count(instruction_.getOperand(n)->getType()) == count(type_)
                     ? b_.CreateSExt(b_.CreateIsNotNull(shadow(n)), type_)
                     : b_.CreateBitCast(b_.CreateSExt(b_.CreateIsNotNull(operands_[n].bits),
                                                      type_of_shadow(instruction_, layout_)),
                                        type_);
    return bits != nullptr ? b_.CreateOr(all, bits) : all;
  }

  Value* of_other() {
    Value* bits = nullptr;
    for (unsigned n = 0; n < operands_.size(); ++n) bits = spoiled_by(n, bits);
    return bits;
  }

  Value* of_binary(BinaryOperator& binary) {
    if (binary.getType()->isFPOrFPVectorTy()) return of_other();
    Value *x = value(0), *y = value(1);
    const auto lowest_bit = [&](Value* bits) { return b_.CreateAnd(bits, b_.CreateNeg(bits)); };
    const auto* divisor = dyn_cast<ConstantInt>(y);
    const bool by_power_of_two = divisor != nullptr && divisor->getValue().isPowerOf2();
    switch (binary.getOpcode()) {
      case Instruction::And:
        return b_.CreateAnd({either(), most(x, 0), most(y, 1)});
      case Instruction::Or:
        return b_.CreateAnd(either(), b_.CreateNot(b_.CreateOr(least(x, 0), least(y, 1))));
      case Instruction::Xor:
        return either();
      case Instruction::Add:
        return b_.CreateOr(
            b_.CreateXor(b_.CreateAdd(least(x, 0), least(y, 1)), b_.CreateAdd(most(x, 0), most(y, 1))),
            either());
      case Instruction::Sub:
        return b_.CreateOr(
            b_.CreateXor(b_.CreateSub(least(x, 0), most(y, 1)), b_.CreateSub(most(x, 0), least(y, 1))),
            either());
      case Instruction::Mul: {
        Value* lowest = b_.CreateOr(b_.CreateMul(shadow(0), lowest_bit(most(y, 1))),
                                    b_.CreateMul(shadow(1), lowest_bit(most(x, 0))));
        return by_power_of_two ? lowest : b_.CreateOr(lowest, b_.CreateNeg(lowest));
      }
      case Instruction::Shl:
      case Instruction::LShr:
      case Instruction::AShr:
        return spoiled_by(1, b_.CreateBinOp(binary.getOpcode(), shadow(0), y));
      case Instruction::UDiv:
      case Instruction::URem:
        return by_power_of_two ? b_.CreateBinOp(binary.getOpcode(), shadow(0), y) : of_other();
      default:
        return of_other();
    }
  }

  Value* of_comparison(ICmpInst& comparison) {
    Value *x = value(0), *y = value(1);
    if (comparison.isEquality())
      return b_.CreateAnd(b_.CreateIsNotNull(either()),
                          b_.CreateIsNull(b_.CreateAnd(b_.CreateXor(x, y), b_.CreateNot(either()))));
    if (comparison.isSigned()) {
      Value* sign = ConstantInt::get(x->getType(), APInt::getSignMask(x->getType()->getScalarSizeInBits()));
      x = b_.CreateXor(x, sign);
      y = b_.CreateXor(y, sign);
    }
    const CmpInst::Predicate order = comparison.getUnsignedPredicate();
    return b_.CreateXor(b_.CreateICmp(order, least(x, 0), most(y, 1)),
                        b_.CreateICmp(order, most(x, 0), least(y, 1)));
  }

  Value* of_select() {
    Value* chosen = b_.CreateSelect(instruction_.getOperand(0), shadow(1), shadow(2));
    if (!operands_[0]) return chosen;
    if (instruction_.getType()->isAggregateType()) return spoiled_by(0, chosen);
    return b_.CreateSelect(shadow(0), b_.CreateOr({b_.CreateXor(value(1), value(2)), shadow(1), shadow(2)}),
                           chosen);
  }

  // In bits, within the first operand.
  std::uint64_t offset_of(ArrayRef<unsigned> path) {
    SmallVector<Value*> indices{b_.getInt32(0)};
    for (const unsigned index : path) indices.push_back(b_.getInt32(index));
    return 8 * layout_.getIndexedOffsetInType(instruction_.getOperand(0)->getType(), indices);
  }

  Value* of_insertion(std::uint64_t offset) {
    IntegerType* part = type_of_shadow(*instruction_.getOperand(1), layout_);
    const APInt place = APInt::getBitsSet(type_->getIntegerBitWidth(), offset, offset + part->getBitWidth());
    return b_.CreateOr(b_.CreateShl(b_.CreateZExt(b_.CreateBitCast(shadow(1), part), type_), offset),
                       b_.CreateAnd(shadow(0), ~place));
  }

  // A function that only moves bits does the same to their shadows.
  Value* of_call(CallInst& call) {
    const StringRef name = callee_name(&call);
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::fabs || id == Intrinsic::expect ||
        (name.starts_with("__nv_") && name.contains("_as_")))
      return operands_[0] ? shadow(0) : Constant::getNullValue(type_);
    if (id == Intrinsic::bswap || id == Intrinsic::bitreverse || name.starts_with("__nv_brev"))
      return b_.CreateCall(call.getCalledFunction(), shadow(0));
    if (id == Intrinsic::fshl || id == Intrinsic::fshr || name == "__nv_byte_perm" ||
        name.starts_with("__nv_funnelshift"))
      return spoiled_by(2, b_.CreateCall(call.getCalledFunction(), {shadow(0), shadow(1), value(2)}));
    return of_other();
  }

  IRBuilderBase& b_;
  Instruction& instruction_;
  const DataLayout& layout_;
  ArrayRef<Shadow> operands_;
  Type* type_;
};

}  // namespace

IntegerType* type_of_shadow(const Value& value, const DataLayout& layout) {
  return IntegerType::get(value.getContext(),
                          std::max<unsigned>(layout.getTypeSizeInBits(value.getType()), 1));
}

Shadow spelled_out(IRBuilderBase& builder, Shadow shadow, Type* type) {
  return shadow ? shadow : Shadow{Constant::getNullValue(type), builder.getInt32(0)};
}

Value* origin_among(IRBuilderBase& builder, ArrayRef<Shadow> shadows) {
  Value* origin = nullptr;
  for (const Shadow& each : shadows)
    if (each && each.origin != origin)
      origin = origin == nullptr
                   ? each.origin
                   : builder.CreateSelect(builder.CreateIsNotNull(each.bits), each.origin, origin);
  return origin;
}

Shadow shadow_of_result(IRBuilderBase& builder, Instruction& instruction, ArrayRef<Shadow> operands) {
  if (none_of(operands, [](const Shadow& each) { return static_cast<bool>(each); })) return {};
  Value* bits = builder.CreateBitCast(Rule(builder, instruction, operands).bits(),
                                      type_of_shadow(instruction, instruction.getDataLayout()));
  if (!isa<SelectInst>(instruction) || instruction.getOperand(0)->getType()->isVectorTy())
    return {bits, origin_among(builder, operands)};
  const auto origin = [&](unsigned n) { return operands[n] ? operands[n].origin : builder.getInt32(0); };
  Value* chosen = builder.CreateSelect(instruction.getOperand(0), origin(1), origin(2));
  return {bits, operands[0] ? builder.CreateSelect(operands[0].bits, origin(0), chosen) : chosen};
}

}  // namespace warpsan::compiler
