// Levels 2 and 3, but for GEMM. Where routines differ only in BLAS's name for them, that is a parameter.
#include "api/blas/blas.h"

namespace warpsan::api::blas {
namespace {

Shape moving_vector(int n, int increment) {
  require(increment != 0, "an increment is zero");
  return vector(n, increment);
}

Element factor_of(Operands& use, Type type, const Scalar& scalar) {
  return {type, value_of(use, type, scalar)};
}

void gemv_of_batch(const Handle& h, Type type, Op op, int m, int n, const void* alpha, Batch a, int lda,
                   Batch x, int incx, const void* beta, Batch y, int incy, int count) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  require(count >= 0, "the size of the batch is negative");
  const Shape as = matrix(m, n, lda, "lda");
  const Shape xs = moving_vector(op == CUBLAS_OP_N ? n : m, incx);
  const Shape ys = moving_vector(op == CUBLAS_OP_N ? m : n, incy);
  if (m == 0 || n == 0) return;
  h.queue([=, alpha = h.scalar(alpha, type), beta = h.scalar(beta, type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha), kept = factor_of(use, type, beta);
    std::vector<Matrix> outputs;
    for (int i = 0; i < count; ++i) {
      const void* matrix =
          factor.is_zero ? nullptr : touch(use, a.at(use, type, i), type, as, reads, "A").first;
      const void* vector =
          factor.is_zero ? nullptr : touch(use, x.at(use, type, i), type, xs, reads, "x").first;
      outputs.push_back(touch(use, y.at(use, type, i), type, ys, scaled_by(kept.is_zero), "y"));
      fortran(type, "gemv", op, m, n, factor, matrix, lda, vector, incx, kept, outputs.back().first, incy);
    }
    report_overlap(use, outputs, "y");
  });
}

void gemv(const Handle& h, Type type, Op op, int m, int n, const void* alpha, const void* a, int lda,
          const void* x, int incx, const void* beta, void* y, int incy) {
  gemv_of_batch(h, type, op, m, n, alpha, {a}, lda, {x}, incx, beta, {y}, incy, 1);
}

void gemv_listed(const Handle& h, Type type, Op op, int m, int n, const void* alpha, const void* a, int lda,
                 const void* x, int incx, const void* beta, const void* y, int incy, int count) {
  gemv_of_batch(h, type, op, m, n, alpha, listed(a), lda, listed(x), incx, beta, listed(y), incy, count);
}

void gemv_strided(const Handle& h, Type type, Op op, int m, int n, const void* alpha, const void* a, int lda,
                  long long step_a, const void* x, int incx, long long step_x, const void* beta, void* y,
                  int incy, long long step_y, int count) {
  gemv_of_batch(h, type, op, m, n, alpha, {a, step_a}, lda, {x, step_x}, incx, beta, {y, step_y}, incy,
                count);
}

// Complex matrices that are symmetric, not Hermitian, have their level 2 in LAPACK.
void require_library_for(Type type, std::string_view name) {
  if (is_complex(type) && name.starts_with("sy")) require_lapack();
}

void symv(const Handle& h, Type type, const char* name, Fill fill, int n, const void* alpha, const void* a,
          int lda, const void* x, int incx, const void* beta, void* y, int incy) {
  const Shape as = triangle(n, lda, "lda", fill), xs = moving_vector(n, incx), ys = moving_vector(n, incy);
  require_library_for(type, name);
  h.queue([=, alpha = h.scalar(alpha, type), beta = h.scalar(beta, type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha), kept = factor_of(use, type, beta);
    touch(use, a, type, as, reads, "A");
    touch(use, x, type, xs, reads, "x");
    touch(use, y, type, ys, scaled_by(kept.is_zero), "y");
    fortran(type, name, fill, n, factor, a, lda, x, incx, kept, y, incy);
  });
}

void ger(const Handle& h, Type type, const char* name, int m, int n, const void* alpha, const void* x,
         int incx, const void* y, int incy, void* a, int lda) {
  const Shape as = matrix(m, n, lda, "lda"), xs = moving_vector(m, incx), ys = moving_vector(n, incy);
  h.queue([=, alpha = h.scalar(alpha, type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha);
    if (factor.is_zero) return;
    touch(use, x, type, xs, reads, "x");
    touch(use, y, type, ys, reads, "y");
    fortran(type, name, m, n, factor, x, incx, y, incy, touch(use, a, type, as, updates, "A"));
  });
}

// The scalars of a Hermitian update that must be real.
Type scalar_type_of(Type type, std::string_view name) {
  return name.starts_with("he") ? real_part_of(type) : type;
}

void syr(const Handle& h, Type type, const char* name, Fill fill, int n, const void* alpha, const void* x,
         int incx, void* a, int lda) {
  const Shape as = triangle(n, lda, "lda", fill), xs = moving_vector(n, incx);
  const Type alpha_type = scalar_type_of(type, name);
  require_library_for(type, name);
  h.queue([=, alpha = h.scalar(alpha, alpha_type)](Operands& use) {
    const Element factor = factor_of(use, alpha_type, alpha);
    if (factor.is_zero) return;
    touch(use, x, type, xs, reads, "x");
    fortran(type, name, fill, n, factor, x, incx, touch(use, a, type, as, updates, "A"));
  });
}

void syr2(const Handle& h, Type type, const char* name, Fill fill, int n, const void* alpha, const void* x,
          int incx, const void* y, int incy, void* a, int lda) {
  const Shape as = triangle(n, lda, "lda", fill), xs = moving_vector(n, incx), ys = moving_vector(n, incy);
  h.queue([=, alpha = h.scalar(alpha, type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha);
    if (factor.is_zero) return;
    touch(use, x, type, xs, reads, "x");
    touch(use, y, type, ys, reads, "y");
    fortran(type, name, fill, n, factor, x, incx, y, incy, touch(use, a, type, as, updates, "A"));
  });
}

void triangle_on_vector(const Handle& h, Type type, const char* name, Fill fill, Op op, Diagonal diagonal,
                        int n, const void* a, int lda, void* x, int incx) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  const Shape as = triangle(n, lda, "lda", fill, diagonal), xs = moving_vector(n, incx);
  h.queue([=](Operands& use) {
    touch(use, a, type, as, reads, "A");
    touch(use, x, type, xs, updates, "x");
    fortran(type, name, fill, op, diagonal, n, a, lda, x, incx);
  });
}

