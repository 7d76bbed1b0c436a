// Scalars, vectors, and the operations in which lanes meet. See compiler/codegen/warps/emitter.h.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/codegen/warps/emitter.h"

namespace warpsan::compiler {
namespace {

// Those that processors have vector instructions for, or that are short without.
bool is_vector_intrinsic(const IntrinsicInst& each) {
  return is_contained<Intrinsic::ID>(
      {Intrinsic::abs,      Intrinsic::smin,       Intrinsic::smax,      Intrinsic::umin,
       Intrinsic::umax,     Intrinsic::uadd_sat,   Intrinsic::usub_sat,  Intrinsic::sadd_sat,
       Intrinsic::ssub_sat, Intrinsic::ctpop,      Intrinsic::ctlz,      Intrinsic::cttz,
       Intrinsic::bswap,    Intrinsic::bitreverse, Intrinsic::fshl,      Intrinsic::fshr,
       Intrinsic::fabs,     Intrinsic::copysign,   Intrinsic::minnum,    Intrinsic::maxnum,
       Intrinsic::fma,      Intrinsic::sqrt,       Intrinsic::floor,     Intrinsic::ceil,
       Intrinsic::trunc,    Intrinsic::rint,       Intrinsic::nearbyint, Intrinsic::round,
       Intrinsic::roundeven},
      each.getIntrinsicID());
}

bool is_saturation(const Instruction& instruction) {
  const auto* each = dyn_cast<IntrinsicInst>(&instruction);
  return each != nullptr &&
         is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat}, each->getIntrinsicID());
}

}  // namespace

Value* WarpEmitter::alive_lanes() {
  return builder_.CreateAnd(lanes_, load_field(builder_.getInt32Ty(), offsetof(abi::Warp, alive)));
}

Value* WarpEmitter::first_alive_lane() {
  return builder_.CreateAnd(
      builder_.CreateBinaryIntrinsic(Intrinsic::cttz, alive_lanes(), builder_.getFalse()),
      abi::warp_size - 1);
}

// Lanes that are not there may hold poison, which must not spread to the others.
Value* WarpEmitter::to_bits(Value* conditions) {
  return builder_.CreateBitCast(builder_.CreateFreeze(conditions), builder_.getInt32Ty());
}

Value* WarpEmitter::to_conditions(Value* bits) {
  return builder_.CreateBitCast(bits, vector_type(builder_.getInt1Ty()));
}

// A varying value is asked for only where it counts lanes, and then any lane will do.
Value* WarpEmitter::scalar_of(Value* value) {
  Value* emitted = values_.contains(value) ? values_.lookup(value) : value;
  return divergence_.varies(value) ? builder_.CreateExtractElement(emitted, std::uint64_t{0}) : emitted;
}

Value* WarpEmitter::vector_of(Value* value) {
  return divergence_.varies(value) ? values_.lookup(value)
                                   : builder_.CreateVectorSplat(abi::warp_size, scalar_of(value));
}

Value* WarpEmitter::lane_numbers() { return builder_.CreateStepVector(vector_type(builder_.getInt32Ty())); }

bool WarpEmitter::has_vector_form(const Instruction& instruction) const {
  const auto* each = dyn_cast<CallInst>(&instruction);
  const auto operands = each != nullptr ? each->args() : instruction.operands();
  if ((!isa<StoreInst>(instruction) && !has_lanes(instruction.getType())) ||
      !all_of(operands, [](const Value* operand) { return has_lanes(operand->getType()); }))
    return false;
  if (isa<LoadInst, StoreInst>(instruction))
    return !instruction.isAtomic() && !instruction.getAccessType()->isIntegerTy(1);
  if (instruction.isIntDivRem())
    return instruction.getType()->isIntegerTy(32) ||
           isPowerOf2_64(constant_of(instruction.getOperand(1)).value_or(0));
  if (isa<SIToFPInst, UIToFPInst>(instruction)) return !instruction.getOperand(0)->getType()->isIntegerTy(64);
  if (isa<FPToSIInst, FPToUIInst>(instruction) || is_saturation(instruction))
    return instruction.getType()->isIntegerTy(32);
  if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) return is_vector_intrinsic(*intrinsic);
  return instruction.getOpcode() != Instruction::FRem &&
         isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, FreezeInst, GetElementPtrInst>(
             instruction);
}

