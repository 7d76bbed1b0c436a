// Floating-point arithmetic. Half precision is computed in double and rounded once.
#include <limits>

#include "compiler/frontend/ptx/formats.h"
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::f32;
using ptx::f64;
using ptx::Type;

Type take_float_type(Operation& op) {
  const Type type = op.take_type();
  if (type.kind != ptx::Kind::ieee_float && type.kind != ptx::Kind::brain_float) throw UnsupportedPtx{};
  return type;
}

// An instruction that computes each lane of its result from the same lane of its operands.
class Arithmetic {
 public:
  explicit Arithmetic(Operation& op) : op_(op), mode_(op), type_(take_float_type(op)) {}

  [[nodiscard]] bool is_half() const { return type_.bits == 16; }
  [[nodiscard]] bool may_contract() const { return !mode_.rounding && !is_half(); }

  void compute(std::size_t arity, const std::function<Value(const Values&)>& formula) const {
    Values lanes;
    for (unsigned lane = 0; lane < type_.lanes; ++lane) {
      Values inputs;
      for (std::size_t i = 1; i <= arity; ++i) {
        const Value input = mode_.input(op_.read(i, type_).field(lane, type_.lane()));
        inputs.push_back(is_half() ? input.to(f64) : input);
      }
      lanes.push_back(mode_.output(formula(inputs), type_.lane()));
    }
    op_.write(0, pack(lanes));
  }

  // The math library has the directed roundings, as `single_rz`, `double_rz` and so on.
  void compute_rounded(std::size_t arity, const std::string& single_name, const std::string& double_name,
                       const std::function<Value(const Values&)>& to_nearest) const {
    const auto suffix = mode_.directed_suffix();
    compute(arity, [&](const Values& x) {
      if (!suffix) return to_nearest(x);
      return op_.emit().math((x[0].type() == f32 ? single_name : double_name) + *suffix, x[0].type(), x);
    });
  }

 private:
  Operation& op_;
  FloatMode mode_;
  Type type_;
};

template <class Compute>
void basic(Operation& op) {
  const Arithmetic arithmetic(op);
  arithmetic.compute_rounded(2, 'f' + op.opcode(), 'd' + op.opcode(), [&](const Values& x) {
    const Value result = Compute{}(x[0], x[1]);
    return arithmetic.may_contract() ? contractible(result) : result;
  });
}

// The product of two halves is exact. An addend too small to change it in double must still break a tie.
Value half_multiply_add(const Value& product, const Value& addend) {
  const Value sum = product + addend;
  const Value nudge = select((product < 0) == (addend < 0), sum.real(1 + 0x1p-40), sum.real(1 - 0x1p-40));
  return select((sum == product) & (addend != 0), sum * nudge, sum);
}

void multiply_add(Operation& op) {
  const Arithmetic arithmetic(op);
  arithmetic.compute_rounded(3, "fmaf", "fma", [&](const Values& x) {
    return arithmetic.is_half() ? half_multiply_add(x[0] * x[1], x[2]) : intrinsic("fma", x);
  });
}

void divide(Operation& op) {
  const bool approximate = op.take_any({"approx", "full"}) == "approx";
  Arithmetic(op).compute_rounded(2, "fdiv", "ddiv", [&](const Values& x) {
    return approximate && x[0].type() == f32 ? op.emit().math("fast_fdividef", f32, x) : x[0] / x[1];
  });
}

void reciprocal(Operation& op) {
  op.take("approx");
  Arithmetic(op).compute_rounded(1, "frcp", "drcp", [](const Values& x) { return 1 / x[0]; });
}

void square_root(Operation& op) {
  op.take("approx");
  Arithmetic(op).compute_rounded(1, "fsqrt", "dsqrt", [](const Values& x) { return intrinsic("sqrt", x); });
}

void approximation(Operation& op) {
  static const std::map<std::string, std::string> functions = {{"sin", "fast_sinf"},  {"cos", "fast_cosf"},
                                                               {"lg2", "fast_log2f"}, {"ex2", "exp2f"},
                                                               {"tanh", "tanhf"},     {"rsqrt", "rsqrtf"}};
  op.take("approx");
  Arithmetic(op).compute(1, [&](const Values& x) {
    if (op.opcode() == "rsqrt" && x[0].type() == f64) return op.emit().math("rsqrt", f64, x);
    return op.emit().math(functions.at(op.opcode()), f32, {x[0].to(f32)});
  });
}

Value canonical_nan(Emitter& emit, Type type) {
  return type == f32 ? emit.constant(ptx::u32, 0x7fffffff).as(f32)
                     : (emit.constant(ptx::u64, -1) << 51).as(f64);
}

void extreme(Operation& op) {
  const bool keeps_nan = op.take("NaN");
  const bool xor_sign = op.take("xorsign");
  const bool of_magnitudes = op.take("abs");
  Arithmetic(op).compute(op.operand_count() == 4 ? 3 : 2, [&](const Values& x) {
    Value result = of_magnitudes ? abs(x[0]) : x[0];
    Value any_nan = is_nan(x[0]);
    for (const Value& next : std::span(x).subspan(1)) {
      const Value other = of_magnitudes ? abs(next) : next;
      result = op.opcode() == "min" ? min(result, other) : max(result, other);
      any_nan = any_nan | is_nan(next);
    }
    if (xor_sign) {
      const Type bits = ptx::untyped(result.type().bits);
      result = intrinsic("copysign", {result, (x[0].as(bits) ^ x[1].as(bits)).as(result.type())});
    }
    return select(keeps_nan ? any_nan : is_nan(result), canonical_nan(op.emit(), result.type()), result);
  });
}

void copy_sign(Operation& op) {
  Arithmetic(op).compute(2, [](const Values& x) { return intrinsic("copysign", {x[1], x[0]}); });
}

void test_property(Operation& op) {
  const std::string_view property =
      op.require(op.take_any({"finite", "infinite", "number", "notanumber", "normal", "subnormal"}),
                 "a property to test");
  const Value operand = op.read(1, take_float_type(op).lane());
  const Value a = widen(operand);
  const Value infinity = a.real(std::numeric_limits<double>::infinity());
  const std::map<std::string_view, Value> answers = {{"finite", abs(a) < infinity},
                                                     {"infinite", abs(a) == infinity},
                                                     {"number", ~is_nan(a)},
                                                     {"notanumber", is_nan(a)},
                                                     {"normal", (abs(a) < infinity) & ~is_subnormal(operand)},
                                                     {"subnormal", is_subnormal(operand)}};
  op.write(0, answers.at(property));
}

}  // namespace

const Rules& float_rules() {
  static const Rules rules = {
      {"add", basic<std::plus<>>},
      {"sub", basic<std::minus<>>},
      {"mul", basic<std::multiplies<>>},
      {"fma", multiply_add},
      {"mad", multiply_add},
      {"div", divide},
      {"rcp", reciprocal},
      {"sqrt", square_root},
      {"rsqrt", approximation},
      {"sin", approximation},
      {"cos", approximation},
      {"lg2", approximation},
      {"ex2", approximation},
      {"tanh", approximation},
      {"abs", [](Operation& op) { Arithmetic(op).compute(1, [](const Values& x) { return abs(x[0]); }); }},
      {"neg", [](Operation& op) { Arithmetic(op).compute(1, [](const Values& x) { return -x[0]; }); }},
      {"min", extreme},
      {"max", extreme},
      {"copysign", copy_sign},
      {"testp", test_property},
  };
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
