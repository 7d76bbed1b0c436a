// Level 1: the routines on vectors. Those of one precision are special cases of the `Ex` forms.
#include <cmath>

#include "api/blas/blas.h"

namespace warpsan::api::blas {
namespace {

struct Vector {
  const void* first;
  Type type;
  int increment;

  Matrix touched(Operands& use, int n, std::uint32_t flags, const char* name) const {
    return touch(use, first, type, vector(n, increment), flags, name);
  }
  // Routines of one vector do nothing unless its increment is positive.
  [[nodiscard]] int length_alone(int n) const { return increment > 0 ? std::max(n, 0) : 0; }
};

// A checked vector as BLAS takes it.
struct WideVector : Widened {
  WideVector(Operands& use, const Vector& x, int n, std::uint32_t flags, const char* name)
      : Widened(working_type(x.type), x.touched(use, n, flags, name), (flags & reads) != 0),
        first((*this)->first),
        increment(x.increment < 0 ? -(*this)->stride() : (*this)->stride()) {}

  void* first;
  int increment;
};

// `exact` must hold, and the vector's elements must be floats that are computed in `execution`.
void require_types(bool exact, Type elements, Type execution) {
  require(exact && (elements == execution || is_16_bit(elements)) && working_type(elements) == execution,
          cudaErrorNotSupported, "cuBLAS has no routine for these types of the operands and the computation");
}

// The position, from 1, of the first element whose magnitude no other beats.
void extreme_ex(const Handle& h, bool largest, int n, const void* first, Type type, int incx,
                Indices result) {
  require_types(true, type, working_type(type));
  h.queue(result.first, result.size, [=, x = Vector{first, type, incx}](Operands& use) {
    const Matrix values = x.touched(use, x.length_alone(n), reads, "x");
    int position = 0;
    double best = 0;
    for (int i = 0; i < values.shape.columns; ++i) {
      const Number value = values.at(0, i);
      const double size = std::abs(value.real()) + std::abs(value.imag());
      if (i > 0 && !(largest ? size > best : size < best)) continue;
      position = i + 1;
      best = size;
    }
    result.set(0, position);
  });
}

void norm_ex(const Handle& h, const char* name, int n, const void* first, Type type, int incx, void* result,
             Type result_type, Type execution) {
  const Type real = real_part_of(working_type(type));
  require_types(result_type == real_part_of(type) && real_part_of(execution) == real, type,
                working_type(type));
  // As in scnrm2 and dznrm2.
  const std::string routine = std::string(type == type_C ? "c" : type == type_Z ? "z" : "") + name;
  h.queue(result, size_of(result_type), [=, given = Vector{first, type, incx}](Operands& use) {
    const int length = given.length_alone(n);
    const WideVector x(use, given, length, reads, "x");
    store(result_type, result, 0,
          real == type_S ? fortran<float>(real, routine, length, x.first, x.increment)
                         : fortran<double>(real, routine, length, x.first, x.increment));
  });
}

void dot_ex(const Handle& h, const char* name, int n, const void* xs, Type type, int incx, const void* ys,
            Type y_type, int incy, void* result, Type result_type, Type execution) {
  require_types(y_type == type && result_type == type, type, execution);
  h.queue(result, size_of(type), [=](Operands& use) {
    const WideVector x(use, {xs, type, incx}, n, reads, "x"), y(use, {ys, type, incy}, n, reads, "y");
    const auto as = [&]<class Result>(Result) {
      return Number(fortran<Result>(execution, is_complex(type) ? name : "dot", n, x.first, x.increment,
                                    y.first, y.increment));
    };
    store(type, result, 0,
          execution == type_S   ? as(float())
          : execution == type_D ? as(double())
          : execution == type_C ? as(std::complex<float>())
                                : as(Number()));
  });
}

void scal_ex(const Handle& h, int n, const void* alpha, Type alpha_type, void* xs, Type type, int incx,
             Type execution) {
  require_types(real_part_of(alpha_type) == real_part_of(execution), type, execution);
  const char* routine = alpha_type == execution ? "scal" : type == type_C ? "sscal" : "dscal";
  require(!is_complex(alpha_type) || is_complex(type), cudaErrorNotSupported,
          "alpha is complex, and x is not");
  h.queue([=, given = Vector{xs, type, incx}, alpha = h.scalar(alpha, alpha_type)](Operands& use) {
    const Element factor(alpha_type, value_of(use, alpha_type, alpha));
    const WideVector x(use, given, given.length_alone(n), updates, "x");
    fortran(execution, routine, given.length_alone(n), factor, x.first, x.increment);
    x.store_back();
  });
}

void axpy_ex(const Handle& h, int n, const void* alpha, Type alpha_type, const void* xs, Type type, int incx,
             void* ys, Type y_type, int incy, Type execution) {
  require_types(y_type == type && alpha_type == execution, type, execution);
  h.queue([=, alpha = h.scalar(alpha, alpha_type)](Operands& use) {
    const Element factor(execution, value_of(use, execution, alpha));
    if (factor.is_zero) return;
    const WideVector x(use, {xs, type, incx}, n, reads, "x"), y(use, {ys, type, incy}, n, updates, "y");
    fortran(execution, "axpy", n, factor, x.first, x.increment, y.first, y.increment);
    y.store_back();
  });
}

void move_ex(const Handle& h, bool swaps, int n, const void* xs, Type type, int incx, void* ys, Type y_type,
             int incy) {
  require_types(y_type == type, type, working_type(type));
  h.queue([=](Operands& use) {
    const WideVector x(use, {xs, type, incx}, n, swaps ? updates : reads, "x");
    const WideVector y(use, {ys, type, incy}, n, swaps ? updates : writes, "y");
    fortran(working_type(type), swaps ? "swap" : "copy", n, x.first, x.increment, y.first, y.increment);
    if (swaps) x.store_back();
    y.store_back();
  });
}

void rot(const Handle& h, Type type, Type sine_type, int n, void* xs, int incx, void* ys, int incy,
         const void* c, const void* s) {
  const Type real = real_part_of(type);
  if (is_complex(sine_type)) require_lapack();
  const char* routine = sine_type == type ? "rot" : type == type_C ? "srot" : "drot";
  h.queue([=, c = h.scalar(c, real), s = h.scalar(s, sine_type)](Operands& use) {
    const WideVector x(use, {xs, type, incx}, n, updates, "x"), y(use, {ys, type, incy}, n, updates, "y");
    fortran(type, routine, n, x.first, incx, y.first, incy, Element(real, value_of(use, real, c)),
            Element(sine_type, value_of(use, sine_type, s)));
  });
}

void extreme(const Handle& h, Type type, bool largest, int n, const void* x, int incx, Indices result) {
  extreme_ex(h, largest, n, x, type, incx, result);
}

void magnitude(const Handle& h, Type type, const char* name, int n, const void* x, int incx, void* result) {
  norm_ex(h, name, n, x, type, incx, result, real_part_of(type), type);
}

void dot(const Handle& h, Type type, const char* name, int n, const void* x, int incx, const void* y,
         int incy, void* result) {
  dot_ex(h, name, n, x, type, incx, y, type, incy, result, type, type);
}

void scal(const Handle& h, Type type, Type alpha_type, int n, const void* alpha, void* x, int incx) {
  scal_ex(h, n, alpha, alpha_type, x, type, incx, type);
}

void axpy(const Handle& h, Type type, int n, const void* alpha, const void* x, int incx, void* y, int incy) {
  axpy_ex(h, n, alpha, type, x, type, incx, y, type, incy, type);
}

void copy_or_swap(const Handle& h, Type type, bool swaps, int n, const void* x, int incx, void* y, int incy) {
  move_ex(h, swaps, n, x, type, incx, y, type, incy);
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

// clang-format off
// `Norm` starts the names of the routines whose result is real.
#define WARPSAN_VECTORS(P, p, Norm) \
  WARPSAN_ROUTINE_V2(cublasI##p##amax, 5, extreme, type_##P, true) \
  WARPSAN_ROUTINE_V2(cublasI##p##amin, 5, extreme, type_##P, false) \
  WARPSAN_ROUTINE_V2(cublas##Norm##asum, 5, magnitude, type_##P, "asum") \
  WARPSAN_ROUTINE_V2(cublas##Norm##nrm2, 5, magnitude, type_##P, "nrm2") \
  WARPSAN_ROUTINE_V2(cublas##P##scal, 5, scal, type_##P, type_##P) \
  WARPSAN_ROUTINE_V2(cublas##P##axpy, 7, axpy, type_##P) \
  WARPSAN_ROUTINE_V2(cublas##P##copy, 6, copy_or_swap, type_##P, false) \
  WARPSAN_ROUTINE_V2(cublas##P##swap, 6, copy_or_swap, type_##P, true) \
  WARPSAN_ROUTINE_V2(cublas##P##rot, 8, rot, type_##P, type_##P)
#define WARPSAN_COMPLEX_VECTORS(P, Real, real) \
  WARPSAN_ROUTINE_V2(cublas##P##dotu, 7, dot, type_##P, "dotu") \
  WARPSAN_ROUTINE_V2(cublas##P##dotc, 7, dot, type_##P, "dotc") \
  WARPSAN_ROUTINE_V2(cublas##P##real##scal, 5, scal, type_##P, type_##Real) \
  WARPSAN_ROUTINE_V2(cublas##P##real##rot, 8, rot, type_##P, type_##Real)

WARPSAN_VECTORS(S, s, S)
WARPSAN_VECTORS(D, d, D)
WARPSAN_VECTORS(C, c, Sc)
WARPSAN_VECTORS(Z, z, Dz)
WARPSAN_COMPLEX_VECTORS(C, S, s)
WARPSAN_COMPLEX_VECTORS(Z, D, d)
WARPSAN_ROUTINE_V2(cublasSdot, 7, dot, type_S, "dot")
WARPSAN_ROUTINE_V2(cublasDdot, 7, dot, type_D, "dot")
WARPSAN_ROUTINE(cublasIamaxEx, 6, extreme_ex, true)
WARPSAN_ROUTINE(cublasIaminEx, 6, extreme_ex, false)
WARPSAN_ROUTINE(cublasAsumEx, 8, norm_ex, "asum")
WARPSAN_ROUTINE(cublasNrm2Ex, 8, norm_ex, "nrm2")
WARPSAN_ROUTINE(cublasDotEx, 11, dot_ex, "dotu")
WARPSAN_ROUTINE(cublasDotcEx, 11, dot_ex, "dotc")
WARPSAN_ROUTINE(cublasScalEx, 8, scal_ex)
WARPSAN_ROUTINE(cublasAxpyEx, 11, axpy_ex)
WARPSAN_ROUTINE(cublasCopyEx, 8, move_ex, false)
WARPSAN_ROUTINE(cublasSwapEx, 8, move_ex, true)
// clang-format on
