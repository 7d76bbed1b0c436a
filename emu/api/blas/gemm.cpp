// Every form of GEMM. Narrow types are widened, multiplied by the system's BLAS, and rounded once at the end.
#include <cmath>
#include <vector>

#include <algorithm>
#include "api/blas/blas.h"
#include "include/warpsan/soft_float.h"
#include "runtime/session/session.h"

namespace warpsan::api::blas {
namespace {

// One of A, B and C, for a whole batch.
struct Matrices {
  const void* first;
  cudaDataType type;
  int stride;
  long long batch_stride = 0;
};

enum class Batch : bool { strided, listed };  // In a list, `first` is an array of pointers on the device.

struct Gemm {
  cublasOperation_t op_a, op_b;
  int m, n, k;
  cudaDataType scalar_type;
  const void *alpha, *beta;
  Matrices a, b, c;
  int count = 1;
  Batch batch = Batch::strided;
};

std::size_t size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I:
      return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
      return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
      return 4;
    case CUDA_R_64F:
      return 8;
    default:
      unsupported(fmt::format("elements of cudaDataType {}", static_cast<int>(type)));
  }
}

double load(cudaDataType type, const void* first, std::size_t index) {
  switch (type) {
    case CUDA_R_8I:
      return static_cast<const std::int8_t*>(first)[index];
    case CUDA_R_16F:
      return widen(Binary16(), static_cast<const std::uint16_t*>(first)[index]);
    case CUDA_R_16BF:
      return widen(Bfloat16(), static_cast<const std::uint16_t*>(first)[index]);
    case CUDA_R_32F:
      return static_cast<const float*>(first)[index];
    case CUDA_R_32I:
      return static_cast<const std::int32_t*>(first)[index];
    default:
      return static_cast<const double*>(first)[index];
  }
}

void store(cudaDataType type, void* first, std::size_t index, double value) {
  if (type == CUDA_R_16F) static_cast<std::uint16_t*>(first)[index] = narrow<Binary16>(value, Rounding::rn);
  if (type == CUDA_R_16BF) static_cast<std::uint16_t*>(first)[index] = narrow<Bfloat16>(value, Rounding::rn);
  if (type == CUDA_R_32F) static_cast<float*>(first)[index] = static_cast<float>(value);
  if (type == CUDA_R_32I)
    static_cast<std::int32_t*>(first)[index] = static_cast<std::int32_t>(std::llrint(value));
}

cudaDataType scalar_type_of(cublasComputeType_t compute) {
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
  if (compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC) return CUDA_R_64F;
  if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC) return CUDA_R_32I;
  return CUDA_R_32F;
}

bool are_types_allowed(const Gemm& g) {
  const cudaDataType in = g.a.type, out = g.c.type;
  if (in != g.b.type) return false;
  if (g.scalar_type == CUDA_R_32I) return in == CUDA_R_8I && out == CUDA_R_32I;
  if (g.scalar_type != CUDA_R_32F) return in == g.scalar_type && out == in;
  return out == CUDA_R_32F ? in != CUDA_R_64F && in != CUDA_R_32I : out == in && size_of(in) == 2;
}

// One matrix of a batch, once it has been checked.
struct Operand {
  void* first;
  cudaDataType type;
  Shape shape;

  // Calls visit(index here, index in a copy without gaps).
  template <class Visit>
  void for_each(Visit visit) const {
    std::size_t packed = 0;
    for (int column = 0; column < shape.columns; ++column) {
      for (int row = 0; row < shape.rows; ++row) visit(column * shape.stride + row, packed++);
    }
  }

  [[nodiscard]] std::vector<double> widened() const {
    std::vector<double> values(static_cast<std::size_t>(shape.rows) * shape.columns);
    for_each([&](std::size_t index, std::size_t packed) { values[packed] = load(type, first, index); });
    return values;
  }
};

template <class T>
void multiply(const Gemm& g, double alpha, const void* a, int lda, const void* b, int ldb, double beta,
              void* c, int ldc) {
  system_blas<T>("gemm", column_major, cblas(g.op_a), cblas(g.op_b), g.m, g.n, g.k, static_cast<T>(alpha), a,
                 std::max(lda, 1), b, std::max(ldb, 1), static_cast<T>(beta), c, ldc);
}

