// The instructions of the tensor cores. The runtime computes the products (exec/async/matrix_product.h), but
// for those of doubles. They, ldmatrix, stmatrix and movmatrix are shuffles among the lanes that hold the
// fragments.
//
// A fragment register covers eight rows. The four lanes of a quad share one row, and each holds a few
// neighbouring elements of it.
#include <cstdio>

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

  // For a register that holds two elements of an 8x8 matrix.
  [[nodiscard]] Value transposed(const Value& own) const {
    Values halves;
    for (unsigned i = 0; i < 2; ++i) {
      const Value source = (place_in_quad() * 2 + i) * quad_size + (quad() >> 1);
      halves.push_back((fetch(own, source) >> ((quad() & 1) * 16)).as(b16));
    }
    return pack(halves).as(u32);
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
  const auto turned = [&](const Value& fragment) {
    return transposes ? warp.transposed(fragment) : fragment;
  };
  emit.when(warp.quad() < 2 * count, [&] { emit.require_aligned(window + own_row, 16); });

  Values fragments = loads ? Values{} : op.read_vector(1, u32, count);
  for (unsigned matrix = 0; matrix < count; ++matrix) {
    const Value address =
        window + (warp.fetch(own_row, warp.quad() + tile_rows * matrix) + warp.place_in_quad() * 4);
    if (loads) {
      fragments.push_back(turned(emit.load(address, u32, 1).front()));
    } else {
      emit.store(address, {turned(fragments[matrix])});
    }
  }
  if (loads) op.write_vector(0, fragments);
}

void transpose(Operation& op) {
  const Warp warp(op);
  take_tile_shape(op);
  op.require(op.take_any({"trans"}), "`.trans`");
  op.write(0, warp.transposed(op.read(1, u32)));
}

struct Shape {
  unsigned m = 0, n = 0, k = 0;
};

Shape take_shape(Operation& op) {
  Shape shape;
  const std::string name(op.require(op.take_starting_with("m"), "a shape"));
  if (std::sscanf(name.c_str(), "m%un%uk%u", &shape.m, &shape.n, &shape.k) != 3) throw UnsupportedPtx{};
  return shape;
}

void multiply_doubles(Operation& op, const Warp& warp, Shape shape) {
  const unsigned tiles = shape.m / tile_rows, chunks = shape.k / quad_size;
  const Values a = op.read_vector(1, ptx::f64, std::size_t{chunks} * tiles);
  const Values b = op.read_vector(2, ptx::f64, chunks);
  Values sums = op.read_vector(3, ptx::f64, std::size_t{2} * tiles);
  for (unsigned k = 0; k < shape.k; ++k) {
    const auto of_quad = [&](const Value& own, const Value& quad) {
      return warp.fetch(own, quad * quad_size + k % quad_size);
    };
    const Values columns{of_quad(b[k / quad_size], warp.place_in_quad() * 2),
                         of_quad(b[k / quad_size], warp.place_in_quad() * 2 + 1)};
    for (unsigned tile = 0; tile < tiles; ++tile) {
      const Value row = of_quad(a[k / quad_size * tiles + tile], warp.quad());
      for (unsigned n = 0; n < 2; ++n)
        sums[2 * tile + n] = intrinsic("fma", {row, columns[n], sums[2 * tile + n]});
    }
  }
  op.write_vector(0, sums);
}

// Takes the types of D, A and B, and the modifiers that mma and wgmma share.
abi::ProductForm take_form(Operation& op, Shape shape) {
  const auto take_element = [&] { return op.take_type().lane(); };
  const Type d = take_element(), a = take_element(), b = take_element();
  if (a.bits == 1 && !(op.take("and") && op.take("popc"))) throw UnsupportedPtx{};
  if (a.bits != b.bits || d.bits < 16 || a.is_float() != b.is_float() || a.is_float() != d.is_float())
    throw UnsupportedPtx{};
  return {.rows = static_cast<std::uint8_t>(shape.m),
          .column_groups = static_cast<std::uint8_t>(shape.n / 8),
          .depth_bytes = static_cast<std::uint8_t>(shape.k * a.bits / 8),
          .a = element_of(a),
          .b = element_of(b),
          .c = element_of(d),
          .d = element_of(d),
          .flags = op.take("satfinite") ? abi::ProductForm::saturates : std::uint8_t{0}};
}

void multiply_accumulate(Operation& op) {
  const Warp warp(op);
  const Shape shape = take_shape(op);
  if ((shape.m != 8 && shape.m != 16) || shape.n != 8 || shape.k > 256 || !op.take("row") || !op.take("col"))
    throw UnsupportedPtx{};
  abi::ProductForm form = take_form(op, shape);
  form.c = element_of(op.take_type().lane());
  if (form.a == abi::Element::f64) {
    op.take("rn");
    return multiply_doubles(op, warp, shape);
  }
  // Volta's m8n8k4 on halves is four separate products, with a layout of its own.
  if (form.depth_bytes != 16 && form.depth_bytes != 32) throw UnsupportedPtx{};
  const std::size_t chunks = form.depth_bytes / 16;
  op.write_vector(
      0, op.emit().warp_product(form, op.read_vector(3, u32, shape.m / 4 * abi::bits_of(form.c) / 32),
                                op.read_vector(1, u32, chunks * shape.m / tile_rows),
                                op.read_vector(2, u32, chunks)));
}

void multiply_in_warpgroup(Operation& op) {
  using Form = abi::ProductForm;
  const Shape shape = take_shape(op);
  Form form = take_form(op, shape);
  if (shape.m != 64 || shape.n == 0 || shape.n > 256 || shape.n % 8 != 0 ||
      shape.k * abi::bits_of(form.a) != 256)
    throw UnsupportedPtx{};
  const bool has_registers = op.vector_size(1) > 1;
  std::size_t next = 4;
  if (has_registers) form.flags |= Form::has_a_in_registers;
  if (form.d != abi::Element::s32) {
    if (op.immediate(next) * op.immediate(next + 1) < 0) form.flags |= Form::negates;
    next += 2;
  }
  if (abi::bits_of(form.a) == 16) {
    if (!has_registers && op.immediate(next++) != 0) form.flags |= Form::transposes_a;
    if (op.immediate(next) != 0) form.flags |= Form::transposes_b;
  }
  const Values sums = op.read_vector(0, u32, shape.n / 2 * abi::bits_of(form.d) / 32);
  const Values a = has_registers ? op.read_vector(1, u32, abi::registers_of_a) : Values{op.read(1, ptx::u64)};
  op.write_vector(0, op.emit().warpgroup_product(form, sums, a, op.read(2, ptx::u64),
                                                 op.read(3, op.is_predicate(3) ? ptx::pred : u32)));
}

void warpgroup_instruction(Operation& op) {
  if (!op.take("sync") || !op.take("aligned")) op.malformed("needs `.sync.aligned`");
  if (op.take("mma_async")) return op.take("sp") ? throw UnsupportedPtx{} : multiply_in_warpgroup(op);
  if (op.take("wait_group")) return op.emit().order_products(abi::GroupOp::wait, op.read(0, u32));
  op.emit().order_products(op.require(
      op.choose<abi::GroupOp>({{"fence", abi::GroupOp::fence}, {"commit_group", abi::GroupOp::commit}}),
      "an operation"));
}

}  // namespace

const Rules& matrix_rules() {
  static const Rules rules = {{"ldmatrix", transfer},
                              {"stmatrix", transfer},
                              {"movmatrix", transpose},
                              {"mma", multiply_accumulate},
                              {"wgmma", warpgroup_instruction}};
  return rules;
}

}  // namespace warpsan::compiler::from_ptx
