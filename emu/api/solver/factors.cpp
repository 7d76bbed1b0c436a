// LU, Cholesky and QR, and what uses their factors.
#include <algorithm>

#include "api/solver/solver.h"

namespace warpsan::api::solver {
namespace {

void getrf_in(const Handle& h, Workspace work, int m, int n, void* a, int lda, Indices pivots, int* info) {
  h.parameters(info).size("m", m).size("n", n).stride("lda", lda, m);
  h.queue(work, info, [=, as = matrix(m, n, lda, "lda")](Operands& use) {
    return factor_lu(use, touch(use, a, work.type, as, updates, "A"), pivots);
  });
}

void getrs(const Handle& h, Type type, Op op, int n, int nrhs, const void* a, int lda, Indices pivots,
           void* b, int ldb, int* info) {
  h.parameters(info)
      .within("trans", op, CUBLAS_OP_N, CUBLAS_OP_C)
      .size("n", n)
      .size("nrhs", nrhs)
      .stride("lda", lda, n)
      .skip()
      .stride("ldb", ldb, n);
  h.queue({}, info, [=, as = matrix(n, n, lda, "lda"), bs = matrix(n, nrhs, ldb, "ldb")](Operands& use) {
    const Matrix factors = touch(use, a, type, as, reads, "A"),
                 solution = touch(use, b, type, bs, updates, "B");
    return lapack(type, "getrs", op, n, nrhs, factors, read_pivots(use, pivots, n).data(), solution);
  });
}

Parameters triangle_first(const Handle& h, int* info, Fill fill) {
  return h.parameters(info).within("uplo", fill, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER);
}

// potrf, potri or lauum.
void on_triangle_in(const Handle& h, Workspace work, const char* name, Fill fill, int n, void* a, int lda,
                    int* info) {
  triangle_first(h, info, fill).size("n", n).stride("lda", lda, n);
  h.queue(work, info, [=, as = triangle(n, lda, "lda", fill)](Operands& use) {
    return lapack(work.type, name, fill, n, touch(use, a, work.type, as, updates, "A"));
  });
}

void potrf_listed(const Handle& h, Type type, Fill fill, int n, const void* a, int lda, int* infos,
                  int count) {
  triangle_first(h, infos, fill).size("n", n).stride("lda", lda, n).skip().size("batchSize", count);
  queue(h.stream, h.routine({}, infos, count, [=, as = triangle(n, lda, "lda", fill)](Operands& use, int i) {
    return lapack(type, "potrf", fill, n, touch(use, listed(a).at(use, type, i), type, as, updates, "A"));
  }));
}

// A batch has one `info` for all.
void potrs_of_batch(const Handle& h, Type type, Fill fill, int n, int nrhs, Batch a, int lda, Batch b,
                    int ldb, int* info, int count) {
  triangle_first(h, info, fill)
      .size("n", n)
      .size("nrhs", nrhs)
      .stride("lda", lda, n)
      .stride("ldb", ldb, n)
      .skip()
      .size("batchSize", count);
  h.queue({}, info, [=, as = triangle(n, lda, "lda", fill), bs = matrix(n, nrhs, ldb, "ldb")](Operands& use) {
    std::vector<Matrix> outputs;
    for (int i = 0; i < count; ++i) {
      const Matrix factor = touch(use, a.at(use, type, i), type, as, reads, "A");
      outputs.push_back(touch(use, b.at(use, type, i), type, bs, updates, "B"));
      lapack(type, "potrs", fill, n, nrhs, factor, outputs.back());
    }
    report_overlap(use, outputs, "B");
    return 0;
  });
}

void geqrf_in(const Handle& h, Workspace work, int m, int n, void* a, int lda, void* tau, int* info) {
  h.parameters(info).size("m", m).size("n", n).stride("lda", lda, m);
  h.queue(work, info, [=, type = work.type, as = matrix(m, n, lda, "lda")](Operands& use) {
    const Matrix factors = touch(use, a, type, as, updates, "A");
    touch(use, tau, type, vector(std::min(m, n)), writes, "tau");
    return lapack_with_work(type, "geqrf", m, n, factors, tau);
  });
}

// The reflectors that geqrf leaves below the diagonal.
Matrix read_reflectors(Operands& use, const void* a, Type type, int rows, int count, int lda) {
  return touch(use, a, type, {rows, count, static_cast<std::size_t>(lda), Shape::Part::lower, true}, reads,
               "A");
}

void orgqr(const Handle& h, Type type, const char* name, int m, int n, int k, void* a, int lda,
           const void* tau, void* work, int size, int* info) {
  h.parameters(info).size("m", m).within("n", n, 0, m).within("k", k, 0, n).stride("lda", lda, m);
  h.queue(in_elements(work, type, size), info, [=, qs = matrix(m, n, lda, "lda")](Operands& use) {
    read_reflectors(use, a, type, m, k, lda);
    touch(use, tau, type, vector(k), reads, "tau");
    return lapack_with_work(type, name, m, n, k, touch(use, a, type, qs, writes, "A"), tau);
  });
}

void ormqr(const Handle& h, Type type, const char* name, Side side, Op op, int m, int n, int k, const void* a,
           int lda, const void* tau, void* c, int ldc, void* work, int size, int* info) {
  const int order = side == CUBLAS_SIDE_LEFT ? m : n;
  h.parameters(info)
      .within("side", side, CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT)
      .within("trans", op, CUBLAS_OP_N, CUBLAS_OP_C)
      .size("m", m)
      .size("n", n)
      .within("k", k, 0, order)
      .stride("lda", lda, order)
      .skip()
      .stride("ldc", ldc, m);
  if (op != CUBLAS_OP_N) op = is_complex(type) ? CUBLAS_OP_C : CUBLAS_OP_T;
  h.queue(in_elements(work, type, size), info, [=, cs = matrix(m, n, ldc, "ldc")](Operands& use) {
    // LAPACK changes the diagonal for a while, and another stream may be reading it.
    const Scratch reflectors(type, read_reflectors(use, a, type, order, k, lda));
    touch(use, tau, type, vector(k), reads, "tau");
    return lapack_with_work(type, name, side, op, m, n, k, *reflectors, tau,
                            touch(use, c, type, cs, updates, "C"));
  });
}

void getrf(const Handle& h, Type type, int m, int n, void* a, int lda, void* work, int* pivots, int* info) {
  getrf_in(h, {work, type}, m, n, a, lda, pivots, info);
}

void on_triangle(const Handle& h, Type type, const char* name, Fill fill, int n, void* a, int lda, void* work,
                 int size, int* info) {
  on_triangle_in(h, in_elements(work, type, size), name, fill, n, a, lda, info);
}

void potrs(const Handle& h, Type type, Fill fill, int n, int nrhs, const void* a, int lda, void* b, int ldb,
           int* info) {
  potrs_of_batch(h, type, fill, n, nrhs, {a}, lda, {b}, ldb, info, 1);
}

void potrs_listed(const Handle& h, Type type, Fill fill, int n, int nrhs, const void* a, int lda,
                  const void* b, int ldb, int* info, int count) {
  require(nrhs <= 1, "nrhs is {}, and a batch may have only one right-hand side", nrhs);
  potrs_of_batch(h, type, fill, n, nrhs, listed(a), lda, listed(b), ldb, info, count);
}

void geqrf(const Handle& h, Type type, int m, int n, void* a, int lda, void* tau, void* work, int size,
           int* info) {
  geqrf_in(h, in_elements(work, type, size), m, n, a, lda, tau, info);
}

// The forms with an X. They ask for no workspace on the host.

void xgetrf(const Handle& h, cusolverDnParams_t options, int m, int n, Type type, void* a, int lda,
            std::int64_t* pivots, Type, void* work, std::size_t size, void*, std::size_t, int* info) {
  getrf_in(h, in_bytes(work, checked_type(options, type), size), m, n, a, lda, pivots, info);
}

void xgetrs(const Handle& h, cusolverDnParams_t options, Op op, int n, int nrhs, Type type, const void* a,
            int lda, const std::int64_t* pivots, Type b_type, void* b, int ldb, int* info) {
  require_same(type, b_type, "B");
  getrs(h, checked_type(options, type), op, n, nrhs, a, lda, pivots, b, ldb, info);
}

void xpotrf(const Handle& h, cusolverDnParams_t options, Fill fill, int n, Type type, void* a, int lda, Type,
            void* work, std::size_t size, void*, std::size_t, int* info) {
  on_triangle_in(h, in_bytes(work, checked_type(options, type), size), "potrf", fill, n, a, lda, info);
}

void xpotrs(const Handle& h, cusolverDnParams_t options, Fill fill, int n, int nrhs, Type type, const void* a,
            int lda, Type b_type, void* b, int ldb, int* info) {
  require_same(type, b_type, "B");
  potrs(h, checked_type(options, type), fill, n, nrhs, a, lda, b, ldb, info);
}

void xgeqrf(const Handle& h, cusolverDnParams_t options, int m, int n, Type type, void* a, int lda,
            Type tau_type, void* tau, Type, void* work, std::size_t size, void*, std::size_t, int* info) {
  require_same(type, tau_type, "tau");
  geqrf_in(h, in_bytes(work, checked_type(options, type), size), m, n, a, lda, tau, info);
}

void xtrtri(const Handle& h, Fill fill, Diagonal diagonal, int n, Type type, void* a, int lda, void* work,
            std::size_t size, void*, std::size_t, int* info) {
  checked_type(nullptr, type);
  triangle_first(h, info, fill)
      .within("diag", diagonal, CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT)
      .size("n", n)
      .stride("lda", lda, n);
  h.queue(in_bytes(work, type, size), info, [=, as = triangle(n, lda, "lda", fill, diagonal)](Operands& use) {
    return lapack(type, "trtri", fill, diagonal, n, touch(use, a, type, as, updates, "A"));
  });
}

}  // namespace
}  // namespace warpsan::api::solver

