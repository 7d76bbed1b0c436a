// SpMV, SpMM and SDDMM. A product is checked alike by its three calls, and only the last runs it.
#include <algorithm>

#include "api/sparse/handles.h"

namespace warpsan::api::sparse {
namespace {

using Op = cusparseOperation_t;

constexpr Op plain = CUSPARSE_OPERATION_NON_TRANSPOSE, adjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;

struct Types {
  cudaDataType first, second, result, compute;

  bool operator==(const Types&) const = default;
};

// What cuSPARSE has kernels for, beside the same 32-bit or 64-bit floating-point type throughout.
constexpr Types mixed_types[] = {
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F}, {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUDA_R_32F}, {CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F},
    {CUDA_C_16F, CUDA_C_16F, CUDA_C_16F, CUDA_C_32F}, {CUDA_C_16BF, CUDA_C_16BF, CUDA_C_16BF, CUDA_C_32F},
    {CUDA_R_8I, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I},   {CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F},
    {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F}, {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F, CUDA_C_64F},
    {CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F}};

void require_types(const NumberType& first, const NumberType& second, const NumberType& result,
                   const NumberType& compute) {
  const Types types{first.id, second.id, result.id, compute.id};
  const cudaDataType id = compute.id;
  const bool is_uniform = types == Types{id, id, id, id} &&
                          (id == CUDA_R_32F || id == CUDA_R_64F || id == CUDA_C_32F || id == CUDA_C_64F);
  require(is_uniform || std::ranges::count(mixed_types, types) > 0, cudaErrorNotSupported,
          "cuSPARSE cannot multiply {} by {} into {}, computing in {}", first.name, second.name, result.name,
          compute.name);
}

void require_sizes(Size first, Size second, Size result) {
  require(first.second == second.first && result == Size(first.first, second.second),
          "after any transposition the factors are {} by {} and {} by {}, and the result is {} by {}",
          first.first, first.second, second.first, second.second, result.first, result.second);
}

void require_batches(int first, int second, int result) {
  require((first == 1 || first == result) && (second == 1 || second == result),
          "the factors are batches of {} and {}, and the result one of {}", first, second, result);
}

Size size_of(const DenseMatrix& matrix) { return {matrix.rows, matrix.columns}; }

// c = alpha * op(a) * op(b) + beta * c. Of b it reads only the rows that an entry of a needs.
Routine sparse_times_dense(const Handle& h, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a,
                           const DenseMatrix& stored_b, const void* beta, const DenseMatrix& c,
                           cudaDataType compute_type, const char* b_name, const char* c_name) {
  const DenseMatrix b = stored_b.after(op_b);
  const NumberType& type = number_type(compute_type);
  require_sizes(size_after(op_a, a), size_of(b), size_of(c));
  require(
      a.batch == c.batch && b.batch == c.batch,
      "A, B and C are batches of {}, {} and {}; one that is shared needs the same count and a stride of 0",
      a.batch, b.batch, c.batch);
  require_types(*a.type, *b.type, *c.type, type);
  return [=, alpha = h.factor(alpha, type), beta = h.factor(beta, type)](Operands& use) {
    const AnyNumber scale = alpha.read(use), kept = beta.read(use);
    for (int i = 0; i < c.batch; ++i) {
      const std::vector<Entry> entries = read_entries(use, a.at(i), op_a, "A");
      Table right(use, b.at(i), b_name), result(use, c.at(i), c_name);
      right.read(op_b == adjoint, used_by(entries, &Entry::column, b.rows));
      if (kept != 0.0) result.read();
      for (AnyNumber& number : result.all()) number = times(kept, number);
      for (const Entry& entry : entries) {
        const AnyNumber factor = times(scale, entry.value);
        for (std::int64_t j = 0; j < c.columns; ++j)
          result[entry.row][j] += times(factor, right[entry.column][j]);
      }
      result.write();
    }
  };
}

// The same for dense a and b, at only the entries that c has.
Routine sampled_product(const Handle& h, Op op_a, Op op_b, const void* alpha, const DenseMatrix& stored_a,
                        const DenseMatrix& stored_b, const void* beta, const SparseMatrix& c,
                        cudaDataType compute_type) {
  const DenseMatrix a = stored_a.after(op_a), b = stored_b.after(op_b);
  const NumberType& type = number_type(compute_type);
  require(c.format == CUSPARSE_FORMAT_CSR, cudaErrorNotSupported, "the result must be in CSR format");
  require_sizes(size_of(a), size_of(b), {c.rows, c.columns});
  require_batches(a.batch, b.batch, c.batch);
  require_types(*a.type, *b.type, *c.type, type);
  return [=, alpha = h.factor(alpha, type), beta = h.factor(beta, type),
          columns = b.after(CUSPARSE_OPERATION_TRANSPOSE)](Operands& use) {
    const AnyNumber scale = alpha.read(use), kept = beta.read(use);
    for (int i = 0; i < c.batch; ++i) {
      std::vector<Entry> entries =
          kept != 0.0 ? read_entries(use, c.at(i), plain, "C") : read_pattern(use, c.at(i), "C");
      Table left(use, a.at(i), "A"), right(use, columns.at(i), "B");
      left.read(op_a == adjoint, used_by(entries, &Entry::row, c.rows));
      right.read(op_b == adjoint, used_by(entries, &Entry::column, c.columns));
      for (Entry& entry : entries) {
        AnyNumber sum = 0;
        for (std::int64_t k = 0; k < a.columns; ++k) sum += times(left[entry.row][k], right[entry.column][k]);
        entry.value = times(scale, sum) + times(kept, entry.value);
      }
      write_values(use, c.at(i), entries, "C");
    }
  };
}

}  // namespace
}  // namespace warpsan::api::sparse

