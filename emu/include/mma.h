// Warp matrix multiply-accumulate: nvcuda::wmma.
//
// CUDA leaves open which lane holds which element. Here they are spread as on a GPU from sm_80 on, and
// PTX's mma multiplies. Only for doubles and elements smaller than a byte does a lane hold the whole rows
// of A and columns of B that its sums need, and so more elements than on a GPU.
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

template <class Element>
struct Traits {
  using Stored = Element;
};
template <>
struct Traits<precision::tf32> : Traits<float> {};

// A loop that is unrolled before the checks go in. Fragments then stay in registers, and are known to be set.
template <int Count, class Step>
WARPSAN_DEVICE void repeat(const Step& step) {
  if constexpr (Count > 0) {
    repeat<Count - 1>(step);
    step(Count - 1);
  }
}

// Of each eight rows and columns of the result, a lane has one row and two columns. These number them.
WARPSAN_DEVICE int lane() { return static_cast<int>(__warpsan_special(warpsan::Special::lane)); }
WARPSAN_DEVICE int own_row(int index) { return index * 8 + lane() / 4; }
WARPSAN_DEVICE int own_column(int index) { return index / 2 * 8 + lane() % 4 * 2 + index % 2; }

// An operand of mma, by *lines*: the rows of A, or the columns of B. One mma takes `Tiles` times eight of
// them. `together` elements are neighbours along the depth, and share a register. Four lanes' registers make
// a chunk.
template <int Lines, int Depth, int Tiles, class Stored>
struct Operand {
  static constexpr int together = 4 / sizeof(Stored), chunks = Depth / together / 4,
                       count = Lines * Depth / 32;
  static WARPSAN_DEVICE int line(int element) {
    return own_row(element / together / (Tiles * chunks) * Tiles + element / together % Tiles);
  }
  static WARPSAN_DEVICE int depth(int element) {
    return (element / together / Tiles % chunks * 4 + lane() % 4) * together + element % together;
  }
};

// Where a fragment's element is in its matrix. A product of 8 rows and 32 columns is made as its transpose.
template <class Use, int Rows, int Columns, int Depth, class Stored>
struct Places;
template <int Rows, int Columns, int Depth, class Stored>
struct Places<matrix_a, Rows, Columns, Depth, Stored> : Operand<Rows, Depth, Rows == 8 ? 1 : 2, Stored> {
  static WARPSAN_DEVICE int row(int element) { return Places::line(element); }
  static WARPSAN_DEVICE int column(int element) { return Places::depth(element); }
};
template <int Rows, int Columns, int Depth, class Stored>
struct Places<matrix_b, Rows, Columns, Depth, Stored> : Operand<Columns, Depth, Rows == 8 ? 2 : 1, Stored> {
  static WARPSAN_DEVICE int row(int element) { return Places::depth(element); }
  static WARPSAN_DEVICE int column(int element) { return Places::line(element); }
};
template <>
struct Places<matrix_a, 8, 8, 4, double> {
  static constexpr int together = 1, count = 4;
  static WARPSAN_DEVICE int row(int) { return own_row(0); }
  static WARPSAN_DEVICE int column(int element) { return element; }
};
template <>
struct Places<matrix_b, 8, 8, 4, double> {
  static constexpr int together = 1, count = 8;
  static WARPSAN_DEVICE int row(int element) { return element % 4; }
  static WARPSAN_DEVICE int column(int element) { return own_column(element / 4); }
};
template <int Rows, int Columns, int Depth, class Stored>
struct Places<accumulator, Rows, Columns, Depth, Stored> {
  static constexpr int count = Rows * Columns / 32;
  static WARPSAN_DEVICE int row(int element) { return own_row(element / 2 % (Rows / 8)); }
  static WARPSAN_DEVICE int column(int element) { return own_column(element / (Rows / 4) * 2 + element % 2); }
};
template <int Depth, class Stored>
struct Places<accumulator, 8, 32, Depth, Stored> {
  static constexpr int count = 8;
  static WARPSAN_DEVICE int row(int element) { return own_column(element % 2); }
  static WARPSAN_DEVICE int column(int element) { return own_row(element / 2); }
};

template <class Where>
WARPSAN_DEVICE size_t offset(int element, size_t stride, layout_t layout) {
  const size_t row = Where::row(element), column = Where::column(element);
  return layout == mem_row_major ? row * stride + column : column * stride + row;
}

