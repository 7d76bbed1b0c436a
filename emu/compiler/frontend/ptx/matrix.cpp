// ldmatrix, stmatrix, movmatrix and mma, as shuffles among the lanes that hold the fragments.
//
// A fragment register covers eight rows. The four lanes of a quad share one row, and each holds a few
// neighbouring elements of it.
#include "compiler/frontend/ptx/formats.h"
#include "compiler/frontend/ptx/operation.h"

namespace warpsan::compiler::from_ptx {
namespace {

using ptx::Type;
using ptx::u32;

constexpr Type b16 = ptx::untyped(16);
constexpr unsigned quad_size = 4;
constexpr unsigned tile_rows = 8;

class Warp {
 public:
  explicit Warp(Operation& op) : emit_(op.emit()), lane_(emit_.special(Special::lane).as(u32)) {
    if (!op.take("sync") || !op.take("aligned")) op.malformed("needs `.sync.aligned`");
  }

  [[nodiscard]] Value quad() const { return lane_ >> 2; }
  [[nodiscard]] Value place_in_quad() const { return lane_ & 3; }

  // The `value` that lane `source` has.
  [[nodiscard]] Value fetch(const Value& value, const Value& source) const {
    constexpr int last_lane = 31;
    Values words;
    for (unsigned i = 0; i < value.type().width() / 32; ++i) {
      words.push_back(emit_.warp(WarpOp::shuffle_index, -1, value.field(i, u32), source, last_lane).as(u32));
    }
    return pack(words).as(value.type());
  }

