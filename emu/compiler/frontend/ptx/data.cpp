// Moves, comparisons, selections and conversions: the instructions that take both integers and floats.
#include <bit>

#include "compiler/frontend/ptx/formats.h"
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::f32;
using ptx::f64;
using ptx::Type;

// One part of a value that `mov` packs or unpacks.
Type part_of(Operation& op, Type whole, std::size_t parts) {
  if (!std::has_single_bit(parts) || whole.width() < 8 * parts) {
    op.malformed("cannot split its type into " + std::to_string(parts) + " parts");
  }
  return ptx::untyped(whole.width() / parts);
}

void move(Operation& op) {
  const unsigned size = op.take_vector_size();
  const Type type = op.take_type();
  const std::size_t targets = op.vector_size(0);
  const std::size_t sources = op.vector_size(1);
  if (size > 1 || (targets == 1 && sources == 1)) {
    op.write_vector(0, op.read_vector(1, type, size));
  } else if (sources > 1) {
    op.write(0, pack(op.read_vector(1, part_of(op, type, sources), sources)));
  } else {
    const Type part = part_of(op, type, targets);
    const Value whole = op.read(1, type);
    Values parts;
    for (unsigned i = 0; i < targets; ++i) parts.push_back(whole.field(i, part));
    op.write_vector(0, parts);
  }
}

// What `set` and `setp` share: a relation between operands 1 and 2, joined with the predicate in operand 3.
class Comparison {
 public:
  explicit Comparison(Operation& op)
      : op_(op),
        relation_(op.require(op.take_any({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ",
                                          "neu", "ltu", "leu", "gtu", "geu", "num", "nan"}),
                             "a comparison")),
        junction_(op.take_any({"and", "or", "xor"})),
        mode_(op) {}

  [[nodiscard]] Value holds(Type type, unsigned lane) const {
    const auto side = [&](std::size_t index) {
      const Value value = op_.read(index, type).field(lane, type.lane());
      return type.is_float() ? mode_.input(value) : value;
    };
    return compare(relation_, side(1), side(2));
  }

  [[nodiscard]] Value joined(const Value& truth) const {
    if (!junction_) return truth;
    const Value other = op_.read(3, ptx::pred);
    if (junction_ == "and") return truth & other;
    return junction_ == "or" ? truth | other : truth ^ other;
  }

 private:
  Operation& op_;
  std::string_view relation_;
  std::optional<std::string_view> junction_;
  FloatMode mode_;
};

void set_predicate(Operation& op) {
  const Comparison comparison(op);
  const Type type = op.take_type();
  const Value first = comparison.holds(type, 0);
  const Value second = type.lanes == 2 ? comparison.holds(type, 1) : ~first;
  op.write_pair(0, comparison.joined(first), comparison.joined(second));
}

void set(Operation& op) {
  const Comparison comparison(op);
  const Type result = op.take_type();
  const Type source = op.take_type();
  if (result.width() < 16) throw UnsupportedPtx{};
  const Type lane_type = result.is_float() ? result.lane() : ptx::untyped(result.width() / source.lanes);
  const Value yes = result.is_float() ? FloatMode(op).output(op.emit().constant(f32, 1), lane_type)
                                      : op.emit().constant(lane_type, -1);
  Values lanes;
  for (unsigned i = 0; i < source.lanes; ++i) {
    lanes.push_back(select(comparison.joined(comparison.holds(source, i)), yes, 0));
  }
  op.write(0, pack(lanes));
}

void select_by_predicate(Operation& op) {
  const Type type = op.take_type();
  op.write(0, select(op.read(3, ptx::pred), op.read(1, type), op.read(2, type)));
}

void select_by_sign(Operation& op) {
  const FloatMode mode(op);
  const Type type = op.take_type();
  const Value c = op.read(3, op.take_type().lane());
  op.write(0, select((c.type().is_float() ? mode.input(c) : c) >= 0, op.read(1, type), op.read(2, type)));
}