void WarpEmitter::emit(Instruction& instruction) {
  if (values_.contains(&instruction)) return;  // A part of what an earlier call returned.
  Value* result = nullptr;
  if (const auto fused = match<op::FusedAccess>(&instruction)) {
    emit_fused(*fused);
  } else if (const auto meeting = match<op::Meeting>(&instruction)) {
    emit_meeting(*meeting);
  } else if (const auto barrier = match<op::Barrier>(&instruction)) {
    Value* votes = to_bits(builder_.CreateIsNotNull(vector_of(barrier->predicate)));
    result = call(builder_, WARPSAN_HOOK(__warpsan_warp_wait),
                  {warp_, lanes_, builder_.CreateAnd(votes, lanes_), barrier->op.value,
                   barrier->alignment.value, site_number(*barrier->instruction)});
  } else if (const auto end = match<op::Return>(&instruction)) {
    call(builder_, WARPSAN_HOOK(__warpsan_warp_note_return), {warp_, lanes_, site_number(*end->instruction)});
  } else if (is<op::Converge>(&instruction)) {
    result = call(builder_, WARPSAN_HOOK(__warpsan_warp_converge), {warp_, lanes_});
  } else if (const auto pass = match<op::WarpPass>(&instruction)) {
    call(builder_, WARPSAN_HOOK(__warpsan_warp_pass_loop),
         {warp_, lanes_, to_bits(vector_of(pass->repeats)), to_bits(vector_of(pass->is_late)),
          site_number(*pass->instruction)});
  } else if (is<op::Lane>(&instruction)) {
    result = lane_numbers();
  } else if (const auto index = match<op::ThreadIndex>(&instruction)) {
    result = emit_thread_index(*index);
  } else if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
    result = add_local(*function_, local->getAllocatedType());
    cast<AllocaInst>(result)->setAlignment(local->getAlign());
  } else if (isa<LoadInst, StoreInst>(instruction)) {
    emit_unchecked(instruction);
  } else if (divergence_.varies(&instruction)) {
    result = emit_vector(instruction);
  } else {
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) operand.set(scalar_of(operand));
    result = builder_.Insert(copy);
  }
  if (result != nullptr) values_[&instruction] = result;
}

Value* WarpEmitter::site_number(const CallInst& operation) {
  return builder_.CreateAdd(sites_.load_base(builder_), builder_.getInt32(*site_of(operation)));
}

Value* WarpEmitter::emit_thread_index(const Call<op::ThreadIndex>& index) {
  Type* type = builder_.getInt32Ty();
  Value* first = nullptr;
  if (*index.axis == op::Axis::linear) {
    first = load_field(type, offsetof(abi::Warp, first));
  } else {
    const auto axis = static_cast<std::uint64_t>(*index.axis);
    Value* indices = builder_.CreateConstGEP1_64(
        type, load_field(builder_.getPtrTy(), offsetof(abi::Warp, indices)), axis * abi::max_block_threads);
    if (!divergence_.varies(index.instruction)) return builder_.CreateLoad(type, indices);
    if (!divergence_.counts_lanes(index.instruction))
      return builder_.CreateAlignedLoad(vector_type(type), indices, Align(4));
    first = builder_.CreateLoad(type, indices);
  }
  first = builder_.CreateAnd(first, abi::max_block_threads - abi::warp_size);
  return builder_.CreateOr(builder_.CreateVectorSplat(abi::warp_size, first), lane_numbers());
}

Value* WarpEmitter::emit_vector(Instruction& instruction) {
  if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1)))
    return emit_division(instruction);
  if (is_saturation(instruction)) return emit_saturation(cast<IntrinsicInst>(instruction));
  Type* type = vector_type(instruction.getType());
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
    SmallVector<Value*> arguments;
    for (const Use& each : intrinsic->args())
      arguments.push_back(intrinsic->paramHasAttr(each.getOperandNo(), Attribute::ImmArg) ? each.get()
                                                                                          : vector_of(each));
    return builder_.CreateIntrinsic(type, intrinsic->getIntrinsicID(), arguments);
  }

  Instruction* copy = instruction.clone();
  copy->mutateType(type);
  for (Use& operand : copy->operands()) {
    const bool may_be_scalar =
        isa<GetElementPtrInst>(copy) || (isa<SelectInst>(copy) && operand.getOperandNo() == 0);
    operand.set(may_be_scalar && !divergence_.varies(operand) ? scalar_of(operand) : vector_of(operand));
  }
  return builder_.Insert(copy);
}