void multiply(const Gemm& g, double alpha, const Operand& a, const Operand& b, double beta,
              const Operand& c) {
  if (a.type == CUDA_R_32F)
    return multiply<float>(g, alpha, a.first, g.a.stride, b.first, g.b.stride, beta, c.first, g.c.stride);
  if (a.type == CUDA_R_64F)
    return multiply<double>(g, alpha, a.first, g.a.stride, b.first, g.b.stride, beta, c.first, g.c.stride);
  std::vector<double> sums = c.widened();
  multiply<double>(g, alpha, a.widened().data(), a.shape.rows, b.widened().data(), b.shape.rows, beta,
                   sums.data(), g.m);
  c.for_each([&](std::size_t index, std::size_t packed) { store(c.type, c.first, index, sums[packed]); });
}

// The products of a batch run in no fixed order. Their columns may interleave, as those of attention heads
// do.
void report_overlap(const std::vector<Operand>& outputs, const Actor& routine) {
  if (outputs.size() < 2) return;
  const Shape& shape = outputs.front().shape;
  const std::size_t size = size_of(outputs.front().type);
  std::vector<std::uintptr_t> columns;
  for (const Operand& output : outputs)
    for (int column = 0; column < shape.columns; ++column)
      columns.push_back(reinterpret_cast<std::uintptr_t>(output.first) + column * shape.stride * size);
  std::ranges::sort(columns);
  const auto overlap = [&](std::uintptr_t first, std::uintptr_t second) {
    return second - first < shape.rows * size;
  };
  if (std::ranges::adjacent_find(columns, overlap) == columns.end()) return;
  Finding finding{Kind::api_error, fmt::format("in {}, the matrices C of the batch overlap", routine.name)};
  finding.why = "a GPU computes the products at the same time, so the result is undefined";
  findings().report(std::move(finding.at(routine.site, "call")));
}

bool is_aligned_for_integers(const Gemm& g, const Matrices& input) {
  return input.stride % 4 == 0 &&
         (g.batch == Batch::listed || reinterpret_cast<std::uintptr_t>(input.first) % 4 == 0);
}

