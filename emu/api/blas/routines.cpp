// cuBLAS's routines in single and double precision, but for GEMM.
#include <cmath>

#include "api/blas/blas.h"

namespace warpsan::api::blas {
namespace {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Diagonal = cublasDiagType_t;
using Side = cublasSideMode_t;

// Routines of one vector do nothing unless its increment is positive.
Shape forward_vector(int n, int increment) { return vector(increment > 0 ? n : 0, increment); }

Shape moving_vector(int n, int increment) {
  require(increment != 0, "an increment is zero");
  return vector(n, increment);
}

int order_on(Side side, int m, int n) {
  require_enumerator(side, CUBLAS_SIDE_RIGHT, "cublasSideMode_t");
  return side == CUBLAS_SIDE_LEFT ? m : n;
}

// The position, from 1, of the first element whose magnitude no other beats.
template <class T, class Beats>
void extreme(const Handle& h, Beats beats, int n, const T* x, int incx, int* result) {
  h.queue(result, [=](Operands& use) {
    const Shape xs = forward_vector(n, incx);
    use.read(x, xs, "x");
    int best = 0;
    for (int i = 1; i < xs.columns; ++i) {
      if (beats(std::abs(x[i * xs.stride]), std::abs(x[best * xs.stride]))) best = i;
    }
    return xs.columns == 0 ? 0 : best + 1;
  });
}

template <class T>
void norm(const Handle& h, const char* name, int n, const T* x, int incx, T* result) {
  h.queue(result, [=](Operands& use) {
    const Shape xs = forward_vector(n, incx);
    return system_blas<T, T>(name, xs.columns, use.read(x, xs, "x"), incx);
  });
}

template <class T>
void dot(const Handle& h, int n, const T* x, int incx, const T* y, int incy, T* result) {
  h.queue(result, [=](Operands& use) {
    return system_blas<T, T>("dot", n, use.read(x, vector(n, incx), "x"), incx,
                             use.read(y, vector(n, incy), "y"), incy);
  });
}

template <class T>
void scal(const Handle& h, int n, const T* alpha, T* x, int incx) {
  h.queue([=, alpha = h.scalar(alpha)](Operands& use) {
    system_blas<T>("scal", n, use.value<T>(alpha), use.update(x, forward_vector(n, incx), "x"), incx);
  });
}

template <class T>
void axpy(const Handle& h, int n, const T* alpha, const T* x, int incx, T* y, int incy) {
  h.queue([=, alpha = h.scalar(alpha)](Operands& use) {
    const T factor = use.value<T>(alpha);
    if (factor == 0) return;
    system_blas<T>("axpy", n, factor, use.read(x, vector(n, incx), "x"), incx,
                   use.update(y, vector(n, incy), "y"), incy);
  });
}

template <class T>
void copy(const Handle& h, int n, const T* x, int incx, T* y, int incy) {
  h.queue([=](Operands& use) {
    use.read(x, vector(n, incx), "x");
    system_blas<T>("copy", n, x, incx, use.write(y, vector(n, incy), "y"), incy);
  });
}

template <class T>
void swap(const Handle& h, int n, T* x, int incx, T* y, int incy) {
  h.queue([=](Operands& use) {
    system_blas<T>("swap", n, use.update(x, vector(n, incx), "x"), incx, use.update(y, vector(n, incy), "y"),
                   incy);
  });
}

template <class T>
void rot(const Handle& h, int n, T* x, int incx, T* y, int incy, const T* c, const T* s) {
  h.queue([=, c = h.scalar(c), s = h.scalar(s)](Operands& use) {
    system_blas<T>("rot", n, use.update(x, vector(n, incx), "x"), incx, use.update(y, vector(n, incy), "y"),
                   incy, use.value<T>(c), use.value<T>(s));
  });
}

template <class T>
void gemv(const Handle& h, Op op, int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx,
          const T* beta, T* y, int incy) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  const Shape as = matrix(m, n, lda, "lda");
  const Shape xs = moving_vector(op == CUBLAS_OP_N ? n : m, incx);
  const Shape ys = moving_vector(op == CUBLAS_OP_N ? m : n, incy);
  if (m == 0 || n == 0) return;
  h.queue([=, alpha = h.scalar(alpha), beta = h.scalar(beta)](Operands& use) {
    const T factor = use.value<T>(alpha), kept = use.value<T>(beta);
    system_blas<T>("gemv", column_major, cblas(op), m, n, factor, use.read_unless_zero(factor, a, as, "A"),
                   lda, use.read_unless_zero(factor, x, xs, "x"), incx, kept,
                   use.write(y, ys, "y", kept != 0), incy);
  });
}

template <class T>
void symv(const Handle& h, Fill fill, int n, const T* alpha, const T* a, int lda, const T* x, int incx,
          const T* beta, T* y, int incy) {
  const Shape as = triangle(n, lda, "lda", fill), xs = moving_vector(n, incx), ys = moving_vector(n, incy);
  h.queue([=, alpha = h.scalar(alpha), beta = h.scalar(beta)](Operands& use) {
    const T kept = use.value<T>(beta);
    system_blas<T>("symv", column_major, cblas(fill), n, use.value<T>(alpha), use.read(a, as, "A"), lda,
                   use.read(x, xs, "x"), incx, kept, use.write(y, ys, "y", kept != 0), incy);
  });
}

template <class T>
void ger(const Handle& h, int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a,
         int lda) {
  const Shape as = matrix(m, n, lda, "lda"), xs = moving_vector(m, incx), ys = moving_vector(n, incy);
  h.queue([=, alpha = h.scalar(alpha)](Operands& use) {
    const T factor = use.value<T>(alpha);
    if (factor == 0) return;
    system_blas<T>("ger", column_major, m, n, factor, use.read(x, xs, "x"), incx, use.read(y, ys, "y"), incy,
                   use.update(a, as, "A"), lda);
  });
}

template <class T>
void triangle_on_vector(const Handle& h, const char* name, Fill fill, Op op, Diagonal diagonal, int n,
                        const T* a, int lda, T* x, int incx) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  const Shape as = triangle(n, lda, "lda", fill, diagonal), xs = moving_vector(n, incx);
  h.queue([=](Operands& use) {
    system_blas<T>(name, column_major, cblas(fill), cblas(op), cblas(diagonal), n, use.read(a, as, "A"), lda,
                   use.update(x, xs, "x"), incx);
  });
}