// No processor divides vectors of integers, but the quotient of two doubles is exact enough for 32 bits.
Value* WarpEmitter::emit_division(Instruction& division) {
  const bool is_signed = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
  Value* dividend = vector_of(division.getOperand(0));
  Value* divisor = vector_of(division.getOperand(1));
  const auto to_double = [&](Value* value) {
    return builder_.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                               vector_type(builder_.getDoubleTy()));
  };
  Value* quotient =
      builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                          builder_.CreateFDiv(to_double(dividend), to_double(divisor)), dividend->getType());
  if (is_contained({Instruction::SDiv, Instruction::UDiv}, division.getOpcode())) return quotient;
  return builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor));
}

// Back ends would do this one lane at a time.
Value* WarpEmitter::emit_saturation(IntrinsicInst& conversion) {
  const bool is_signed = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
  Value* value = vector_of(conversion.getArgOperand(0));
  Type* type = vector_type(conversion.getType());
  const auto real = [&](double number) { return ConstantFP::get(value->getType(), number); };
  const auto whole = [&](std::uint32_t number) { return ConstantInt::get(type, number); };
  Value* result = builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, value, type);
  result = builder_.CreateSelect(builder_.CreateFCmpOGE(value, real(is_signed ? 0x1p31 : 0x1p32)),
                                 whole(is_signed ? INT32_MAX : UINT32_MAX), result);
  result = builder_.CreateSelect(builder_.CreateFCmpOLE(value, real(is_signed ? -0x1p31 : 0)),
                                 whole(is_signed ? 1U << 31 : 0), result);
  return builder_.CreateSelect(builder_.CreateFCmpUNO(value, value), whole(0), result);
}

void WarpEmitter::emit_meeting(const Call<op::Meeting>& meeting) {
  const op::WarpOperation& operands = meeting.operation;
  const WarpOp op = *operands.op;
  Type* half = builder_.getInt32Ty();
  const auto pass = [&](std::uint64_t field, Value* values) {
    builder_.CreateAlignedStore(builder_.CreateTrunc(values, vector_type(half)), warp_field(field),
                                Align(alignof(abi::Warp)));
  };

  pass(offsetof(abi::Warp, members), vector_of(operands.mask.value));
  if (op != WarpOp::sync) {
    pass(offsetof(abi::Warp, low), vector_of(operands.value));
    pass(offsetof(abi::Warp, taint), vector_of(meeting.taint));
  }
  if (op >= WarpOp::ballot) {
    pass(offsetof(abi::Warp, high), builder_.CreateLShr(vector_of(operands.value), 32));
  } else if (op != WarpOp::sync) {
    pass(offsetof(abi::Warp, b), vector_of(operands.b));
    pass(offsetof(abi::Warp, c), vector_of(operands.c));
  }
  call(builder_, WARPSAN_HOOK(__warpsan_warp_meet),
       {warp_, lanes_, operands.op.value, site_number(*meeting.instruction),
        known(builder_, divergence_.others_at(meeting.instruction))});

  for (User* user : meeting.instruction->users()) {
    const auto take = [&](std::uint64_t field) {
      if (!divergence_.varies(user))
        return builder_.CreateZExt(
            builder_.CreateLoad(half, builder_.CreateGEP(half, warp_field(field), first_alive_lane())),
            user->getType());
      return builder_.CreateZExt(
          builder_.CreateAlignedLoad(vector_type(half), warp_field(field), Align(alignof(abi::Warp))),
          vector_type(user->getType()));
    };
    values_[user] = cast<ExtractValueInst>(user)->getIndices()[0] == 1
                        ? take(offsetof(abi::Warp, taint))
                        : builder_.CreateOr(builder_.CreateShl(take(offsetof(abi::Warp, high)), 32),
                                            take(offsetof(abi::Warp, low)));
  }
}

void WarpEmitter::define_parts(CallInst& whole, ArrayRef<Value*> parts) {
  for (User* user : whole.users()) values_[user] = parts[cast<ExtractValueInst>(user)->getIndices()[0]];
}

}  // namespace warpsan::compiler