using namespace warpsan::api::sparse;

// `routine` is an expression of the parameters that follow it. The algorithm changes only the speed of a GPU.
#define WARPSAN_PRODUCT(name, needs_buffer, routine, ...)                                  \
  cusparseStatus_t name##_bufferSize(cusparseHandle_t handle, __VA_ARGS__, size_t* size) { \
    return with_handle(handle, [&](Handle& h) {                                            \
      routine;                                                                             \
      deref(size) = buffer_size;                                                           \
    });                                                                                    \
  }                                                                                        \
  cusparseStatus_t name##_preprocess(cusparseHandle_t handle, __VA_ARGS__, void* buffer) { \
    return with_handle(handle, [&](Handle& h) {                                            \
      routine;                                                                             \
      h.queue(buffer, [](Operands&) {});                                                   \
    });                                                                                    \
  }                                                                                        \
  cusparseStatus_t name(cusparseHandle_t handle, __VA_ARGS__, void* buffer) {              \
    return with_handle(handle, [&](Handle& h) {                                            \
      require(buffer != nullptr || !(needs_buffer), "the buffer is null");                 \
      h.queue(buffer, routine);                                                            \
    });                                                                                    \
  }

WARPSAN_PRODUCT(cusparseSpMV, true,
                sparse_times_dense(h, op, plain, alpha, described(a), described(x), beta, described(y),
                                   compute_type, "x", "y"),
                cusparseOperation_t op, const void* alpha, cusparseConstSpMatDescr_t a,
                cusparseConstDnVecDescr_t x, const void* beta, cusparseDnVecDescr_t y,
                cudaDataType compute_type, cusparseSpMVAlg_t)
WARPSAN_PRODUCT(cusparseSpMM, false,
                sparse_times_dense(h, op_a, op_b, alpha, described(a), described(b), beta, described(c),
                                   compute_type, "B", "C"),
                cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                cusparseDnMatDescr_t c, cudaDataType compute_type, cusparseSpMMAlg_t)
WARPSAN_PRODUCT(cusparseSDDMM, false,
                sampled_product(h, op_a, op_b, alpha, described(a), described(b), beta, described(c),
                                compute_type),
                cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                cusparseSpMatDescr_t c, cudaDataType compute_type, cusparseSDDMMAlg_t)