template <class T>
void symm(const Handle& h, Side side, Fill fill, int m, int n, const T* alpha, const T* a, int lda,
          const T* b, int ldb, const T* beta, T* c, int ldc) {
  const Shape as = triangle(order_on(side, m, n), lda, "lda", fill), bs = matrix(m, n, ldb, "ldb"),
              cs = matrix(m, n, ldc, "ldc");
  h.queue([=, alpha = h.scalar(alpha), beta = h.scalar(beta)](Operands& use) {
    const T kept = use.value<T>(beta);
    system_blas<T>("symm", column_major, cblas(side), cblas(fill), m, n, use.value<T>(alpha),
                   use.read(a, as, "A"), lda, use.read(b, bs, "B"), ldb, kept,
                   use.write(c, cs, "C", kept != 0), ldc);
  });
}

template <class T>
void syrk(const Handle& h, Fill fill, Op op, int n, int k, const T* alpha, const T* a, int lda, const T* beta,
          T* c, int ldc) {
  const Shape as = matrix(n, k, lda, "lda", op), cs = triangle(n, ldc, "ldc", fill);
  h.queue([=, alpha = h.scalar(alpha), beta = h.scalar(beta)](Operands& use) {
    const T kept = use.value<T>(beta);
    system_blas<T>("syrk", column_major, cblas(fill), cblas(op), n, k, use.value<T>(alpha),
                   use.read(a, as, "A"), lda, kept, use.write(c, cs, "C", kept != 0), ldc);
  });
}

template <class T>
void trsm(const Handle& h, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n, const T* alpha,
          const T* a, int lda, T* b, int ldb) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  const Shape as = triangle(order_on(side, m, n), lda, "lda", fill, diagonal), bs = matrix(m, n, ldb, "ldb");
  h.queue([=, alpha = h.scalar(alpha)](Operands& use) {
    system_blas<T>("trsm", column_major, cblas(side), cblas(fill), cblas(op), cblas(diagonal), m, n,
                   use.value<T>(alpha), use.read(a, as, "A"), lda, use.update(b, bs, "B"), ldb);
  });
}

// BLAS has no such routine. A matrix whose factor is zero is not read.
template <class T>
void geam(const Handle& h, Op op_a, Op op_b, int m, int n, const T* alpha, const T* a, int lda, const T* beta,
          const T* b, int ldb, T* c, int ldc) {
  const Shape as = matrix(m, n, lda, "lda", op_a), bs = matrix(m, n, ldb, "ldb", op_b),
              cs = matrix(m, n, ldc, "ldc");
  require((c != a || (op_a == CUBLAS_OP_N && lda == ldc)) && (c != b || (op_b == CUBLAS_OP_N && ldb == ldc)),
          "C may be A or B only if that is not transposed and has the same stride");
  h.queue([=, alpha = h.scalar(alpha), beta = h.scalar(beta)](Operands& use) {
    const T of_a = use.value<T>(alpha), of_b = use.value<T>(beta);
    use.read_unless_zero(of_a, a, as, "A");
    use.read_unless_zero(of_b, b, bs, "B");
    use.write(c, cs, "C");
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i) {
        const auto term = [&](T factor, const T* x, const Shape& shape, Op op) {
          return factor == 0
                     ? 0
                     : factor * (op == CUBLAS_OP_N ? x[j * shape.stride + i] : x[i * shape.stride + j]);
        };
        c[j * cs.stride + i] = term(of_a, a, as, op_a) + term(of_b, b, bs, op_b);
      }
    }
  });
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api;

