// The video instructions: arithmetic on a byte, a half or a word, and on two halves or four bytes at once.
#include "compiler/frontend/ptx/formats.h"
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::Type;
using ptx::u32;

// The modifiers that all video instructions share.
struct Video {
  explicit Video(Operation& op)
      : name(op.opcode().substr(1, op.opcode().find_first_of("24") - 1)),
        d_type(name == "set" ? u32 : op.take_integer_type()),
        a_type(op.take_integer_type()),
        b_type(op.take_integer_type()),
        saturates(op.take("sat")) {
    if (name == "set")
      relation = op.require(op.take_any({"eq", "ne", "lt", "le", "gt", "ge"}), "a comparison");
    if (name.starts_with("sh"))
      wraps = op.require(op.take_any({"clamp", "wrap"}), "`.clamp` or `.wrap`") == "wrap";
  }

  // The operands are signed, and wide enough that nothing overflows.
  [[nodiscard]] Value exact(const Value& a, const Value& b) const {
    if (name == "add") return a + b;
    if (name == "sub") return a - b;
    if (name == "absdiff") return abs(a - b);
    if (name == "min") return min(a, b);
    if (name == "max") return max(a, b);
    if (name == "avrg") return (a + b + (a + b >= 0)) >> 1;
    if (name == "set") return compare(relation, a, b).to(a.type());
    const Value count = wraps ? b & 31 : min(b, 32);
    return name == "shl" ? a << count : a >> count;
  }

  [[nodiscard]] Value result(const Value& a, const Value& b, unsigned bits) const {
    return saturates ? saturate(exact(a, b), d_type.with_bits(bits)) : exact(a, b);
  }

  std::string name;
  Type d_type;
  Type a_type;
  Type b_type;
  bool saturates;
  std::string_view relation;
  bool wraps = false;
};

// The fields that a selector such as `.b3210` or `.h1` names, the least significant first.
struct Selection {
  unsigned bits = 32;
  std::vector<unsigned> fields{0};
};

// `words` is how many source words the fields may come from.
Selection selection(Operation& op, std::size_t index, std::string_view fallback, unsigned words) {
  const std::string_view written = op.operand(index).selector;
  const std::string_view selector = written.empty() ? fallback : written;
  if (selector.empty()) return {};
  Selection result{selector.front() == 'b' ? 8U : 16U, {}};
  bool valid = selector.size() > 1 &&
               (fallback.empty() ? selector.size() == 2 && (selector[0] == 'b' || selector[0] == 'h')
                                 : selector[0] == fallback[0]);
  for (std::size_t i = selector.size() - 1; i > 0; --i) {
    result.fields.push_back(selector[i] - '0');
    valid = valid && result.fields.back() < words * 32 / result.bits;
  }
  if (!valid) op.malformed("cannot select `." + std::string(selector) + '`');
  return result;
}

ptx::Operand whole(Operation& op, std::size_t index) {
  ptx::Operand operand = op.operand(index);
  operand.selector.clear();
  return operand;
}

// `word` with field `index` replaced.
Value merge(const Value& word, const Value& field, unsigned index, unsigned bits) {
  const std::uint64_t mask = ((std::uint64_t{1} << bits) - 1) << (index * bits);
  return (word & ~mask) | ((field.as(u32) << (index * bits)) & mask);
}

void scalar(Operation& op) {
  const Video video(op);
  const auto second = op.take_any({"add", "min", "max"});
  const Type wide = ptx::s64.with_bits(video.name == "shl" ? 128 : 64);
  const auto source = [&](std::size_t index, Type type) {
    const Selection part = selection(op, index, "", 1);
    return op.read(whole(op, index), u32).field(part.fields.front(), type.with_bits(part.bits)).to(wide);
  };
  const Selection target = selection(op, 0, "", 1);
  Value result = video.result(source(1, video.a_type), source(2, video.b_type), target.bits);
  if (second) {
    const Value c = op.read(3, video.d_type).to(wide);
    if (second == "add") {
      result = result + c;
    } else {
      result = second == "min" ? min(result, c) : max(result, c);
    }
  } else if (target.bits < 32) {
    result = merge(op.read(3, u32), result, target.fields.front(), target.bits);
  }
  op.write(whole(op, 0), result.as(u32));
}

void simd(Operation& op) {
  const Video video(op);
  const bool accumulates = op.take("add");
  const bool bytes = op.opcode().ends_with('4');
  const Selection target = selection(op, 0, bytes ? "b3210" : "h10", 1);
  const Selection a = selection(op, 1, bytes ? "b3210" : "h10", 2);
  const Selection b = selection(op, 2, bytes ? "b7654" : "h32", 2);
  const unsigned bits = target.bits;
  if (a.fields.size() != 32 / bits || b.fields.size() != 32 / bits)
    op.malformed("needs a source for each lane");

  const Value sources = pack(Values{op.read(whole(op, 1), u32), op.read(whole(op, 2), u32)});
  Value result = op.read(3, u32);
  for (const unsigned lane : target.fields) {
    const Value value =
        video.result(sources.field(a.fields[lane], video.a_type.with_bits(bits)).to(ptx::s32),
                     sources.field(b.fields[lane], video.b_type.with_bits(bits)).to(ptx::s32), bits);
    result = accumulates ? result + value : merge(result, value, lane, bits);
  }
  op.write(whole(op, 0), result);
}

}  // namespace

const Rules& video_rules() {
  static const Rules rules = {
      {"vadd", scalar}, {"vsub", scalar}, {"vabsdiff", scalar}, {"vmin", scalar}, {"vmax", scalar},
      {"vshl", scalar}, {"vshr", scalar}, {"vset", scalar},     {"vadd2", simd},  {"vsub2", simd},
      {"vavrg2", simd}, {"vmin2", simd},  {"vabsdiff2", simd},  {"vmax2", simd},  {"vset2", simd},
      {"vadd4", simd},  {"vsub4", simd},  {"vabsdiff4", simd},  {"vavrg4", simd}, {"vmin4", simd},
      {"vmax4", simd},  {"vset4", simd},
  };
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