void symm(const Handle& h, Type type, const char* name, Side side, Fill fill, int m, int n, const void* alpha,
          const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {
  const Shape as = triangle(order_on(side, m, n), lda, "lda", fill), bs = matrix(m, n, ldb, "ldb"),
              cs = matrix(m, n, ldc, "ldc");
  if (m == 0 || n == 0) return;
  h.queue([=, alpha = h.scalar(alpha, type), beta = h.scalar(beta, type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha), kept = factor_of(use, type, beta);
    touch(use, a, type, as, reads, "A");
    touch(use, b, type, bs, reads, "B");
    touch(use, c, type, cs, scaled_by(kept.is_zero), "C");
    fortran(type, name, side, fill, m, n, factor, a, lda, b, ldb, kept, c, ldc);
  });
}

// Each update of rank k has one kind of transpose, and cuBLAS takes either name for it.
Op transpose_in(std::string_view name, Op op) {
  return op == CUBLAS_OP_N ? op : name.starts_with("he") ? CUBLAS_OP_C : CUBLAS_OP_T;
}

void syrk(const Handle& h, Type type, const char* name, Fill fill, Op op, int n, int k, const void* alpha,
          const void* a, int lda, const void* beta, void* c, int ldc) {
  const Shape as = matrix(n, k, lda, "lda", op), cs = triangle(n, ldc, "ldc", fill);
  const Type scalars = scalar_type_of(type, name);
  h.queue([=, alpha = h.scalar(alpha, scalars), beta = h.scalar(beta, scalars)](Operands& use) {
    const Element factor = factor_of(use, scalars, alpha), kept = factor_of(use, scalars, beta);
    touch(use, a, type, as, reads, "A");
    touch(use, c, type, cs, scaled_by(kept.is_zero), "C");
    fortran(type, name, fill, transpose_in(name, op), n, k, factor, a, lda, kept, c, ldc);
  });
}

void syr2k(const Handle& h, Type type, const char* name, Fill fill, Op op, int n, int k, const void* alpha,
           const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {
  const Shape as = matrix(n, k, lda, "lda", op), bs = matrix(n, k, ldb, "ldb", op),
              cs = triangle(n, ldc, "ldc", fill);
  const Type beta_type = scalar_type_of(type, name);
  h.queue([=, alpha = h.scalar(alpha, type), beta = h.scalar(beta, beta_type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha), kept = factor_of(use, beta_type, beta);
    touch(use, a, type, as, reads, "A");
    touch(use, b, type, bs, reads, "B");
    touch(use, c, type, cs, scaled_by(kept.is_zero), "C");
    fortran(type, name, fill, transpose_in(name, op), n, k, factor, a, lda, b, ldb, kept, c, ldc);
  });
}

void trsm_of_batch(const Handle& h, Type type, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n,
                   const void* alpha, Batch a, int lda, Batch b, int ldb, int count) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  require(count >= 0, "the size of the batch is negative");
  const Shape as = triangle(order_on(side, m, n), lda, "lda", fill, diagonal), bs = matrix(m, n, ldb, "ldb");
  if (m == 0 || n == 0) return;
  h.queue([=, alpha = h.scalar(alpha, type)](Operands& use) {
    const Element factor = factor_of(use, type, alpha);
    std::vector<Matrix> outputs;
    for (int i = 0; i < count; ++i) {
      const Matrix system = touch(use, a.at(use, type, i), type, as, reads, "A");
      outputs.push_back(touch(use, b.at(use, type, i), type, bs, updates, "B"));
      fortran(type, "trsm", side, fill, op, diagonal, m, n, factor, system, outputs.back());
    }
    report_overlap(use, outputs, "B");
  });
}

void trsm(const Handle& h, Type type, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n,
          const void* alpha, const void* a, int lda, void* b, int ldb) {
  trsm_of_batch(h, type, side, fill, op, diagonal, m, n, alpha, {a}, lda, {b}, ldb, 1);
}

void trsm_listed(const Handle& h, Type type, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n,
                 const void* alpha, const void* a, int lda, const void* b, int ldb, int count) {
  trsm_of_batch(h, type, side, fill, op, diagonal, m, n, alpha, listed(a), lda, listed(b), ldb, count);
}

// BLAS's works in place.
void trmm(const Handle& h, Type type, Side side, Fill fill, Op op, Diagonal diagonal, int m, int n,
          const void* alpha, const void* a, int lda, const void* b, int ldb, void* c, int ldc) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  const Shape as = triangle(order_on(side, m, n), lda, "lda", fill, diagonal), bs = matrix(m, n, ldb, "ldb"),
              cs = matrix(m, n, ldc, "ldc");
  if (m == 0 || n == 0) return;
  h.queue([=, alpha = h.scalar(alpha, type)](Operands& use) {
    const Scratch product(type, touch(use, b, type, bs, reads, "B"));
    fortran(type, "trmm", side, fill, op, diagonal, m, n, factor_of(use, type, alpha),
            touch(use, a, type, as, reads, "A"), *product);
    copy(*product, touch(use, c, type, cs, writes, "C"));
  });
}