 private:
  Emitter& emit_;
  Value lane_;
};

void take_tile_shape(Operation& op) {
  if (!op.take("m8n8") || op.take_type() != b16) throw UnsupportedPtx{};
}

// ldmatrix and stmatrix. Lane 8m + r gives the address of row r of matrix m.
void transfer(Operation& op) {
  Emitter& emit = op.emit();
  const Warp warp(op);
  take_tile_shape(op);
  const bool loads = op.opcode() == "ldmatrix";
  const bool transposes = op.take("trans");
  const auto space = op.take_space();
  const unsigned count =
      op.require(op.choose<unsigned>({{"x1", 1}, {"x2", 2}, {"x4", 4}}), "`.x1`, `.x2` or `.x4`");

  const Value window = emit.special(Special::shared_window);
  const Value own_row = (op.address(loads ? 1 : 0, space) - window).as(u32);
  const Type piece = transposes ? b16 : u32;
  const auto address = [&](unsigned matrix, unsigned index) {
    const Value row = transposes ? warp.place_in_quad() * 2 + index : warp.quad();
    const Value offset = transposes ? warp.quad() * 2 : warp.place_in_quad() * 4;
    return window + (warp.fetch(own_row, row + tile_rows * matrix) + offset);
  };

  Values fragments = loads ? Values{} : op.read_vector(1, u32, count);
  for (unsigned matrix = 0; matrix < count; ++matrix) {
    Values pieces;
    for (unsigned i = 0; i < 32 / piece.bits; ++i) {
      if (loads) {
        pieces.push_back(emit.load(address(matrix, i), piece, 1).front());
      } else {
        emit.store(address(matrix, i), {fragments[matrix].field(i, piece)});
      }
    }
    if (loads) fragments.push_back(pack(pieces));
  }
  if (loads) op.write_vector(0, fragments);
}

void transpose(Operation& op) {
  const Warp warp(op);
  take_tile_shape(op);
  op.require(op.take_any({"trans"}), "`.trans`");
  const Value own = op.read(1, u32);
  Values halves;
  for (unsigned i = 0; i < 2; ++i) {
    const Value source = (warp.place_in_quad() * 2 + i) * quad_size + (warp.quad() >> 1);
    halves.push_back((warp.fetch(own, source) >> ((warp.quad() & 1) * 16)).as(b16));
  }
  op.write(0, pack(halves));
}

struct Shape {
  unsigned m;
  unsigned k;  // n is always 8.
};

Type register_for(Type element) { return ptx::untyped(std::max(32U, element.bits)); }
unsigned per_register(Type element) { return register_for(element).bits / element.bits; }

// In a type in which products and their sums lose next to nothing.
Values unpack(const Values& registers, Type element) {
  Values elements;
  for (const Value& packed : registers) {
    for (unsigned i = 0; i < per_register(element); ++i) {
      const Value value = packed.field(i, element);
      elements.push_back(element.is_float() ? widen(value).to(ptx::f64) : value.to(ptx::s64));
    }
  }
  return elements;
}

// A row of A or a column of B: the elements that the lanes of `quad` hold in `registers`, in the order of k.
Values gather(const Warp& warp, const Value& quad, const Values& registers, Type element) {
  Values fetched;
  for (const Value& own : registers) {
    for (unsigned i = 0; i < quad_size; ++i) fetched.push_back(warp.fetch(own, quad * quad_size + i));
  }
  return unpack(fetched, element);
}

Value dot(const Values& row, const Values& column, Value sum, Type element) {
  for (std::size_t k = 0; k < row.size(); ++k) {
    sum = element == ptx::f64 ? intrinsic("fma", {row[k], column[k], sum}) : sum + row[k] * column[k];
  }
  return sum;
}

void write_sums(Operation& op, const Values& sums, Type type, const FloatMode& mode) {
  Values registers;
  Values elements;
  for (const Value& sum : sums) {
    if (type.is_float()) {
      elements.push_back(mode.output(sum, type));
    } else {
      elements.push_back((mode.finite ? saturate(sum, type) : sum).as(type));
    }
    if (elements.size() == per_register(type)) registers.push_back(pack(std::exchange(elements, {})));
  }
  op.write_vector(0, registers);
}

void multiply_accumulate(Operation& op) {
  const Warp warp(op);
  const FloatMode mode(op);
  const auto shape = op.choose<Shape>({{"m8n8k4", {8, 4}},
                                       {"m8n8k16", {8, 16}},
                                       {"m8n8k32", {8, 32}},
                                       {"m16n8k4", {16, 4}},
                                       {"m16n8k8", {16, 8}},
                                       {"m16n8k16", {16, 16}},
                                       {"m16n8k32", {16, 32}},
                                       {"m16n8k64", {16, 64}}});
  if (!shape || !op.take("row") || !op.take("col") || mode.directed_suffix()) throw UnsupportedPtx{};
  const Type d_type = op.take_type().lane();
  const Type a_type = op.take_type().lane();
  const Type b_type = op.take_type().lane();
  const Type c_type = op.take_type().lane();
  const unsigned tiles = shape->m / tile_rows;
  const unsigned chunks = shape->k / (quad_size * per_register(a_type));
  const auto agrees = [&](Type type) { return type.is_float() == a_type.is_float(); };
  // Volta's m8n8k4 on halves has no chunk: it is four separate products, with a layout of its own.
  if (chunks == 0 || a_type.bits != b_type.bits || c_type.bits < 16 || d_type.bits < 16 || !agrees(b_type) ||
      !agrees(c_type) || !agrees(d_type)) {
    throw UnsupportedPtx{};
  }

  const Values a = op.read_vector(1, register_for(a_type), std::size_t{chunks} * tiles);
  const Values b = op.read_vector(2, register_for(b_type), chunks);
  Values sums = unpack(op.read_vector(3, register_for(c_type), 2 * tiles / per_register(c_type)), c_type);
  const std::vector<Values> columns = {gather(warp, warp.place_in_quad() * 2, b, b_type),
                                       gather(warp, warp.place_in_quad() * 2 + 1, b, b_type)};
  auto sum = sums.begin();
  for (unsigned tile = 0; tile < tiles; ++tile) {
    Values registers;
    for (std::size_t i = tile; i < a.size(); i += tiles) registers.push_back(a[i]);
    const Values row = gather(warp, warp.quad(), registers, a_type);
    for (const Values& column : columns) {
      *sum = dot(row, column, *sum, a_type);
      ++sum;
    }
  }
  write_sums(op, sums, d_type, mode);
}

}  // namespace

const Rules& matrix_rules() {
  static const Rules rules = {
      {"ldmatrix", transfer}, {"stmatrix", transfer}, {"movmatrix", transpose}, {"mma", multiply_accumulate}};
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
