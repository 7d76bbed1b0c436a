// Integer arithmetic and the instructions on bits.
#include <functional>

#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::s32;
using ptx::Type;
using ptx::u32;

Type doubled(Type type) { return type.with_bits(2 * type.bits); }

// The lowest `count` bits.
Value low_mask(Operation& op, Type type, const Value& count) {
  return ~(op.emit().constant(type, -1) << count);
}

// Also for the two halves of `.s16x2` and `.u16x2`.
template <class Compute>
void binary_by_lane(Operation& op, Compute compute) {
  const Type type = op.take_type();
  if (!type.is_integer()) throw UnsupportedPtx{};
  const Value a = op.read(1, type);
  const Value b = op.read(2, type);
  Values lanes;
  for (unsigned i = 0; i < type.lanes; ++i) {
    lanes.push_back(compute(a.field(i, type.lane()), b.field(i, type.lane())));
  }
  op.write(0, pack(lanes));
}

template <class Compute>
void unary(Operation& op, Compute compute) {
  op.write(0, compute(op.read(1, op.take_integer_type())));
}

template <class Compute>
void logic(Operation& op) {
  const Type type = op.take_type();
  op.write(0, Compute{}(op.read(1, type), op.read(2, type)));
}

// a + b + carry_in, with the carry out if `sets_carry`.
void add_with_carry(Operation& op, const Value& a, const Value& b, const Value& carry_in, bool sets_carry) {
  const Type wide = ptx::untyped(2 * a.type().bits);
  const Value sum = a.as(wide) + b.as(wide) + carry_in;
  if (sets_carry) op.emit().set(op.carry(), sum >> a.type().bits);
  op.write(0, sum.as(a.type()));
}

// As on a GPU, a subtraction adds the complement, so it leaves the flag set when there is no borrow.
// That shows only in code which mixes additions and subtractions in one chain.
void add_or_subtract(Operation& op) {
  const bool subtracts = op.opcode().starts_with("sub");
  const bool reads_carry = op.opcode().ends_with('c');
  const bool sets_carry = op.take("cc");
  if (reads_carry || sets_carry) {
    const Type type = op.take_integer_type();
    const Value b = op.read(2, type);
    const Value carry_in = reads_carry ? op.emit().get(op.carry()) : Value(subtracts ? 1 : 0);
    add_with_carry(op, op.read(1, type), subtracts ? ~b : b, carry_in, sets_carry);
    return;
  }
  const bool saturates = op.take("sat");
  binary_by_lane(op, [&](const Value& a, const Value& b) {
    if (saturates) return intrinsic(subtracts ? "ssub.sat" : "sadd.sat", {a, b});
    return subtracts ? a - b : a + b;
  });
}

// mul, mad, madc, mul24 and mad24.
void multiply(Operation& op) {
  const std::string_view part = op.require(op.take_any({"lo", "hi", "wide"}), "`.lo`, `.hi` or `.wide`");
  const bool adds = op.opcode().starts_with("mad");
  const bool reads_carry = op.opcode() == "madc";
  const bool sets_carry = adds && op.take("cc");
  const bool saturates = adds && op.take("sat");
  const bool is_24_bit = op.opcode().ends_with("24");
  const Type type = op.take_integer_type();

  const auto factor = [&](std::size_t index) {
    return op.read(index, type).as(is_24_bit ? type.with_bits(24) : type).to(doubled(type));
  };
  Value product = factor(1) * factor(2);
  if (part == "hi") product = product >> (is_24_bit ? 16 : type.bits);
  if (part != "wide") product = product.as(type);
  if (!adds) {
    op.write(0, product);
    return;
  }
  const Value addend = op.read(3, product.type());
  if (reads_carry || sets_carry) {
    add_with_carry(op, product, addend, reads_carry ? op.emit().get(op.carry()) : Value(0), sets_carry);
  } else {
    op.write(0, saturates ? intrinsic("sadd.sat", {product, addend}) : product + addend);
  }
}

void extreme(Operation& op) {
  const bool relu = op.take("relu");
  binary_by_lane(op, [&](const Value& a, const Value& b) {
    const Value result = op.opcode() == "min" ? min(a, b) : max(a, b);
    return relu ? max(result, 0) : result;
  });
}