#define WARPSAN_NAMED(symbol, name, body, ...)                                          \
  cublasStatus_t symbol(cublasHandle_t handle, __VA_ARGS__) {                           \
    return blas::with_handle(handle, [&](const blas::Handle& h) { blas::body; }, name); \
  }
#define WARPSAN_ROUTINE(name, ...) WARPSAN_NAMED(name##_v2, #name, __VA_ARGS__)

// clang-format off
#define WARPSAN_ROUTINES(P, p, T) \
  WARPSAN_ROUTINE(cublasI##p##amax, extreme(h, std::greater(), n, x, incx, result), \
                  int n, const T* x, int incx, int* result) \
  WARPSAN_ROUTINE(cublasI##p##amin, extreme(h, std::less(), n, x, incx, result), \
                  int n, const T* x, int incx, int* result) \
  WARPSAN_ROUTINE(cublas##P##asum, norm(h, "asum", n, x, incx, result), \
                  int n, const T* x, int incx, T* result) \
  WARPSAN_ROUTINE(cublas##P##nrm2, norm(h, "nrm2", n, x, incx, result), \
                  int n, const T* x, int incx, T* result) \
  WARPSAN_ROUTINE(cublas##P##dot, dot(h, n, x, incx, y, incy, result), \
                  int n, const T* x, int incx, const T* y, int incy, T* result) \
  WARPSAN_ROUTINE(cublas##P##scal, scal(h, n, alpha, x, incx), \
                  int n, const T* alpha, T* x, int incx) \
  WARPSAN_ROUTINE(cublas##P##axpy, axpy(h, n, alpha, x, incx, y, incy), \
                  int n, const T* alpha, const T* x, int incx, T* y, int incy) \
  WARPSAN_ROUTINE(cublas##P##copy, copy(h, n, x, incx, y, incy), \
                  int n, const T* x, int incx, T* y, int incy) \
  WARPSAN_ROUTINE(cublas##P##swap, swap(h, n, x, incx, y, incy), \
                  int n, T* x, int incx, T* y, int incy) \
  WARPSAN_ROUTINE(cublas##P##rot, rot(h, n, x, incx, y, incy, c, s), \
                  int n, T* x, int incx, T* y, int incy, const T* c, const T* s) \
  WARPSAN_ROUTINE(cublas##P##gemv, gemv(h, op, m, n, alpha, a, lda, x, incx, beta, y, incy), \
                  blas::Op op, int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx, \
                  const T* beta, T* y, int incy) \
  WARPSAN_ROUTINE(cublas##P##symv, symv(h, fill, n, alpha, a, lda, x, incx, beta, y, incy), \
                  blas::Fill fill, int n, const T* alpha, const T* a, int lda, const T* x, int incx, \
                  const T* beta, T* y, int incy) \
  WARPSAN_ROUTINE(cublas##P##ger, ger(h, m, n, alpha, x, incx, y, incy, a, lda), \
                  int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda) \
  WARPSAN_ROUTINE(cublas##P##trmv, triangle_on_vector(h, "trmv", fill, op, unit, n, a, lda, x, incx), \
                  blas::Fill fill, blas::Op op, blas::Diagonal unit, int n, const T* a, int lda, T* x, \
                  int incx) \
  WARPSAN_ROUTINE(cublas##P##trsv, triangle_on_vector(h, "trsv", fill, op, unit, n, a, lda, x, incx), \
                  blas::Fill fill, blas::Op op, blas::Diagonal unit, int n, const T* a, int lda, T* x, \
                  int incx) \
  WARPSAN_ROUTINE(cublas##P##symm, symm(h, side, fill, m, n, alpha, a, lda, b, ldb, beta, c, ldc), \
                  blas::Side side, blas::Fill fill, int m, int n, const T* alpha, const T* a, int lda, \
                  const T* b, int ldb, const T* beta, T* c, int ldc) \
  WARPSAN_ROUTINE(cublas##P##syrk, syrk(h, fill, op, n, k, alpha, a, lda, beta, c, ldc), \
                  blas::Fill fill, blas::Op op, int n, int k, const T* alpha, const T* a, int lda, \
                  const T* beta, T* c, int ldc) \
  WARPSAN_ROUTINE(cublas##P##trsm, trsm(h, side, fill, op, unit, m, n, alpha, a, lda, b, ldb), \
                  blas::Side side, blas::Fill fill, blas::Op op, blas::Diagonal unit, int m, int n, \
                  const T* alpha, const T* a, int lda, T* b, int ldb) \
  WARPSAN_NAMED(cublas##P##geam, "cublas" #P "geam", geam(h, op_a, op_b, m, n, alpha, a, lda, beta, b, ldb, c, ldc), \
                  blas::Op op_a, blas::Op op_b, int m, int n, const T* alpha, const T* a, int lda, \
                  const T* beta, const T* b, int ldb, T* c, int ldc)

WARPSAN_ROUTINES(S, s, float)
WARPSAN_ROUTINES(D, d, double)
// clang-format on
