#include "compiler/instrument/values/warp_shadows.h"

#include <bit>

namespace warpsan::compiler {
namespace {

constexpr unsigned first_column_bit = 16;

// Gives the lower 32 bits of the result.
Value* meet(IRBuilderBase& builder, op::WarpOperation operation, Value* value) {
  operation.value = builder.CreateZExt(value, builder.getInt64Ty());
  return builder.CreateTrunc(
      builder.CreateExtractValue(create(builder, op::Meeting{operation, builder.getInt32(0)}), 0),
      builder.getInt32Ty());
}

Value* reduce(IRBuilderBase& builder, Value* lanes, WarpOp op, Value* value) {
  return meet(builder, {lanes, nullptr, builder.getInt32(0), builder.getInt32(0), known(builder, op)}, value);
}

// That of some lane whose value is undefined, or 0.
Value* origin_in_warp(IRBuilderBase& builder, Value* lanes, Shadow own) {
  return reduce(builder, lanes, WarpOp::reduce_max_unsigned,
                builder.CreateSelect(builder.CreateIsNotNull(own.bits), own.origin, builder.getInt32(0)));
}

}  // namespace

Shadow shadow_of_meeting(IRBuilderBase& builder, const op::WarpOperation& operation, Shadow value) {
  const auto widened = [&](Value* bits) { return builder.CreateZExt(bits, builder.getInt64Ty()); };
  const WarpOp op = operation.op.if_constant().value_or(WarpOp::shuffle_index);
  if (op < WarpOp::ballot)
    return {widened(meet(builder, operation, value.bits)), meet(builder, operation, value.origin)};

  Value* lanes = operation.mask.value;
  Value* origin = origin_in_warp(builder, lanes, value);
  if (op == WarpOp::ballot) return {widened(meet(builder, operation, value.bits)), origin};
  Value* is_undefined = builder.CreateIsNotNull(origin);
  if (op == WarpOp::any || op == WarpOp::all) {
    // One defined vote can decide it.
    Value* decides =
        builder.CreateAnd(builder.CreateIsNull(value.bits),
                          builder.CreateICmp(op == WarpOp::any ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ,
                                             operation.value, builder.getInt64(0)));
    is_undefined =
        builder.CreateAnd(is_undefined, builder.CreateIsNull(reduce(builder, lanes, WarpOp::any, decides)));
  }
  return {widened(builder.CreateSExt(is_undefined, builder.getInt32Ty())), origin};
}

FragmentShadows::FragmentShadows(IRBuilderBase& builder, const op::TakeFragment& take, ArrayRef<Shadow> given)
    : sums_{given[3], given[4]},
      lane_(builder.CreateAnd(create(builder, op::ThreadIndex{known(builder, op::Axis::linear)}),
                              abi::warp_size - 1)) {
  const ArrayRef<Shadow> factors = given.take_front(3);
  Value* origin = origin_among(builder, factors);
  if (origin == nullptr) return;
  const bool has_two_tiles = std::bit_cast<abi::ProductForm>(*take.form).rows > 8;
  Value* lines = builder.getInt32(0);
  const auto add = [&](Shadow pair, std::uint64_t mask, unsigned first_bit) {
    if (!pair) return;
    Value* is_undefined = builder.CreateIsNotNull(builder.CreateAnd(pair.bits, mask));
    lines = builder.CreateOr(
        builder.CreateShl(builder.CreateZExt(is_undefined, builder.getInt32Ty()), first_bit), lines);
  };
  for (const Shadow& of_a : factors.take_front(2)) {
    add(of_a, UINT32_MAX, 0);
    add(of_a, ~std::uint64_t{UINT32_MAX}, has_two_tiles ? 8 : 0);
  }
  add(factors[2], UINT64_MAX, first_column_bit);
  lines_ = {
      reduce(builder, take.lanes, WarpOp::reduce_or, builder.CreateShl(lines, builder.CreateLShr(lane_, 2))),
      origin_in_warp(builder, take.lanes, {lines, origin})};
}

Shadow FragmentShadows::of(IRBuilderBase& builder, const op::TakeFragment& take) const {
  const auto form = std::bit_cast<abi::ProductForm>(*take.form);
  const unsigned width = abi::bits_of(form.d), old_width = abi::bits_of(form.c), count = 64 / width;
  Value* bits = builder.getInt64(0);
  for (unsigned place = 0; place < count; ++place) {
    const unsigned n = *take.word * count + place;
    Value* is_undefined = builder.getFalse();
    if (const Shadow old = sums_[n * old_width / 64])
      is_undefined =
          builder.CreateIsNotNull(builder.CreateAnd(old.bits, maxUIntN(old_width) << n * old_width % 64));
    if (lines_) {
      Value* row = builder.CreateAdd(builder.CreateLShr(lane_, 2), builder.getInt32(n / 2 * 8));
      Value* column = builder.CreateAdd(builder.CreateShl(builder.CreateAnd(lane_, 3), 1),
                                        builder.getInt32(first_column_bit + n % 2));
      Value* either =
          builder.CreateOr(builder.CreateLShr(lines_.bits, row), builder.CreateLShr(lines_.bits, column));
      is_undefined = builder.CreateOr(builder.CreateTrunc(either, builder.getInt1Ty()), is_undefined);
    }
    bits = builder.CreateOr(
        builder.CreateSelect(is_undefined, builder.getInt64(maxUIntN(width) << place * width),
                             builder.getInt64(0)),
        bits);
  }
  Value* origin = origin_among(builder, {lines_, sums_[0], sums_[1]});
  return origin != nullptr ? Shadow{bits, origin} : Shadow{};
}

}  // namespace warpsan::compiler
