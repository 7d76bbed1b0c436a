// LU factorisations of a batch of square matrices, and the solutions and inverses that follow from them.
#include "api/blas/blas.h"
#include "api/dense/lu.h"

namespace warpsan::api::blas {
namespace {

// Each matrix has n pivots, or none has any.
const int* pivots_of(const int* all, int n, int index) {
  return all ? all + std::ptrdiff_t{n} * index : nullptr;
}

// Runs `step` for each member of the batch. It returns the matrix that it wrote.
void queue_batch(const Handle& h, int count, const char* output, std::function<Matrix(Operands&, int)> step) {
  require(count >= 0, "the size of the batch is negative");
  require_lapack();
  h.queue([=, step = std::move(step)](Operands& use) {
    std::vector<Matrix> outputs;
    outputs.reserve(count);
    for (int i = 0; i < count; ++i) outputs.push_back(step(use, i));
    report_overlap(use, outputs, output);
  });
}

void getrf(const Handle& h, Type type, int n, const void* a, int lda, int* pivots, int* infos, int count) {
  const Shape as = matrix(n, n, lda, "lda");
  queue_batch(h, count, "A", [=](Operands& use, int i) {
    const Matrix factors = touch(use, listed(a).at(use, type, i), type, as, updates, "A");
    const int info = factor_lu(use, factors, pivots_of(pivots, n, i));
    if (infos != nullptr) *use.write(infos + i, vector(1), "infoArray") = info;
    return factors;
  });
}

void getrs(const Handle& h, Type type, Op op, int n, int nrhs, const void* a, int lda, const int* pivots,
           const void* b, int ldb, int* info, int count) {
  require_host_pointer(info, "info", "this routine sets it on the host");
  Parameters([&](int blame) { *info = blame; })
      .within("trans", op, CUBLAS_OP_N, CUBLAS_OP_C)
      .size("n", n)
      .size("nrhs", nrhs)
      .stride("lda", lda, n)
      .skip()
      .stride("ldb", ldb, n);
  *info = 0;
  queue_batch(h, count, "B",
              [=, as = matrix(n, n, lda, "lda"), bs = matrix(n, nrhs, ldb, "ldb")](Operands& use, int i) {
                const Matrix factors = touch(use, listed(a).at(use, type, i), type, as, reads, "A");
                const Matrix solution = touch(use, listed(b).at(use, type, i), type, bs, updates, "B");
                lapack(type, "getrs", op, n, nrhs, factors,
                       read_pivots(use, pivots_of(pivots, n, i), n).data(), solution);
                return solution;
              });
}

void invert(const Handle& h, Type type, bool is_factored, int n, const void* a, int lda, const int* pivots,
            const void* c, int ldc, int* infos, int count) {
  const Shape as = matrix(n, n, lda, "lda"), cs = matrix(n, n, ldc, "ldc");
  queue_batch(h, count, "C", [=](Operands& use, int i) {
    const Scratch work(type, touch(use, listed(a).at(use, type, i), type, as, reads, "A"));
    std::vector<int> rows = read_pivots(use, pivots_of(pivots, n, i), n);
    if (!is_factored) lapack(type, "getrf", n, n, *work, rows.data());
    const int info = lapack_with_work(type, "getri", n, *work, rows.data());
    *use.write(infos + i, vector(1), "infoArray") = info;
    const Matrix inverse = touch(use, listed(c).at(use, type, i), type, cs, writes, "C");
    copy(*work, inverse);
    return inverse;
  });
}

void matinv(const Handle& h, Type type, int n, const void* a, int lda, const void* c, int ldc, int* infos,
            int count) {
  constexpr int largest = 32;
  require(n <= largest, "n is {}, and may be at most {}; use getrfBatched and getriBatched", n, largest);
  invert(h, type, false, n, a, lda, nullptr, c, ldc, infos, count);
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

// clang-format off
#define WARPSAN_BATCHED(name, ...) WARPSAN_EXPORT(name##Batched, #name "Batched", __VA_ARGS__)
#define WARPSAN_LU(P) \
  WARPSAN_BATCHED(cublas##P##getrf, 7, getrf, type_##P) \
  WARPSAN_BATCHED(cublas##P##getrs, 11, getrs, type_##P) \
  WARPSAN_BATCHED(cublas##P##getri, 9, invert, type_##P, true) \
  WARPSAN_BATCHED(cublas##P##matinv, 8, matinv, type_##P)

WARPSAN_LU(S)
WARPSAN_LU(D)
WARPSAN_LU(C)
WARPSAN_LU(Z)
// clang-format on