void gemm(const Handle& h, const Gemm& g) {
  const Shape as = matrix(g.m, g.k, g.a.stride, "lda", g.op_a);
  const Shape bs = matrix(g.k, g.n, g.b.stride, "ldb", g.op_b);
  const Shape cs = matrix(g.m, g.n, g.c.stride, "ldc");
  const std::size_t in_size = size_of(g.a.type), out_size = size_of(g.c.type),
                    scalar_size = size_of(g.scalar_type);
  require(g.count >= 0, "the size of the batch is negative");
  require(are_types_allowed(g), cudaErrorNotSupported,
          "cuBLAS has no GEMM for these types of A, B, C and the computation");
  require(g.scalar_type != CUDA_R_32I || (is_aligned_for_integers(g, g.a) && is_aligned_for_integers(g, g.b)),
          cudaErrorNotSupported,
          "with CUBLAS_COMPUTE_32I, lda, ldb and the addresses of A and B must be multiples of 4");
  if (g.m == 0 || g.n == 0) return;

  h.queue([=, routine = call_actor(), alpha = h.scalar(g.alpha, scalar_size),
           beta = h.scalar(g.beta, scalar_size)](Operands& use) {
    const auto value_of = [&](const Scalar& scalar) {
      if (scalar.on_device)
        use.touch(scalar.on_device, scalar_size, {1, 1, 1}, abi::access::reads, "a scalar");
      return load(g.scalar_type, scalar.on_device ? scalar.on_device : scalar.value.data(), 0);
    };
    const double factor = value_of(alpha), kept = value_of(beta);
    // With alpha zero it is a product of no terms, which reads neither A nor B.
    Gemm product = g;
    Shape read_of_a = as, read_of_b = bs;
    if (factor == 0) {
      product.k = 0;
      (g.op_a == CUBLAS_OP_N ? read_of_a.columns : read_of_a.rows) = 0;
      (g.op_b == CUBLAS_OP_N ? read_of_b.rows : read_of_b.columns) = 0;
    }
    std::vector<Operand> outputs;
    for (int i = 0; i < g.count; ++i) {
      const auto operand = [&](const Matrices& all, std::size_t size, const Shape& shape, std::uint32_t flags,
                               const char* name) {
        const void* first =
            g.batch == Batch::listed
                ? *use.read(static_cast<const void* const*>(all.first) + i, {1, 1, 1}, "an array of pointers")
                : static_cast<const std::byte*>(all.first) +
                      i * all.batch_stride * static_cast<long long>(size);
        use.touch(first, size, shape, flags, name);
        return Operand{const_cast<void*>(first), all.type, shape};
      };
      const Operand a = operand(g.a, in_size, read_of_a, abi::access::reads, "A");
      const Operand b = operand(g.b, in_size, read_of_b, abi::access::reads, "B");
      outputs.push_back(
          operand(g.c, out_size, cs, abi::access::writes | (kept != 0 ? abi::access::reads : 0), "C"));
      multiply(product, factor, a, b, kept, outputs.back());
    }
    report_overlap(outputs, routine);
  });
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

#define cublasSgemm cublasSgemm_v2
#define cublasDgemm cublasDgemm_v2

// `parameters` are those after alpha, and the rest are the members of Gemm from `a` on.
#define WARPSAN_GEMM(name, Scalar, scalar_type, parameters, ...)                                           \
  cublasStatus_t name(cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int m, int n, \
                      int k, const Scalar* alpha, WARPSAN_UNWRAP parameters) {                             \
    return with_handle(handle, [&](const Handle& h) {                                                      \
      gemm(h, {op_a, op_b, m, n, k, scalar_type, alpha, beta, __VA_ARGS__});                               \
    });                                                                                                    \
  }
#define WARPSAN_UNWRAP(...) __VA_ARGS__

// clang-format off
#define WARPSAN_GEMMS(P, T, type) \
  WARPSAN_GEMM(cublas##P##gemm, T, type, \
               (const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc), \
               {a, type, lda}, {b, type, ldb}, {c, type, ldc}) \
  WARPSAN_GEMM(cublas##P##gemmBatched, T, type, \
               (const T* const a[], int lda, const T* const b[], int ldb, const T* beta, T* const c[], \
                int ldc, int count), \
               {a, type, lda}, {b, type, ldb}, {c, type, ldc}, count, Batch::listed) \
  WARPSAN_GEMM(cublas##P##gemmStridedBatched, T, type, \
               (const T* a, int lda, long long step_a, const T* b, int ldb, long long step_b, const T* beta, \
                T* c, int ldc, long long step_c, int count), \
               {a, type, lda, step_a}, {b, type, ldb, step_b}, {c, type, ldc, step_c}, count)

WARPSAN_GEMMS(S, float, CUDA_R_32F)
WARPSAN_GEMMS(D, double, CUDA_R_64F)
WARPSAN_GEMMS(H, __half, CUDA_R_16F)

WARPSAN_GEMM(cublasSgemmEx, float, CUDA_R_32F,
             (const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type, int ldb,
              const float* beta, void* c, cudaDataType c_type, int ldc),
             {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc})
WARPSAN_GEMM(cublasGemmEx, void, scalar_type_of(compute),
             (const void* a, cudaDataType a_type, int lda, const void* b, cudaDataType b_type, int ldb,
              const void* beta, void* c, cudaDataType c_type, int ldc, cublasComputeType_t compute,
              cublasGemmAlgo_t),
             {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc})
WARPSAN_GEMM(cublasGemmBatchedEx, void, scalar_type_of(compute),
             (const void* const a[], cudaDataType a_type, int lda, const void* const b[], cudaDataType b_type,
              int ldb, const void* beta, void* const c[], cudaDataType c_type, int ldc, int count,
              cublasComputeType_t compute, cublasGemmAlgo_t),
             {a, a_type, lda}, {b, b_type, ldb}, {c, c_type, ldc}, count, Batch::listed)
WARPSAN_GEMM(cublasGemmStridedBatchedEx, void, scalar_type_of(compute),
             (const void* a, cudaDataType a_type, int lda, long long step_a, const void* b,
              cudaDataType b_type, int ldb, long long step_b, const void* beta, void* c, cudaDataType c_type,
              int ldc, long long step_c, int count, cublasComputeType_t compute, cublasGemmAlgo_t),
             {a, a_type, lda, step_a}, {b, b_type, ldb, step_b}, {c, c_type, ldc, step_c}, count)
// clang-format on
