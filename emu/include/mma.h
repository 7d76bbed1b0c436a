// Warp matrix multiply-accumulate: nvcuda::wmma.
//
// CUDA leaves open which lane holds which element. Here an accumulator is spread as on an sm_80 GPU, and a
// lane holds the whole rows of A and columns of B that its part of the accumulator needs. So operand
// fragments have more elements than on a GPU, and a multiplication moves nothing between lanes.
//
// Every call waits for the whole warp. Like a shuffle, none orders memory.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#if defined(__CUDA__)

#include <type_traits>

#include "cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

enum layout_t { mem_row_major, mem_col_major };

// Rounds to ten bits of fraction, ties away from zero.
WARPSAN_DEVICE float __float_to_tf32(float value) {
  return __builtin_isfinite(value) ? __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffU) : value;
}

namespace details {

// How an element is stored, and the type in which its products are summed.
template <class Element>
struct Traits {
  using Stored = Element;
  using Sum = typename std::conditional<std::is_integral<Element>::value, long long, Element>::type;
  static WARPSAN_DEVICE Sum widen(Stored value) { return value; }
  static WARPSAN_DEVICE Stored narrow(Sum sum) { return static_cast<Stored>(sum); }
};
template <>
struct Traits<precision::tf32> : Traits<float> {
  static WARPSAN_DEVICE float widen(float value) {
    return __uint_as_float(__float_as_uint(value) & ~0x1fffU);
  }
};
template <>
struct Traits<__half> : Traits<float> {
  using Stored = __half;
  static WARPSAN_DEVICE float widen(__half value) { return __half2float(value); }
  static WARPSAN_DEVICE __half narrow(float sum) { return __float2half(sum); }
};
template <>
struct Traits<__nv_bfloat16> {
  using Stored = __nv_bfloat16;
  static WARPSAN_DEVICE float widen(__nv_bfloat16 value) { return __bfloat162float(value); }
};

// Of each eight rows and columns of the result, a lane has one row and two columns. These number them.
WARPSAN_DEVICE int lane() { return static_cast<int>(__warpsan_special(warpsan::Special::lane)); }
WARPSAN_DEVICE int own_row(int index) { return index * 8 + lane() / 4; }
WARPSAN_DEVICE int own_column(int index) { return index / 2 * 8 + lane() % 4 * 2 + index % 2; }

// Where a fragment's element is in its matrix.
template <class Use, int Rows, int Columns, int Depth>
struct Places;
template <int Rows, int Columns, int Depth>
struct Places<matrix_a, Rows, Columns, Depth> {
  static constexpr int count = Rows / 8 * Depth;
  static WARPSAN_DEVICE int row(int element) { return own_row(element / Depth); }
  static WARPSAN_DEVICE int column(int element) { return element % Depth; }
};
template <int Rows, int Columns, int Depth>
struct Places<matrix_b, Rows, Columns, Depth> {
  static constexpr int count = Columns / 4 * Depth;
  static WARPSAN_DEVICE int row(int element) { return element % Depth; }
  static WARPSAN_DEVICE int column(int element) { return own_column(element / Depth); }
};
template <int Rows, int Columns, int Depth>
struct Places<accumulator, Rows, Columns, Depth> {
  static constexpr int count = Rows * Columns / 32;
  static WARPSAN_DEVICE int row_index(int element) { return element / 2 % (Rows / 8); }
  static WARPSAN_DEVICE int column_index(int element) { return element / (Rows / 4) * 2 + element % 2; }
  static WARPSAN_DEVICE int row(int element) { return own_row(row_index(element)); }
  static WARPSAN_DEVICE int column(int element) { return own_column(column_index(element)); }
};

template <class Where>
WARPSAN_DEVICE size_t offset(int element, size_t stride, layout_t layout) {
  const size_t row = Where::row(element), column = Where::column(element);
  return layout == mem_row_major ? row * stride + column : column * stride + row;
}

WARPSAN_DEVICE void wait_for_warp() { __ballot_sync(~0U, 0); }

}  // namespace details

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment {
  static_assert(Rows % 8 == 0 && Columns % 8 == 0, "wmma has no fragment of this shape");

  using Where = details::Places<Use, Rows, Columns, Depth>;
  using element_type = Element;
  using storage_element_type = typename details::Traits<Element>::Stored;
  enum { num_elements = Where::count, num_storage_elements = Where::count };

  storage_element_type x[num_elements];
};

