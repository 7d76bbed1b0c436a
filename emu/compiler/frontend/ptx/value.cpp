#include "compiler/frontend/ptx/value.h"

#include <llvm/IR/IRBuilder.h>

#include "compiler/llvm_versions.h"

namespace warpsan::compiler::from_ptx {
namespace {

using Opcode = llvm::Instruction::BinaryOps;
using Predicate = llvm::CmpInst::Predicate;

bool is_real(ptx::Type type) { return type == ptx::f32 || type == ptx::f64; }

// Two operands of one type.
struct Operands {
  Operands(const Value& left, const Value& right)
      : builder((left.is_literal() ? right : left).builder()),
        type((left.is_literal() ? right : left).type()),
        a(typed(builder, left, type)),
        b(typed(builder, right, type)) {}

  template <class Choice>
  [[nodiscard]] Choice pick(Choice if_unsigned, Choice if_signed, Choice if_real) const {
    if (is_real(type)) return if_real;
    return type.is_signed() ? if_signed : if_unsigned;
  }

  [[nodiscard]] Value apply(Opcode opcode) const {
    return {builder, builder.CreateBinOp(opcode, a.ir(), b.ir()), type};
  }

  llvm::IRBuilderBase& builder;
  ptx::Type type;
  Value a;
  Value b;
};

Value arithmetic(const Operands& operands, Opcode on_integers, Opcode on_reals) {
  return operands.apply(operands.pick(on_integers, on_integers, on_reals));
}

Value compare(const Operands& operands, Predicate if_unsigned, Predicate if_signed, Predicate if_real) {
  const Predicate predicate = operands.pick(if_unsigned, if_signed, if_real);
  return {operands.builder, operands.builder.CreateCmp(predicate, operands.a.ir(), operands.b.ir()),
          ptx::pred};
}

// A NaN gives way to the other operand. LLVM 19 has no minimum that does this and also orders the zeros.
Values without_lone_nan(const Operands& operands) {
  const auto& [builder, type, a, b] = operands;
  if (!is_real(type)) return {a, b};
  return {select(is_nan(a), b, a), select(is_nan(b), a, b)};
}

// Keeps the two divisions that trap on a CPU away from it.
Value divide(const Operands& operands, Opcode if_unsigned, Opcode if_signed) {
  const auto& [builder, type, a, b] = operands;
  Value traps = b == 0;
  if (type.is_signed()) traps = traps | ((b == -1) & (a == (typed(builder, 1, type) << (type.width() - 1))));
  const Value result = Operands(a, select(traps, 1, b)).apply(type.is_signed() ? if_signed : if_unsigned);
  return select(b == 0, -1, result);
}

Value shift(const Value& a, const Value& count, Opcode opcode) {
  const Operands operands(a, count);
  const unsigned last = operands.type.width() - 1;
  const Value too_far =
      (count.is_literal() ? typed(operands.builder, count, ptx::u32) : count.as(ptx::u64)) > last;
  const Value shifted = Operands(operands.a, select(too_far, last, operands.b)).apply(opcode);
  return opcode == Opcode::AShr ? shifted : select(too_far, 0, shifted);
}

}  // namespace

llvm::Type* ir_type(llvm::IRBuilderBase& builder, ptx::Type type) {
  if (type == ptx::f32) return builder.getFloatTy();
  if (type == ptx::f64) return builder.getDoubleTy();
  return builder.getIntNTy(type.width());
}

Value typed(llvm::IRBuilderBase& builder, const Value& value, ptx::Type type) {
  if (!value.is_literal()) return value.to(type);
  return Value(builder, builder.getInt64(value.literal()), ptx::s64).to(type);
}

Value Value::real(double number) const {
  return {builder(), llvm::ConstantFP::get(ir_->getType(), number), type_};
}

Value Value::to(ptx::Type type) const {
  llvm::Type* target = ir_type(builder(), type);
  if (is_real(type_) && !is_real(type)) {
    const auto id = type.is_signed() ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
    return {builder(), builder().CreateIntrinsic(id, {target, ir_->getType()}, {ir_}), type};
  }
  const auto opcode = llvm::CastInst::getCastOpcode(ir_, type_.is_signed(), target, type.is_signed());
  return {builder(), builder().CreateCast(opcode, ir_, target), type};
}

Value Value::as(ptx::Type type) const {
  llvm::Value* bits = builder().CreateBitCast(ir_, builder().getIntNTy(type_.width()));
  bits = builder().CreateZExtOrTrunc(bits, builder().getIntNTy(type.width()));
  return {builder(), builder().CreateBitCast(bits, ir_type(builder(), type)), type};
}

Value Value::field(unsigned index, ptx::Type type) const {
  if (index == 0) return as(type);
  return (as(ptx::untyped(type_.width())) >> (index * type.width())).as(type);
}

Value operator+(const Value& a, const Value& b) { return arithmetic({a, b}, Opcode::Add, Opcode::FAdd); }
Value operator-(const Value& a, const Value& b) { return arithmetic({a, b}, Opcode::Sub, Opcode::FSub); }
Value operator*(const Value& a, const Value& b) { return arithmetic({a, b}, Opcode::Mul, Opcode::FMul); }
Value operator%(const Value& a, const Value& b) { return divide({a, b}, Opcode::URem, Opcode::SRem); }
Value operator&(const Value& a, const Value& b) { return Operands(a, b).apply(Opcode::And); }
Value operator|(const Value& a, const Value& b) { return Operands(a, b).apply(Opcode::Or); }
Value operator^(const Value& a, const Value& b) { return Operands(a, b).apply(Opcode::Xor); }
Value operator~(const Value& a) { return a ^ -1; }

Value operator/(const Value& a, const Value& b) {
  const Operands operands(a, b);
  return is_real(operands.type) ? operands.apply(Opcode::FDiv) : divide(operands, Opcode::UDiv, Opcode::SDiv);
}

Value operator<<(const Value& a, const Value& count) { return shift(a, count, Opcode::Shl); }
Value operator>>(const Value& a, const Value& count) {
  return shift(a, count, a.type().is_signed() ? Opcode::AShr : Opcode::LShr);
}

Value operator==(const Value& a, const Value& b) {
  return compare({a, b}, Predicate::ICMP_EQ, Predicate::ICMP_EQ, Predicate::FCMP_OEQ);
}
Value operator!=(const Value& a, const Value& b) {
  return compare({a, b}, Predicate::ICMP_NE, Predicate::ICMP_NE, Predicate::FCMP_UNE);
}
Value operator<(const Value& a, const Value& b) {
  return compare({a, b}, Predicate::ICMP_ULT, Predicate::ICMP_SLT, Predicate::FCMP_OLT);
}
Value operator<=(const Value& a, const Value& b) {
  return compare({a, b}, Predicate::ICMP_ULE, Predicate::ICMP_SLE, Predicate::FCMP_OLE);
}
Value operator>(const Value& a, const Value& b) {
  return compare({a, b}, Predicate::ICMP_UGT, Predicate::ICMP_SGT, Predicate::FCMP_OGT);
}
Value operator>=(const Value& a, const Value& b) {
  return compare({a, b}, Predicate::ICMP_UGE, Predicate::ICMP_SGE, Predicate::FCMP_OGE);
}

Value operator-(const Value& a) {
  return is_real(a.type()) ? Value(a.builder(), a.builder().CreateFNeg(a.ir()), a.type()) : 0 - a;
}

Value select(const Value& condition, const Value& if_true, const Value& if_false) {
  llvm::IRBuilderBase& builder = condition.builder();
  const ptx::Type type = (if_true.is_literal() ? if_false : if_true).type();
  const Value first = typed(builder, if_true, type);
  const Value second = typed(builder, if_false, type);
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition.ir()))
    return known->isOne() ? first : second;
  return {builder, builder.CreateSelect(condition.ir(), first.ir(), second.ir()), type};
}

