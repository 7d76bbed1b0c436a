#include "exec/async/matrix_product.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "exec/async/elements.h"
#include "exec/async/tensor_copy.h"
#include "model/vectors.h"

namespace warpsan::exec {
namespace {

using abi::Element;
using abi::ProductForm;

constexpr unsigned warpgroup_rows = 64;
constexpr unsigned depth_bytes = 32;  // The most that a row of A or a column of B has.
constexpr unsigned most_depth = 8 * depth_bytes;

using RowBytes = std::array<std::uint32_t, depth_bytes / 4>;

unsigned depth_of(ProductForm form) { return form.depth_bytes * 8 / abi::bits_of(form.a); }

// Puts the registers that one lane has of A into the rows of its warp.
[[gnu::always_inline]] inline void place_registers(const std::uint32_t* registers, unsigned lane,
                                                   unsigned tiles, unsigned count, RowBytes* rows) {
  for (unsigned n = 0; n < count; ++n)
    rows[lane / 4 + n % tiles * 8][n / tiles * 4 + lane % 4] = registers[n];
}

[[gnu::always_inline]] inline double sum_at(const std::uint32_t* registers, Element element, unsigned n) {
  if (element == Element::s32) return static_cast<std::int32_t>(registers[n]);
  if (element == Element::f32) return std::bit_cast<float>(registers[n]);
  float half = 0;
  to_floats(element, reinterpret_cast<const std::byte*>(registers) + std::size_t{2} * n, 1, &half);
  return half;
}

void set_sum(std::uint32_t* registers, ProductForm form, unsigned n, double sum) {
  if (form.d == Element::f32) {
    registers[n] = std::bit_cast<std::uint32_t>(static_cast<float>(sum));
  } else if (form.d == Element::s32) {
    if ((form.flags & ProductForm::saturates) != 0) sum = std::clamp<double>(sum, INT32_MIN, INT32_MAX);
    registers[n] = static_cast<std::uint32_t>(static_cast<std::int64_t>(sum));
  } else {
    const unsigned shift = n % 2 * 16;
    registers[n / 2] = (registers[n / 2] & ~(0xffffU << shift)) | bits_of_number(form.d, sum) << shift;
  }
}

// Adds a * b to `sums`, eight rows by eight columns at a time. All three are row by row.
//
// Every product of two elements is exact, so it makes no difference whether the processor fuses it with its
// sum.
WARPSAN_WIDEST_VECTORS void add_product(const float* a, const float* b, unsigned rows, unsigned columns,
                                        unsigned depth, float* sums) {
  using Floats [[gnu::vector_size(32), gnu::aligned(4)]] = float;
  for (std::size_t row = 0; row < rows; row += 8)
    for (std::size_t column = 0; column < columns; column += 8) {
      const auto place = [&](unsigned n) {
        return reinterpret_cast<Floats*>(sums + (row + n) * columns + column);
      };
      Floats tile[8];
      for (unsigned n = 0; n < 8; ++n) tile[n] = *place(n);
      for (std::size_t k = 0; k < depth; ++k) {
        const Floats factors = *reinterpret_cast<const Floats*>(b + k * columns + column);
#pragma unroll
        for (unsigned n = 0; n < 8; ++n) tile[n] += factors * a[(row + n) * depth + k];
      }
      for (unsigned n = 0; n < 8; ++n) *place(n) = tile[n];
    }
}

// The same in doubles, for the eight columns of an mma. `operands` are the rows of A and then the columns of
// B, each `stride` apart, and `wide` has room for them.
WARPSAN_WIDEST_VECTORS void add_exact_product(const float* operands, std::size_t rows, std::size_t depth,
                                              std::size_t stride, double* wide, double* sums) {
  using Doubles [[gnu::vector_size(64), gnu::aligned(8)]] = double;
  double *a = wide, *b = wide + rows * stride;
  std::copy_n(operands, rows * stride, a);
  for (std::size_t k = 0; k < depth; ++k)
    for (std::size_t column = 0; column < 8; ++column)
      b[k * 8 + column] = operands[(rows + column) * stride + k];
  for (std::size_t row = 0; row < rows; row += 4) {
    auto* place = reinterpret_cast<Doubles*>(sums + row * 8);
    Doubles tile[4] = {place[0], place[1], place[2], place[3]};
    for (std::size_t k = 0; k < depth; ++k)
#pragma unroll
      for (unsigned n = 0; n < 4; ++n)
        tile[n] += reinterpret_cast<const Doubles*>(b)[k] * a[(row + n) * stride + k];
    for (unsigned n = 0; n < 4; ++n) place[n] = tile[n];
  }
}

void transpose(const float* from, unsigned rows, unsigned columns, float* to) {
  for (std::size_t row = 0; row < rows; ++row)
    for (std::size_t column = 0; column < columns; ++column)
      to[column * rows + row] = from[row * columns + column];
}

// Gives the operand with the depth innermost, as A is wanted, or outermost.
void read_operand(const SharedOperand& operand, const std::byte* shared, Element element,
                  bool depth_is_innermost, std::vector<float>& floats) {
  thread_local std::vector<std::byte> bytes;
  thread_local std::vector<float> turned;
  bytes.resize(operand.pieces.size() * piece_bytes);
  for (std::size_t n = 0; n < operand.pieces.size(); ++n)
    std::memcpy(&bytes[n * piece_bytes], shared + operand.pieces[n], piece_bytes);
  const unsigned depth = most_depth / abi::bits_of(element),
                 rows = static_cast<unsigned>(bytes.size() / depth_bytes);
  floats.resize(std::size_t{rows} * depth);
  to_floats(element, bytes.data(), floats.size(), floats.data());
  if (operand.is_transposed != depth_is_innermost) return;
  turned.resize(floats.size());
  transpose(floats.data(), operand.is_transposed ? depth : rows, operand.is_transposed ? rows : depth,
            turned.data());
  floats.swap(turned);
}

}  // namespace

void multiply(ProductForm form, const WarpFragments& lanes, WarpSums& sums) {
  constexpr std::size_t most_lines = 16 + 8;
  std::array<RowBytes, most_lines> lines;  // The rows of A, then the columns of B.
  std::array<double, 16 * 8> exact;
  const auto each_sum = [&](unsigned count, auto visit) __attribute__((always_inline)) {
    for (unsigned lane = 0; lane < abi::warp_size; ++lane)
      for (unsigned n = 0; n < count; ++n) visit(lane, n, exact[2 * lane + n / 2 * 64 + n % 2]);
  };
  const auto read = [&](unsigned tiles, Element element) __attribute__((always_inline)) {
    // Registers beyond the form's depth are placed too, and not used.
    for (unsigned lane = 0; lane < abi::warp_size; ++lane) {
      place_registers(lanes[lane].a.data(), lane, tiles, 2 * tiles, lines.data());
      place_registers(lanes[lane].b.data(), lane, 1, 2, &lines[std::size_t{8} * tiles]);
    }
    each_sum(2 * tiles,
             [&](unsigned lane, unsigned n, double& sum) { sum = sum_at(lanes[lane].c.data(), element, n); });
  };
  // With constants, the commonest form is several times as fast.
  const bool is_common = form.rows == 16 && form.c == Element::f32 && form.d == Element::f32;
  is_common ? read(2, Element::f32) : read(form.rows / 8, form.c);

  // A fiber's stack is small.
  struct Room {
    std::array<float, most_lines * most_depth> floats;
    std::array<double, most_lines * most_depth> doubles;
  };
  thread_local Room* const room = new Room;  // Never freed: kernels still run while the process exits.
  const std::size_t stride = most_depth / abi::bits_of(form.a);
  to_floats(form.a, reinterpret_cast<const std::byte*>(lines.data()), form.rows * stride,
            room->floats.data());
  to_floats(form.b, reinterpret_cast<const std::byte*>(&lines[form.rows]), 8 * stride,
            &room->floats[form.rows * stride]);
  add_exact_product(room->floats.data(), form.rows, depth_of(form), stride, room->doubles.data(),
                    exact.data());

  if (is_common)
    each_sum(4, [&](unsigned lane, unsigned n, double sum) {
      sums[lane][n] = std::bit_cast<std::uint32_t>(static_cast<float>(sum));
    });
  else
    each_sum(form.rows / 4,
             [&](unsigned lane, unsigned n, double sum) { set_sum(sums[lane].data(), form, n, sum); });
}

SharedOperand::SharedOperand(std::uint64_t descriptor, unsigned rows, bool is_transposed)
    : is_transposed(is_transposed) {
  const auto field = [&](unsigned shift) {
    return static_cast<std::uint32_t>(descriptor >> shift & 0x3fff) * piece_bytes;
  };
  const std::uint32_t start = field(0), leading = field(16), stride = field(32);
  const unsigned swizzle = -(descriptor >> 62) & 3, first_row = descriptor >> 49 & 7;
  const std::uint32_t width = piece_bytes << swizzle;
  pieces.reserve(std::size_t{2} * rows);
  const auto add = [&](std::uint32_t offset) {
    pieces.push_back(swizzled(start + offset, swizzle, first_row));
  };
  for (std::uint32_t row = 0; !is_transposed && row < rows; ++row)
    for (std::uint32_t half = 0; half < 2; ++half)
      add(row / 8 * stride + row % 8 * width + half * (swizzle == 0 ? leading : piece_bytes));
  for (std::uint32_t k = 0; is_transposed && k < 16; ++k)
    for (std::uint32_t byte = 0; byte < 2 * rows; byte += piece_bytes)
      add(byte / width * (swizzle == 0 ? stride : leading) + byte % width + k % 8 * width +
          k / 8 * (swizzle == 0 ? leading : stride));
}

void multiply(ProductForm form, std::span<std::uint32_t* const> threads, const std::byte* shared,
              const SharedOperand* a, const SharedOperand& b, bool accumulates) {
  thread_local std::vector<float> left, right, sums;
  const unsigned columns = form.column_groups * 8, depth = depth_of(form);
  if (a != nullptr) {
    read_operand(*a, shared, form.a, true, left);
  } else {
    std::array<RowBytes, warpgroup_rows> rows;
    for (unsigned n = 0; n < threads.size(); ++n)
      place_registers(threads[n], n % abi::warp_size, 2, abi::registers_of_a, &rows[n / abi::warp_size * 16]);
    left.resize(std::size_t{warpgroup_rows} * depth);
    to_floats(form.a, reinterpret_cast<const std::byte*>(rows.data()), left.size(), left.data());
  }
  if ((form.flags & ProductForm::negates) != 0) std::ranges::transform(left, left.begin(), std::negate());
  read_operand(b, shared, form.b, false, right);
  sums.assign(std::size_t{warpgroup_rows} * columns, 0);
  add_product(left.data(), right.data(), warpgroup_rows, columns, depth, sums.data());

  for (unsigned thread = 0; thread < threads.size(); ++thread) {
    std::uint32_t* own = threads[thread] + abi::registers_of_a;
    const unsigned lane = thread % abi::warp_size;
    const float* part = &sums[std::size_t{thread / abi::warp_size} * 16 * columns];
    if (!accumulates) std::fill_n(own, columns / 2 * abi::bits_of(form.d) / 32, 0);
    const auto product = [&](unsigned n) { return part[row_of(lane, n) * columns + column_of(lane, n)]; };
    for (unsigned first = 0; form.d == Element::f32 && first < columns / 2; first += 4)
#pragma unroll
      for (unsigned n = first; n < first + 4; ++n)
        own[n] = std::bit_cast<std::uint32_t>(std::bit_cast<float>(own[n]) + product(n));
    for (unsigned n = 0; form.d != Element::f32 && n < columns / 2; ++n)
      set_sum(own, form, n, sum_at(own, form.d, n) + product(n));
  }
}

}  // namespace warpsan::exec
