// Every form of GEMM.
#include "api/blas/gemm.h"

namespace warpsan::api::blas {
namespace {

// One of A, B and C, for a whole batch.
struct Matrices {
  Batch batch;
  Type type;
  int stride;
};

bool is_aligned_for_integers(const Matrices& input) {
  return input.stride % 4 == 0 &&
         (input.batch.is_listed || reinterpret_cast<std::uintptr_t>(input.batch.first) % 4 == 0);
}

void gemm_of_batch(const Handle& h, Type scalars, Op op_a, Op op_b, int m, int n, int k, const void* alpha,
                   const Matrices& a, const Matrices& b, const void* beta, const Matrices& c, int count) {
  const Shape as = matrix(m, k, a.stride, "lda", op_a), bs = matrix(k, n, b.stride, "ldb", op_b),
              cs = matrix(m, n, c.stride, "ldc");
  require(count >= 0, "the size of the batch is negative");
  require(a.type == b.type && has_gemm(a.type, c.type, scalars), cudaErrorNotSupported,
          "cuBLAS has no GEMM for these types of A, B, C and the computation");
  require(scalars != CUDA_R_32I || (is_aligned_for_integers(a) && is_aligned_for_integers(b)),
          cudaErrorNotSupported,
          "with CUBLAS_COMPUTE_32I, lda, ldb and the addresses of A and B must be multiples of 4");
  if (m == 0 || n == 0) return;

  h.queue([=, alpha = h.scalar(alpha, scalars), beta = h.scalar(beta, scalars)](Operands& use) {
    const Number factor = value_of(use, scalars, alpha), kept = value_of(use, scalars, beta);
    std::vector<Matrix> outputs;
    for (int i = 0; i < count; ++i) {
      const auto operand = [&](const Matrices& all, const Shape& shape, std::uint32_t flags,
                               const char* name) {
        return touch(use, all.batch.at(use, all.type, i), all.type, shape, flags, name);
      };
      const Matrix left = operand(a, factor == 0.0 ? Shape{} : as, reads, "A");
      const Matrix right = operand(b, factor == 0.0 ? Shape{} : bs, reads, "B");
      outputs.push_back(operand(c, cs, scaled_by(kept == 0.0), "C"));
      multiply(factor, op_a, left, op_b, right, kept, outputs.back());
    }
    report_overlap(use, outputs, "C");
  });
}

Type scalars_for(Type output, cublasComputeType_t compute) {
  const Type real = scalar_type_of(compute);
  return !is_complex(output) ? real : real == type_D ? type_Z : type_C;
}

void gemm(const Handle& h, Type type, Op op_a, Op op_b, int m, int n, int k, const void* alpha, const void* a,
          int lda, const void* b, int ldb, const void* beta, void* c, int ldc) {
  gemm_of_batch(h, type, op_a, op_b, m, n, k, alpha, {{a}, type, lda}, {{b}, type, ldb}, beta,
                {{c}, type, ldc}, 1);
}

void gemm_listed(const Handle& h, Type type, Op op_a, Op op_b, int m, int n, int k, const void* alpha,
                 const void* a, int lda, const void* b, int ldb, const void* beta, const void* c, int ldc,
                 int count) {
  gemm_of_batch(h, type, op_a, op_b, m, n, k, alpha, {listed(a), type, lda}, {listed(b), type, ldb}, beta,
                {listed(c), type, ldc}, count);
}

void gemm_strided(const Handle& h, Type type, Op op_a, Op op_b, int m, int n, int k, const void* alpha,
                  const void* a, int lda, long long step_a, const void* b, int ldb, long long step_b,
                  const void* beta, void* c, int ldc, long long step_c, int count) {
  gemm_of_batch(h, type, op_a, op_b, m, n, k, alpha, {{a, step_a}, type, lda}, {{b, step_b}, type, ldb}, beta,
                {{c, step_c}, type, ldc}, count);
}

void gemm_mixed(const Handle& h, Type scalars, Op op_a, Op op_b, int m, int n, int k, const void* alpha,
                const void* a, Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta,
                void* c, Type c_type, int ldc) {
  gemm_of_batch(h, scalars, op_a, op_b, m, n, k, alpha, {{a}, a_type, lda}, {{b}, b_type, ldb}, beta,
                {{c}, c_type, ldc}, 1);
}

void gemm_ex(const Handle& h, Op op_a, Op op_b, int m, int n, int k, const void* alpha, const void* a,
             Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta, void* c,
             Type c_type, int ldc, cublasComputeType_t compute, cublasGemmAlgo_t) {
  gemm_mixed(h, scalars_for(c_type, compute), op_a, op_b, m, n, k, alpha, a, a_type, lda, b, b_type, ldb,
             beta, c, c_type, ldc);
}

void gemm_listed_ex(const Handle& h, Op op_a, Op op_b, int m, int n, int k, const void* alpha, const void* a,
                    Type a_type, int lda, const void* b, Type b_type, int ldb, const void* beta,
                    const void* c, Type c_type, int ldc, int count, cublasComputeType_t compute,
                    cublasGemmAlgo_t) {
  gemm_of_batch(h, scalars_for(c_type, compute), op_a, op_b, m, n, k, alpha, {listed(a), a_type, lda},
                {listed(b), b_type, ldb}, beta, {listed(c), c_type, ldc}, count);
}

void gemm_strided_ex(const Handle& h, Op op_a, Op op_b, int m, int n, int k, const void* alpha, const void* a,
                     Type a_type, int lda, long long step_a, const void* b, Type b_type, int ldb,
                     long long step_b, const void* beta, void* c, Type c_type, int ldc, long long step_c,
                     int count, cublasComputeType_t compute, cublasGemmAlgo_t) {
  gemm_of_batch(h, scalars_for(c_type, compute), op_a, op_b, m, n, k, alpha, {{a, step_a}, a_type, lda},
                {{b, step_b}, b_type, ldb}, beta, {{c, step_c}, c_type, ldc}, count);
}

}  // namespace

Type scalar_type_of(cublasComputeType_t compute) {
  require(compute >= CUBLAS_COMPUTE_16F && compute <= CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT,
          "{} is not a cublasComputeType_t", static_cast<int>(compute));
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
  if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC) return CUDA_R_32I;
  const bool is_double = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ||
                         compute == CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT;
  return is_double ? type_D : type_S;
}