// BLAS has neither this nor the next. A matrix whose factor is zero is not read.
void geam(const Handle& h, Type type, Op op_a, Op op_b, int m, int n, const void* alpha, const void* a,
          int lda, const void* beta, const void* b, int ldb, void* c, int ldc) {
  const Shape as = matrix(m, n, lda, "lda", op_a), bs = matrix(m, n, ldb, "ldb", op_b),
              cs = matrix(m, n, ldc, "ldc");
  require((c != a || (op_a == CUBLAS_OP_N && lda == ldc)) && (c != b || (op_b == CUBLAS_OP_N && ldb == ldc)),
          "C may be A or B only if that is not transposed and has the same stride");
  h.queue([=, alpha = h.scalar(alpha, type), beta = h.scalar(beta, type)](Operands& use) {
    const Number of_a = value_of(use, type, alpha), of_b = value_of(use, type, beta);
    const Matrix left = touch(use, a, type, of_a == 0.0 ? Shape{} : as, reads, "A");
    const Matrix right = touch(use, b, type, of_b == 0.0 ? Shape{} : bs, reads, "B");
    const Matrix sum = touch(use, c, type, cs, writes, "C");
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i)
        sum.set(
            i, j,
            (of_a == 0.0 ? 0 : of_a * left.at(op_a, i, j)) + (of_b == 0.0 ? 0 : of_b * right.at(op_b, i, j)));
    }
  });
}