void sum_of_absolute_difference(Operation& op) {
  const Type type = op.take_integer_type();
  const Value a = op.read(1, type);
  const Value b = op.read(2, type);
  op.write(0, op.read(3, type) + (max(a, b) - min(a, b)));
}

// dp4a and dp2a.
void dot_product(Operation& op) {
  const unsigned count = op.opcode() == "dp4a" ? 4 : 2;
  const unsigned first =
      count == 4 ? 0 : op.require(op.choose<unsigned>({{"lo", 0}, {"hi", 2}}), "`.lo` or `.hi`");
  const Type a_type = op.take_integer_type().with_bits(32 / count);
  const Type b_type = op.take_integer_type().with_bits(8);
  const Value a = op.read(1, u32);
  const Value b = op.read(2, u32);
  Value sum = op.read(3, u32);
  for (unsigned i = 0; i < count; ++i) sum = sum + a.field(i, a_type).to(s32) * b.field(first + i, b_type);
  op.write(0, sum);
}

void shift(Operation& op) {
  const Value a = op.read(1, op.take_integer_type());
  const Value count = op.read(2, u32);
  op.write(0, op.opcode() == "shl" ? a << count : a >> count);
}

bool take_clamp(Operation& op) {
  return op.require(op.choose<bool>({{"clamp", true}, {"wrap", false}}), "`.clamp` or `.wrap`");
}

Value read_count(Operation& op, std::size_t index, bool clamps) {
  const Value count = op.read(index, u32);
  return clamps ? min(count, 32) : count & 31;
}

void funnel_shift(Operation& op) {
  const bool left = op.require(op.take_any({"l", "r"}), "`.l` or `.r`") == "l";
  const bool clamps = take_clamp(op);
  op.take_integer_type();
  const Value both = pack(Values{op.read(1, u32), op.read(2, u32)});
  const Value count = read_count(op, 3, clamps);
  op.write(0, left ? (both << count).field(1, u32) : (both >> count).as(u32));
}

// The lowest `length` bits of `value`, extended as its type says.
Value extend_low_bits(Operation& op, const Value& value, const Value& length) {
  const Value mask = low_mask(op, value.type(), length);
  if (!value.type().is_signed()) return value & mask;
  const Value negative = (length != 0) & (((value >> (length - 1)) & 1) != 0);
  return select(negative, value | ~mask, value & mask);
}

void extract_field(Operation& op) {
  const Value a = op.read(1, op.take_integer_type());
  op.write(0, extend_low_bits(op, a >> (op.read(2, u32) & 0xff), op.read(3, u32) & 0xff));
}

void insert_field(Operation& op) {
  const Type type = op.take_integer_type();
  const Value position = op.read(3, u32) & 0xff;
  const Value mask = low_mask(op, type, op.read(4, u32) & 0xff) << position;
  op.write(0, ((op.read(1, type) << position) & mask) | (op.read(2, type) & ~mask));
}

void extend(Operation& op) {
  const bool clamps = take_clamp(op);
  const Value a = op.read(1, op.take_integer_type());
  op.write(0, extend_low_bits(op, a, read_count(op, 2, clamps)));
}

void bit_mask(Operation& op) {
  const bool clamps = take_clamp(op);
  const Type type = op.take_integer_type();
  op.write(0, low_mask(op, type, read_count(op, 2, clamps)) << read_count(op, 1, clamps));
}

void find_highest_bit(Operation& op) {
  const bool as_shift = op.take("shiftamt");
  const Type type = op.take_integer_type();
  Value a = op.read(1, type);
  if (type.is_signed()) a = select(a < 0, ~a, a);
  const Value zeros = intrinsic("ctlz", {a}).to(u32);
  op.write(0, select(a == 0, -1, as_shift ? zeros : (type.bits - 1) - zeros));
}