template <class Fragment, class Value>
WARPSAN_DEVICE void fill_fragment(Fragment& part, const Value& value) {
  for (auto& element : part.x) element = value;
}

template <class Fragment>
WARPSAN_DEVICE void load_matrix_sync(Fragment& part, const typename Fragment::storage_element_type* matrix,
                                     unsigned stride, layout_t layout) {
  details::wait_for_warp();
  for (int element = 0; element < part.num_elements; ++element) {
    part.x[element] = matrix[details::offset<typename Fragment::Where>(element, stride, layout)];
  }
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
WARPSAN_DEVICE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout>& part,
                                     const typename details::Traits<Element>::Stored* matrix,
                                     unsigned stride) {
  static_assert(!std::is_void<Layout>::value, "loading an accumulator needs a layout");
  load_matrix_sync(part, matrix, stride,
                   std::is_same<Layout, row_major>::value ? mem_row_major : mem_col_major);
}

template <int Rows, int Columns, int Depth, class Element>
WARPSAN_DEVICE void store_matrix_sync(Element* matrix,
                                      const fragment<accumulator, Rows, Columns, Depth, Element>& part,
                                      unsigned stride, layout_t layout) {
  details::wait_for_warp();
  for (int element = 0; element < part.num_elements; ++element) {
    matrix[details::offset<details::Places<accumulator, Rows, Columns, Depth>>(element, stride, layout)] =
        part.x[element];
  }
}

// result = a * b + c. `saturate` clamps integer results, which otherwise wrap.
template <int Rows, int Columns, int Depth, class Result, class Operand, class LayoutOfA, class LayoutOfB,
          class Addend>
WARPSAN_DEVICE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result>& result,
                             const fragment<matrix_a, Rows, Columns, Depth, Operand, LayoutOfA>& a,
                             const fragment<matrix_b, Rows, Columns, Depth, Operand, LayoutOfB>& b,
                             const fragment<accumulator, Rows, Columns, Depth, Addend>& c,
                             bool saturate = false) {
  using Where = details::Places<accumulator, Rows, Columns, Depth>;
  using Sum = typename details::Traits<Result>::Sum;
  details::wait_for_warp();
  Sum rows[Rows / 8 * Depth], columns[Columns / 4 * Depth];
  for (int at = 0; at < a.num_elements; ++at) rows[at] = details::Traits<Operand>::widen(a.x[at]);
  for (int at = 0; at < b.num_elements; ++at) columns[at] = details::Traits<Operand>::widen(b.x[at]);
  for (int element = 0; element < result.num_elements; ++element) {
    const int row = Where::row_index(element) * Depth, column = Where::column_index(element) * Depth;
    Sum sum = details::Traits<Addend>::widen(c.x[element]);
    for (int at = 0; at < Depth; ++at) sum += rows[row + at] * columns[column + at];
    if (saturate && std::is_integral<Sum>::value)
      sum = warpsan::greater(warpsan::lesser(sum, Sum(INT_MAX)), Sum(INT_MIN));
    result.x[element] = details::Traits<Result>::narrow(sum);
  }
}

// Operands of 4 bits and of 1 bit are packed in words. A row of A, like a column of B, is always four words.

namespace details {

template <class Use, class Element, class Word, int Bits>
struct PackedFragment {
  static constexpr int lines = std::is_same<Use, matrix_a>::value ? 1 : 2;
  using element_type = Element;
  using storage_element_type = Word;
  enum { num_storage_elements = 4 * lines, num_elements = 128 / Bits * lines };