bool has_gemm(Type in, Type out, Type scalars) {
  if (scalars == CUDA_R_32I) return in == CUDA_R_8I && out == CUDA_R_32I;
  if (scalars == type_S && is_16_bit(in)) return out == in || out == type_S;
  const bool is_from_bytes = (scalars == type_S && in == CUDA_R_8I) || (scalars == type_C && in == CUDA_C_8I);
  return out == scalars && (in == scalars || is_from_bytes);
}

void multiply(Number alpha, Op op_a, const Matrix& a, Op op_b, const Matrix& b, Number beta,
              const Matrix& c) {
  const Type type = working_type(c.type);
  const auto [m, n] = std::pair(c.shape.rows, c.shape.columns);
  const int k = alpha == 0.0 ? 0 : op_a == CUBLAS_OP_N ? a.shape.columns : a.shape.rows;
  const Widened sums(type, c, beta != 0.0);
  if (k == 0) {
    // A product of no terms.
    fortran(type, "gemm", CUBLAS_OP_N, CUBLAS_OP_N, m, n, 0, Element(type, 0), *sums, *sums,
            Element(type, beta), *sums);
  } else {
    fortran(type, "gemm", op_a, op_b, m, n, k, Element(type, alpha), *Widened(type, a), *Widened(type, b),
            Element(type, beta), *sums);
  }
  sums.store_back();
}

}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

// clang-format off
#define WARPSAN_BATCHED_GEMMS(name, type) \
  WARPSAN_ROUTINE(name##Batched, 15, gemm_listed, type) \
  WARPSAN_ROUTINE(name##StridedBatched, 18, gemm_strided, type)
#define WARPSAN_GEMMS(P) \
  WARPSAN_ROUTINE_V2(cublas##P##gemm, 14, gemm, type_##P) \
  WARPSAN_BATCHED_GEMMS(cublas##P##gemm, type_##P)

WARPSAN_GEMMS(S)
WARPSAN_GEMMS(D)
WARPSAN_GEMMS(C)
WARPSAN_GEMMS(Z)
WARPSAN_ROUTINE(cublasHgemm, 14, gemm, CUDA_R_16F)
WARPSAN_BATCHED_GEMMS(cublasHgemm, CUDA_R_16F)
WARPSAN_ROUTINE(cublasCgemm3m, 14, gemm, type_C)
WARPSAN_ROUTINE(cublasZgemm3m, 14, gemm, type_Z)
WARPSAN_BATCHED_GEMMS(cublasCgemm3m, type_C)
WARPSAN_ROUTINE(cublasSgemmEx, 17, gemm_mixed, type_S)
WARPSAN_ROUTINE(cublasCgemmEx, 17, gemm_mixed, type_C)
WARPSAN_ROUTINE(cublasCgemm3mEx, 17, gemm_mixed, type_C)
WARPSAN_ROUTINE(cublasGemmEx, 19, gemm_ex)
WARPSAN_ROUTINE(cublasGemmBatchedEx, 20, gemm_listed_ex)
WARPSAN_ROUTINE(cublasGemmStridedBatchedEx, 23, gemm_strided_ex)
// clang-format on