WARPSAN_DEVICE void wait_for_warp() { __ballot_sync(~0U, 0); }

// sums += a * b, for 16 rows and 8 columns. The first parameter only selects the operands' type.
#define WARPSAN_MMA(form, sum)                                                                   \
  asm volatile("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
               : sum(sums[0]), sum(sums[1]), sum(sums[2]), sum(sums[3])                          \
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
#define WARPSAN_OF_FLOATS(Element, depth, type)                                                        \
  WARPSAN_DEVICE void add_product(Element*, float* sums, const unsigned* a, const unsigned* b, bool) { \
    WARPSAN_MMA("m16n8k" #depth ".row.col.f32." #type "." #type ".f32", "+f");                         \
  }
#define WARPSAN_OF_BYTES(Element, type)                                                      \
  WARPSAN_DEVICE void add_product(Element*, int* sums, const unsigned* a, const unsigned* b, \
                                  bool saturate) {                                           \
    if (saturate)                                                                            \
      WARPSAN_MMA("m16n8k32.row.col.satfinite.s32." #type "." #type ".s32", "+r");           \
    else                                                                                     \
      WARPSAN_MMA("m16n8k32.row.col.s32." #type "." #type ".s32", "+r");                     \
  }
WARPSAN_OF_FLOATS(__half, 16, f16)
WARPSAN_OF_FLOATS(__nv_bfloat16, 16, bf16)
WARPSAN_OF_FLOATS(precision::tf32, 8, tf32)
WARPSAN_OF_BYTES(signed char, s8)
WARPSAN_OF_BYTES(unsigned char, u8)
#undef WARPSAN_OF_BYTES
#undef WARPSAN_OF_FLOATS
#undef WARPSAN_MMA

// These two touch a fragment element by element, which lets the lanes' fragments lie in vectors.
template <class Fragment>
WARPSAN_DEVICE unsigned register_of(const Fragment& part, int index) {
  constexpr int together = Fragment::Where::together, size = sizeof part.x[0];
  unsigned whole = 0;
  repeat<together>([&](int n) {
    unsigned bits = 0;
    __builtin_memcpy(&bits, &part.x[index * together + n], size);
    whole |= bits << n * 8 * size;
  });
  return whole;
}
template <int Count, class Stored>
WARPSAN_DEVICE void load_run(Stored* elements, const Stored* from) {
  typename std::conditional<sizeof(Stored) == 8, unsigned long long, unsigned>::type whole = 0;
  __builtin_memcpy(&whole, from, Count * sizeof(Stored));
  repeat<Count>([&](int n) {
    const auto bits = whole >> n * 8 * sizeof(Stored);
    __builtin_memcpy(&elements[n], &bits, sizeof(Stored));
  });
}

template <class Number>
WARPSAN_DEVICE Number widen(Number value) {
  return value;
}
WARPSAN_DEVICE float widen(__half value) { return __half2float(value); }
template <class Number>
WARPSAN_DEVICE void narrow(Number sum, Number& into) {
  into = sum;
}
WARPSAN_DEVICE void narrow(float sum, __half& into) { into = __float2half(sum); }

// Two mma make the product: one for each 16 lines of `a`, or each 8 of `b`.
template <class Element, class Result, class A, class B, class Addend>
WARPSAN_DEVICE void multiply(Result& result, const A& a, const B& b, const Addend& c, bool saturate) {
  constexpr int chunks = A::Where::chunks;
  constexpr bool has_32_lines = A::Where::count > 2 * chunks * A::Where::together;
  repeat<2>([&](int part) {
    unsigned left[4] = {}, right[2] = {};  // Bytes fill only half.
    decltype(widen(c.x[0])) sums[4];
    repeat<2 * chunks>([&](int n) { left[n] = register_of(a, (has_32_lines ? 2 * chunks * part : 0) + n); });
    repeat<chunks>([&](int n) { right[n] = register_of(b, (has_32_lines ? 0 : chunks * part) + n); });
    repeat<4>([&](int n) { sums[n] = widen(c.x[4 * part + n]); });
    add_product(static_cast<Element*>(nullptr), sums, left, right, saturate);
    repeat<4>([&](int n) { narrow(sums[n], result.x[4 * part + n]); });
  });
}

}  // namespace details

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
struct fragment {
  static_assert(Rows % 8 == 0 && Columns % 8 == 0, "wmma has no fragment of this shape");

  using element_type = Element;
  using storage_element_type = typename details::Traits<Element>::Stored;
  using Where = details::Places<Use, Rows, Columns, Depth, storage_element_type>;
  // An operand of halves has sixteen elements, among which the first ones repeat.
  static constexpr bool repeats =
      std::is_same<Element, __half>::value && !std::is_same<Use, accumulator>::value;
  enum { num_elements = repeats ? 16 : Where::count, num_storage_elements = num_elements };

  storage_element_type x[num_elements];
};

template <class Fragment, class Value>
WARPSAN_DEVICE void fill_fragment(Fragment& part, const Value& value) {
  details::repeat<Fragment::num_elements>([&](int element) { part.x[element] = value; });
}

template <class Fragment>
WARPSAN_DEVICE void load_matrix_sync(Fragment& part, const typename Fragment::storage_element_type* matrix,
                                     unsigned stride, layout_t layout) {
  details::wait_for_warp();
  details::repeat<Fragment::Where::count>([&](int element) {
    part.x[element] = matrix[details::offset<typename Fragment::Where>(element, stride, layout)];
  });
}

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout>
WARPSAN_DEVICE void load_matrix_sync(fragment<Use, Rows, Columns, Depth, Element, Layout>& part,
                                     const typename details::Traits<Element>::Stored* matrix,
                                     unsigned stride) {
  static_assert(!std::is_void<Layout>::value, "loading an accumulator needs a layout");
  using Where = typename fragment<Use, Rows, Columns, Depth, Element, Layout>::Where;
  constexpr bool by_rows = std::is_same<Layout, row_major>::value;
  constexpr int run = by_rows == std::is_same<Use, matrix_a>::value ? Where::together : 1;
  details::wait_for_warp();
  details::repeat<Where::count / run>([&](int n) {
    const size_t offset = details::offset<Where>(n * run, stride, by_rows ? mem_row_major : mem_col_major);
    details::load_run<run>(&part.x[n * run], matrix + offset);
  });
  details::repeat<sizeof part.x / sizeof *matrix - Where::count>(
      [&](int n) { part.x[Where::count + n] = part.x[n]; });
}

template <int Rows, int Columns, int Depth, class Element>
WARPSAN_DEVICE void store_matrix_sync(Element* matrix,
                                      const fragment<accumulator, Rows, Columns, Depth, Element>& part,
                                      unsigned stride, layout_t layout) {
  details::wait_for_warp();
  using Where = details::Places<accumulator, Rows, Columns, Depth, Element>;
  details::repeat<Where::count>(
      [&](int element) { matrix[details::offset<Where>(element, stride, layout)] = part.x[element]; });
}

// result = a * b + c. `saturate` clamps integer results, which otherwise wrap.
template <int Rows, int Columns, int Depth, class Result, class Operand, class LayoutOfA, class LayoutOfB,
          class Addend>
WARPSAN_DEVICE void mma_sync(fragment<accumulator, Rows, Columns, Depth, Result>& result,
                             const fragment<matrix_a, Rows, Columns, Depth, Operand, LayoutOfA>& a,
                             const fragment<matrix_b, Rows, Columns, Depth, Operand, LayoutOfB>& b,
                             const fragment<accumulator, Rows, Columns, Depth, Addend>& c,
                             bool saturate = false) {
  if constexpr (Rows == 8)
    details::multiply<Operand>(result, b, a, c, saturate);
  else
    details::multiply<Operand>(result, a, b, c, saturate);
}

template <class LayoutOfA, class LayoutOfB>
WARPSAN_DEVICE void mma_sync(fragment<accumulator, 8, 8, 4, double>& result,
                             const fragment<matrix_a, 8, 8, 4, double, LayoutOfA>& a,
                             const fragment<matrix_b, 8, 8, 4, double, LayoutOfB>& b,
                             const fragment<accumulator, 8, 8, 4, double>& c, bool = false) {
  details::wait_for_warp();
  details::repeat<2>([&](int element) {
    double sum = c.x[element];
    details::repeat<4>([&](int at) { sum += a.x[at] * b.x[4 * element + at]; });
    result.x[element] = sum;
  });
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