// The position of the `offset`th set bit from `base`, upwards or, if `offset` is negative, downwards.
void find_nth_bit(Operation& op) {
  op.take_integer_type();
  const Value mask = op.read(1, u32);
  const Value base = op.read(2, u32);
  const Value offset = op.read(3, s32);
  const Value downwards = offset < 0;
  const Value ahead = select(downwards, intrinsic("bitreverse", {mask}) >> (31 - base), mask >> base);
  const Value wanted = abs(offset).as(u32);
  Value distance = op.emit().constant(u32, 0);
  for (int step = 16; step > 0; step /= 2) {
    const Value seen = intrinsic("ctpop", {ahead & low_mask(op, u32, distance + step)});
    distance = select(seen < wanted, distance + step, distance);
  }
  const Value exists = select(offset == 0, (ahead & 1) != 0, intrinsic("ctpop", {ahead}) >= wanted);
  op.write(0, select(exists, select(downwards, base - distance, base + distance), -1));
}

void three_input_logic(Operation& op) {
  const Type type = op.take_integer_type();
  const Values inputs = {op.read(1, type), op.read(2, type), op.read(3, type)};
  const Value table = op.read(4, u32);
  Value result = op.emit().constant(type, 0);
  for (unsigned row = 0; row < 8; ++row) {
    Value term = -((table >> row) & 1).to(type);
    for (unsigned i = 0; i < 3; ++i) term = term & ((row & (4U >> i)) != 0 ? inputs[i] : ~inputs[i]);
    result = result | term;
  }
  op.write(0, result);
}

// Which of the eight source bytes goes to byte `i`, in one of prmt's fixed modes.
Value permuted_byte(std::string_view mode, const Value& selector, unsigned i) {
  if (mode == "f4e") return selector + i;
  if (mode == "b4e") return (selector - i) & 7;
  if (mode == "ecl") return max(selector, i);
  if (mode == "ecr") return min(selector, i);
  if (mode == "rc16") return (selector & 1) * 2 + (i & 1U);
  return selector;
}

void permute(Operation& op) {
  const auto mode = op.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  op.take_integer_type();
  const Value source = pack(Values{op.read(1, u32), op.read(2, u32)});
  const Value control = op.read(3, u32);
  Values bytes;
  for (unsigned i = 0; i < 4; ++i) {
    const Value choice = mode ? permuted_byte(*mode, control & 3, i) : control >> (4 * i);
    const Value byte = (source >> ((choice & 7) * 8)).as(s32.with_bits(8));
    bytes.push_back(select((choice & 8) != 0, byte >> 7, byte));
  }
  op.write(0, pack(bytes));
}

}  // namespace

const Rules& integer_rules() {
  static const Rules rules = {
      {"add", add_or_subtract},
      {"addc", add_or_subtract},
      {"sub", add_or_subtract},
      {"subc", add_or_subtract},
      {"mul", multiply},
      {"mul24", multiply},
      {"mad", multiply},
      {"mad24", multiply},
      {"madc", multiply},
      {"div", [](Operation& op) { binary_by_lane(op, std::divides{}); }},
      {"rem", [](Operation& op) { binary_by_lane(op, std::modulus{}); }},
      {"abs", [](Operation& op) { unary(op, abs); }},
      {"neg", [](Operation& op) { unary(op, std::negate{}); }},
      {"min", extreme},
      {"max", extreme},
      {"sad", sum_of_absolute_difference},
      {"dp2a", dot_product},
      {"dp4a", dot_product},
      {"and", logic<std::bit_and<>>},
      {"or", logic<std::bit_or<>>},
      {"xor", logic<std::bit_xor<>>},
      {"not", [](Operation& op) { op.write(0, ~op.read(1, op.take_type())); }},
      {"cnot", [](Operation& op) { unary(op, [](const Value& a) { return (a == 0).to(a.type()); }); }},
      {"lop3", three_input_logic},
      {"shl", shift},
      {"shr", shift},
      {"shf", funnel_shift},
      {"popc",
       [](Operation& op) { unary(op, [](const Value& a) { return intrinsic("ctpop", {a}).to(u32); }); }},
      {"clz",
       [](Operation& op) { unary(op, [](const Value& a) { return intrinsic("ctlz", {a}).to(u32); }); }},
      {"brev", [](Operation& op) { unary(op, [](const Value& a) { return intrinsic("bitreverse", {a}); }); }},
      {"bfind", find_highest_bit},
      {"fns", find_nth_bit},
      {"bfe", extract_field},
      {"bfi", insert_field},
      {"szext", extend},
      {"bmsk", bit_mask},
      {"prmt", permute},
  };
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