  Word x[num_storage_elements];

  WARPSAN_DEVICE void fill(unsigned value) {
    for (Word& word : x) word = Word((value & ((1U << Bits) - 1)) * (~0U / ((1U << Bits) - 1)));
  }
  WARPSAN_DEVICE void load(const void* matrix, size_t stride) {
    wait_for_warp();
    for (int at = 0; at < num_storage_elements; ++at) {
      const size_t line = lines == 1 ? own_row(0) : own_column(at / 4);
      x[at] = static_cast<const Word*>(matrix)[line * stride * Bits / 32 + at % 4];
    }
  }
  WARPSAN_DEVICE int nibble(int index) const {
    return Word(unsigned(x[index / 8]) << (28 - index % 8 * 4)) >> 28;
  }
};

}  // namespace details

#define WARPSAN_PACKED(Use, Layout, depth, Element, Word)                                               \
  template <>                                                                                           \
  struct fragment<Use, 8, 8, depth, experimental::precision::Element, Layout>                           \
      : details::PackedFragment<Use, experimental::precision::Element, Word, 128 / depth> {};           \
  template <class Value>                                                                                \
  WARPSAN_DEVICE void fill_fragment(                                                                    \
      fragment<Use, 8, 8, depth, experimental::precision::Element, Layout>& part, const Value& value) { \
    part.fill(unsigned(value));                                                                         \
  }                                                                                                     \
  WARPSAN_DEVICE void load_matrix_sync(                                                                 \
      fragment<Use, 8, 8, depth, experimental::precision::Element, Layout>& part, const void* matrix,   \
      unsigned stride) {                                                                                \
    part.load(matrix, stride);                                                                          \
  }
#define WARPSAN_OPERANDS(...) \
  WARPSAN_PACKED(matrix_a, row_major, __VA_ARGS__) WARPSAN_PACKED(matrix_b, col_major, __VA_ARGS__)
WARPSAN_OPERANDS(32, u4, unsigned)
WARPSAN_OPERANDS(32, s4, int)
WARPSAN_OPERANDS(128, b1, unsigned)
#undef WARPSAN_OPERANDS
#undef WARPSAN_PACKED

template <class Operand>
WARPSAN_DEVICE void mma_sync(fragment<accumulator, 8, 8, 32, int>& result,
                             const fragment<matrix_a, 8, 8, 32, Operand, row_major>& a,
                             const fragment<matrix_b, 8, 8, 32, Operand, col_major>& b,
                             const fragment<accumulator, 8, 8, 32, int>& c, bool saturate = false) {
  details::wait_for_warp();
  for (int element = 0; element < 2; ++element) {
    long long sum = c.x[element];
    for (int at = 0; at < 32; ++at) sum += a.nibble(at) * b.nibble(32 * element + at);
    result.x[element] =
        int(saturate ? warpsan::greater<long long>(warpsan::lesser<long long>(sum, INT_MAX), INT_MIN) : sum);
  }
}

// Counts the set bits of each row of `a` combined with each column of `b`.
WARPSAN_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int>& result,
                              const fragment<matrix_a, 8, 8, 128, experimental::precision::b1, row_major>& a,
                              const fragment<matrix_b, 8, 8, 128, experimental::precision::b1, col_major>& b,
                              const fragment<accumulator, 8, 8, 128, int>& c,
                              experimental::bmmaBitOp op = experimental::bmmaBitOpXOR,
                              experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  details::wait_for_warp();
  for (int element = 0; element < 2; ++element) {
    unsigned sum = c.x[element];
    for (int at = 0; at < 4; ++at) {
      const unsigned left = a.x[at], right = b.x[4 * element + at];
      sum += __popc(op == experimental::bmmaBitOpAND ? left & right : left ^ right);
    }
    result.x[element] = int(sum);
  }
}

}  // namespace wmma
}  // namespace nvcuda

#endif

#endif