void dgmm(const Handle& h, Type type, Side side, int m, int n, const void* a, int lda, const void* x,
          int incx, void* c, int ldc) {
  const Shape as = matrix(m, n, lda, "lda"), xs = vector(order_on(side, m, n), incx),
              cs = matrix(m, n, ldc, "ldc");
  if (m == 0 || n == 0) return;
  h.queue([=](Operands& use) {
    const Matrix from = touch(use, a, type, as, reads, "A"), factors = touch(use, x, type, xs, reads, "x");
    const Matrix to = touch(use, c, type, cs, writes, "C");
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i) {
        const int place = side == CUBLAS_SIDE_LEFT ? i : j;
        to.set(i, j, from.at(i, j) * factors.at(0, incx < 0 ? xs.columns - 1 - place : place));
      }
    }
  });
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

// clang-format off
#define WARPSAN_LIKE(function, P, name, count) \
  WARPSAN_ROUTINE_V2(cublas##P##name, count, function, type_##P, #name)
#define WARPSAN_MATRICES(P) \
  WARPSAN_ROUTINE_V2(cublas##P##gemv, 12, gemv, type_##P) \
  WARPSAN_ROUTINE(cublas##P##gemvBatched, 13, gemv_listed, type_##P) \
  WARPSAN_ROUTINE(cublas##P##gemvStridedBatched, 16, gemv_strided, type_##P) \
  WARPSAN_LIKE(symv, P, symv, 11) \
  WARPSAN_LIKE(syr, P, syr, 8) \
  WARPSAN_LIKE(triangle_on_vector, P, trmv, 9) \
  WARPSAN_LIKE(triangle_on_vector, P, trsv, 9) \
  WARPSAN_LIKE(symm, P, symm, 13) \
  WARPSAN_LIKE(syrk, P, syrk, 11) \
  WARPSAN_LIKE(syr2k, P, syr2k, 13) \
  WARPSAN_ROUTINE_V2(cublas##P##trsm, 12, trsm, type_##P) \
  WARPSAN_ROUTINE(cublas##P##trsmBatched, 13, trsm_listed, type_##P) \
  WARPSAN_ROUTINE_V2(cublas##P##trmm, 14, trmm, type_##P) \
  WARPSAN_ROUTINE(cublas##P##geam, 13, geam, type_##P) \
  WARPSAN_ROUTINE(cublas##P##dgmm, 10, dgmm, type_##P)
#define WARPSAN_REAL_MATRICES(P) \
  WARPSAN_MATRICES(P) \
  WARPSAN_LIKE(ger, P, ger, 10) \
  WARPSAN_LIKE(syr2, P, syr2, 10)
#define WARPSAN_COMPLEX_MATRICES(P) \
  WARPSAN_MATRICES(P) \
  WARPSAN_LIKE(ger, P, geru, 10) \
  WARPSAN_LIKE(ger, P, gerc, 10) \
  WARPSAN_LIKE(symv, P, hemv, 11) \
  WARPSAN_LIKE(syr, P, her, 8) \
  WARPSAN_LIKE(syr2, P, her2, 10) \
  WARPSAN_LIKE(symm, P, hemm, 13) \
  WARPSAN_LIKE(syrk, P, herk, 11) \
  WARPSAN_LIKE(syr2k, P, her2k, 13)

WARPSAN_REAL_MATRICES(S)
WARPSAN_REAL_MATRICES(D)
WARPSAN_COMPLEX_MATRICES(C)
WARPSAN_COMPLEX_MATRICES(Z)
// clang-format on