using namespace warpsan::api::solver;

// clang-format off
#define WARPSAN_FACTORS(P, gqr, mqr) \
  WARPSAN_SOLVER_WITH_WORK(P##getrf, 6, 8, getrf, type_##P) \
  WARPSAN_SOLVER(P##getrs, 10, getrs, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##potrf, 6, 8, on_triangle, type_##P, "potrf") \
  WARPSAN_SOLVER_WITH_WORK(P##potri, 6, 8, on_triangle, type_##P, "potri") \
  WARPSAN_SOLVER_WITH_WORK(P##lauum, 6, 8, on_triangle, type_##P, "lauum") \
  WARPSAN_SOLVER(P##potrs, 9, potrs, type_##P) \
  WARPSAN_SOLVER(P##potrfBatched, 7, potrf_listed, type_##P) \
  WARPSAN_SOLVER(P##potrsBatched, 10, potrs_listed, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##geqrf, 6, 9, geqrf, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##gqr, 8, 10, orgqr, type_##P, #gqr) \
  WARPSAN_SOLVER_WITH_WORK(P##mqr, 12, 14, ormqr, type_##P, #mqr)

WARPSAN_FACTORS(S, orgqr, ormqr)
WARPSAN_FACTORS(D, orgqr, ormqr)
WARPSAN_FACTORS(C, ungqr, unmqr)
WARPSAN_FACTORS(Z, ungqr, unmqr)
WARPSAN_SOLVER_WITH_WORK(Xgetrf, 10, 14, xgetrf)
WARPSAN_SOLVER(Xgetrs, 13, xgetrs)
WARPSAN_SOLVER_WITH_WORK(Xpotrf, 10, 13, xpotrf)
WARPSAN_SOLVER(Xpotrs, 12, xpotrs)
WARPSAN_SOLVER_WITH_WORK(Xgeqrf, 12, 15, xgeqrf)
WARPSAN_SOLVER_WITH_WORK(Xtrtri, 9, 12, xtrtri)
// clang-format on