// A 64-bit integer as a double that rounds to any narrower format as the integer itself would.
Value to_double_with_sticky_bit(const Value& integer) {
  constexpr int dropped = 0x7ff;
  if (integer.type().bits < 64) return integer.to(f64);
  const Value is_exact = (abs(integer).as(ptx::u64) >> 53) == 0;
  const Value sticky = (integer | ((integer & dropped) + dropped)) & ~dropped;
  return select(is_exact, integer, sticky).to(f64);
}

class Conversion {
 public:
  explicit Conversion(Operation& op)
      : op_(op),
        mode_(op),
        integral_(op.choose<Rounding>({{"rni", Rounding::nearest_even},
                                       {"rzi", Rounding::zero},
                                       {"rmi", Rounding::down},
                                       {"rpi", Rounding::up}})) {}

  [[nodiscard]] Value apply(const Value& source, Type target) const {
    if (source.type().is_float()) return from_float(source, target);
    if (target.is_float()) return integer_to_float(source, target);
    if (!mode_.saturates) return source.to(target);
    return saturate(source.to(ptx::s64.with_bits(128)), target).to(target);
  }

 private:
  // `.ftz` concerns only the f32 side of a conversion.
  [[nodiscard]] FloatMode mode_for(Type type) const {
    FloatMode mode = mode_;
    mode.flushes = mode.flushes && type == f32;
    return mode;
  }

  [[nodiscard]] Value from_float(const Value& source, Type target) const {
    Value real = mode_for(source.type()).input(source);
    if (integral_) real = round_to_integral(real, *integral_);
    if (target.is_float()) return mode_for(target).output(real, target);
    if (!integral_) op_.malformed("needs `.rni`, `.rzi`, `.rmi` or `.rpi`");
    if (real.type() != f64 && target.bits != 64) return real.to(target);
    return select(is_nan(real), op_.emit().constant(target, 1) << (target.bits - 1), real.to(target));
  }

  [[nodiscard]] Value integer_to_float(const Value& source, Type target) const {
    const auto suffix = mode_.directed_suffix();
    if (!suffix && (target == f32 || target == f64)) return mode_.output(source.to(target), target);
    if (suffix && target == f64 && source.type().bits == 64) {
      const std::string name = source.type().is_signed() ? "ll2double" : "ull2double";
      return mode_.output(op_.emit().math(name + *suffix, f64, {source}), f64);
    }
    return mode_.output(to_double_with_sticky_bit(source), target);
  }

  Operation& op_;
  FloatMode mode_;
  std::optional<Rounding> integral_;
};

// cvt.pack: two saturated integers, below whatever still fits of operand 3.
void convert_and_pack(Operation& op) {
  op.take("sat");
  const Type field = op.take_type();
  const Type source = op.take_integer_type();
  if (!field.is_integer() || field.width() > 16) throw UnsupportedPtx{};
  const auto narrowed = [&](std::size_t index) { return saturate(op.read(index, source), field).as(field); };
  if (field.bits < 16) op.take_integer_type();
  const Value both = pack(Values{narrowed(2), narrowed(1)}).as(ptx::u32);
  op.write(0, field.bits < 16 ? both | (op.read(3, ptx::u32) << (2 * field.bits)) : both);
}

void convert(Operation& op) {
  if (op.take("pack")) {
    convert_and_pack(op);
    return;
  }
  const Conversion conversion(op);
  const Type target = op.take_type();
  const Type source = op.take_type();
  if (source.lanes > target.lanes || source.bits > 64 || target.bits > 64) throw UnsupportedPtx{};
  Values lanes;
  for (unsigned i = 0; i < target.lanes; ++i) {
    // Of two scalar sources, the first goes to the upper lane.
    const Value input =
        source.lanes == 1 ? op.read(target.lanes - i, source) : op.read(1, source).field(i, source.lane());
    lanes.push_back(conversion.apply(input, target.lane()));
  }
  op.write(0, pack(lanes).as(target));
}

}  // namespace

const Rules& data_rules() {
  static const Rules rules = {
      {"mov", move},
      {"set", set},
      {"setp", set_predicate},
      {"selp", select_by_predicate},
      {"slct", select_by_sign},
      {"cvt", convert},
  };
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
