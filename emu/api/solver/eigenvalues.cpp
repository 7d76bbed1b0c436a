// Eigenvalues of symmetric and Hermitian matrices. Every form, Jacobi's too, is LAPACK's divide and conquer.
#include <algorithm>

#include "api/solver/solver.h"

namespace warpsan::api::solver {
namespace {

using Job = cusolverEigMode_t;
using Range = cusolverEigRange_t;

// A x = lambda x, or with B one of the three generalised problems.
struct Eigenproblem {
  Type type;
  Job job;
  Fill fill;
  int n;
  void* a;
  int lda;
  void* w;
  int kind = 0;
  void* b = nullptr;
  int ldb = 0;
};

// syevd, heevd, sygvd or hegvd, with the memory that it asks for. The real ones have no `rwork`.
template <class... Arguments>
int divide_and_conquer(Type type, const std::string& problem, const Arguments&... arguments) {
  const auto call = [&](const Scratch& work, const Scratch& real_work, const Scratch& integers, bool asks) {
    const auto size = [&](const Scratch& memory) { return asks ? -1 : memory->shape.rows; };
    if (!is_complex(type))
      return lapack(type, "sy" + problem, arguments..., work->first, size(work), integers->first,
                    size(integers));
    return lapack(type, "he" + problem, arguments..., work->first, size(work), real_work->first,
                  size(real_work), integers->first, size(integers));
  };
  // A float may have rounded the wish down.
  const auto granted = [](const Scratch& wish) {
    return Scratch(wish->type, static_cast<int>(wish->at(0, 0).real() * 1.001) + 1, 1);
  };
  const Scratch work(type, 1, 1), real_work(real_part_of(type), 1, 1), integers(CUDA_R_32I, 1, 1);
  call(work, real_work, integers, true);
  return call(granted(work), granted(real_work), granted(integers), false);
}

// The member of a batch whose matrices follow one another.
int solve(Operands& use, const Eigenproblem& p, int index = 0) {
  const Type real = real_part_of(p.type);
  const auto stride = static_cast<std::size_t>(p.lda);
  const Shape half{p.n, p.n, stride,
                   p.fill == CUBLAS_FILL_MODE_LOWER ? Shape::Part::lower : Shape::Part::upper};
  const Matrix a =
      touch(use, Batch{p.a, 1LL * p.lda * p.n}.at(use, p.type, index), p.type, half, updates, "A");
  if (p.job == CUSOLVER_EIG_MODE_VECTOR) touch(use, a.first, p.type, {p.n, p.n, stride}, writes, "A");
  void* w = touch(use, Batch{p.w, p.n}.at(use, real, index), real, vector(p.n), writes, "W").first;
  const char* job = p.job == CUSOLVER_EIG_MODE_VECTOR ? "V" : "N";
  if (p.kind == 0) return divide_and_conquer(p.type, "evd", job, p.fill, p.n, a, w);
  const Matrix b =
      touch(use, p.b, p.type, {p.n, p.n, static_cast<std::size_t>(p.ldb), half.part}, updates, "B");
  return divide_and_conquer(p.type, "gvd", p.kind, job, p.fill, p.n, a, b, w);
}

Parameters& check_job(Parameters& parameters, Job job) {
  return parameters.within("jobz", job, CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR);
}

Parameters& check_matrix(Parameters& parameters, const Eigenproblem& p) {
  return parameters.within("uplo", p.fill, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER)
      .size("n", p.n)
      .stride("lda", p.lda, p.n);
}

void solve_all(const Handle& h, const Eigenproblem& p, Workspace work, int* infos, int count = 1) {
  Parameters parameters = h.parameters(infos);
  check_matrix(check_job(parameters, p.job), p);
  require(count >= 0, "the size of the batch is negative");
  queue(h.stream, h.routine(work, infos, count, [p](Operands& use, int i) { return solve(use, p, i); }));
}

// Keeps the eigenvalues in (low, high], or those from the positions `first` to `last`. The call returns their
// number, so it waits.
void solve_some(const Handle& h, const Eigenproblem& p, Range range, double low, double high, int first,
                int last, Indices found, Workspace work, int* info) {
  Parameters parameters = h.parameters(info);
  check_matrix(
      check_job(parameters, p.job).within("range", range, CUSOLVER_EIG_RANGE_ALL, CUSOLVER_EIG_RANGE_V), p)
      .skip()
      .skip();
  if (range == CUSOLVER_EIG_RANGE_I)
    parameters.within("il", first, 1, std::max(p.n, 1)).within("iu", last, std::min(first, p.n), p.n);
  require(range != CUSOLVER_EIG_RANGE_V || p.n == 0 || low < high, "vl must be less than vu");
  require_host_pointer(found.first, "meig", "this routine sets it on the host");
  run_now(h.stream, h.routine(work, info, 1, [=](Operands& use, int) {
    const int outcome = solve(use, p);
    const Matrix values{p.w, real_part_of(p.type), vector(p.n)},
        vectors{p.a, p.type, {p.n, p.n, static_cast<std::size_t>(p.lda)}};
    int kept = 0;
    for (int j = 0; j < p.n; ++j) {
      const double value = values.at(0, j).real();
      if (range == CUSOLVER_EIG_RANGE_I && (j + 1 < first || j + 1 > last)) continue;
      if (range == CUSOLVER_EIG_RANGE_V && (value <= low || value > high)) continue;
      for (int i = 0; p.job == CUSOLVER_EIG_MODE_VECTOR && i < p.n; ++i)
        vectors.set(i, kept, vectors.at(i, j));
      values.set(0, kept++, value);
    }
    found.set(0, kept);
    return outcome;
  }));
}

void syevd(const Handle& h, Type type, Job job, Fill fill, int n, void* a, int lda, void* w, void* work,
           int size, int* info) {
  solve_all(h, {type, job, fill, n, a, lda, w}, in_elements(work, type, size), info);
}

void syevj(const Handle& h, Type type, Job job, Fill fill, int n, void* a, int lda, void* w, void* work,
           int size, int* infos, syevjInfo_t options, int count = 1) {
  check_jacobi_options(options);
  solve_all(h, {type, job, fill, n, a, lda, w}, in_elements(work, type, size), infos, count);
}

void syevdx(const Handle& h, Type type, Job job, Range range, Fill fill, int n, void* a, int lda, double low,
            double high, int first, int last, int* found, void* w, void* work, int size, int* info) {
  solve_some(h, {type, job, fill, n, a, lda, w}, range, low, high, first, last, found,
             in_elements(work, type, size), info);
}

void sygvd(const Handle& h, Type type, cusolverEigType_t kind, Job job, Fill fill, int n, void* a, int lda,
           void* b, int ldb, void* w, void* work, int size, int* info) {
  const Eigenproblem p{type, job, fill, n, a, lda, w, kind, b, ldb};
  Parameters parameters = h.parameters(info).within("itype", kind, CUSOLVER_EIG_TYPE_1, CUSOLVER_EIG_TYPE_3);
  check_matrix(check_job(parameters, job), p).stride("ldb", ldb, n);
  h.queue(in_elements(work, type, size), info, [p](Operands& use) { return solve(use, p); });
}

void sygvj(const Handle& h, Type type, cusolverEigType_t kind, Job job, Fill fill, int n, void* a, int lda,
           void* b, int ldb, void* w, void* work, int size, int* info, syevjInfo_t options) {
  check_jacobi_options(options);
  sygvd(h, type, kind, job, fill, n, a, lda, b, ldb, w, work, size, info);
}

void xsyevd(const Handle& h, cusolverDnParams_t options, Job job, Fill fill, int n, Type type, void* a,
            int lda, Type w_type, void* w, Type, void* work, std::size_t size, void*, std::size_t, int* infos,
            int count = 1) {
  require_same(real_part_of(checked_type(options, type)), w_type, "W");
  solve_all(h, {type, job, fill, n, a, lda, w}, in_bytes(work, type, size), infos, count);
}

void xsyevdx(const Handle& h, cusolverDnParams_t options, Job job, Range range, Fill fill, int n, Type type,
             void* a, int lda, const void* low, const void* high, int first, int last, std::int64_t* found,
             Type w_type, void* w, Type, void* work, std::size_t size, void*, std::size_t, int* info) {
  require_same(real_part_of(checked_type(options, type)), w_type, "W");
  const auto bound = [&](const void* pointer) {
    if (range != CUSOLVER_EIG_RANGE_V) return 0.0;
    return load(w_type, host_scalar(pointer, size_of(w_type), "vl and vu are read on the host").value.data())
        .real();
  };
  solve_some(h, {type, job, fill, n, a, lda, w}, range, bound(low), bound(high), first, last, found,
             in_bytes(work, type, size), info);
}

}  // namespace
}  // namespace warpsan::api::solver

using namespace warpsan::api::solver;

// clang-format off
#define WARPSAN_EIGENVALUES(P, sy) \
  WARPSAN_SOLVER_WITH_WORK(P##sy##evd, 8, 10, syevd, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##sy##evj, 9, 11, syevj, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##sy##evjBatched, 10, 12, syevj, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##sy##evdx, 14, 16, syevdx, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##sy##gvd, 11, 13, sygvd, type_##P) \
  WARPSAN_SOLVER_WITH_WORK(P##sy##gvj, 12, 14, sygvj, type_##P)

WARPSAN_EIGENVALUES(S, sy)
WARPSAN_EIGENVALUES(D, sy)
WARPSAN_EIGENVALUES(C, he)
WARPSAN_EIGENVALUES(Z, he)
WARPSAN_SOLVER_WITH_WORK(Xsyevd, 13, 16, xsyevd)
WARPSAN_SOLVER_WITH_WORK(XsyevBatched, 14, 17, xsyevd)
WARPSAN_SOLVER_WITH_WORK(Xsyevdx, 19, 22, xsyevdx)
// clang-format on