Value min(const Value& a, const Value& b) {
  const Operands operands(a, b);
  return intrinsic(operands.pick<const char*>("umin", "smin", "minimum"), without_lone_nan(operands));
}

Value max(const Value& a, const Value& b) {
  const Operands operands(a, b);
  return intrinsic(operands.pick<const char*>("umax", "smax", "maximum"), without_lone_nan(operands));
}

Value abs(const Value& a) { return is_real(a.type()) ? intrinsic("fabs", {a}) : select(a < 0, -a, a); }

Value is_nan(const Value& a) { return {a.builder(), a.builder().CreateFCmpUNO(a.ir(), a.ir()), ptx::pred}; }

Value pack(std::span<const Value> fields) {
  const unsigned width = fields.front().type().width();
  const ptx::Type whole = ptx::untyped(width * fields.size());
  Value result = fields.front().as(whole);
  for (std::size_t i = 1; i < fields.size(); ++i) result = result | (fields[i].as(whole) << (i * width));
  return result;
}

Value contractible(const Value& a) {
  if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(a.ir())) instruction->setHasAllowContract(true);
  return a;
}

Value intrinsic(std::string_view name, const Values& arguments) {
  const Value& first = arguments.front();
  llvm::SmallVector<llvm::Value*> operands;
  for (const Value& argument : arguments) operands.push_back(argument.ir());
  const llvm::Intrinsic::ID id = intrinsic_named("llvm." + std::string(name));
  if (id == llvm::Intrinsic::ctlz || id == llvm::Intrinsic::cttz) {
    operands.push_back(first.builder().getFalse());  // Zero is a valid operand.
  }
  return {first.builder(), first.builder().CreateIntrinsic(id, {first.ir()->getType()}, operands),
          first.type()};
}

}  // namespace warpsan::compiler::from_ptx
