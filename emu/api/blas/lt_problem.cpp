// Which products cuBLASLt accepts, and the search for an algorithm, of which there is one.
#include "api/blas/lt_problem.h"

#include "api/blas/gemm.h"

namespace warpsan::api::blas {
namespace {

template <class Enum>
Enum enumerator(int value, Enum last, const char* type) {
  require_enumerator(value, last, type);
  return static_cast<Enum>(value);
}

void describe_algorithm(cublasLtMatmulHeuristicResult_t* result) {
  deref(result).workspaceSize = 0;
  result->state = CUBLAS_STATUS_SUCCESS;
  result->wavesCount = 1;
}

void search(const Handle&, cublasLtMatmulDesc_t description, cublasLtMatrixLayout_t a,
            cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
            cublasLtMatmulPreference_t preference, int room, cublasLtMatmulHeuristicResult_t* results,
            int* count) {
  deref(count) = 0;
  require(room > 0, "requestedAlgoCount is {}", room);
  contents_of<Preference>(preference);
  const Problem checked(description, a, b, c, d);
  describe_algorithm(results);
  assign(&results->algo, Algorithm());
  for (int i = 1; i < room; ++i) results[i].state = CUBLAS_STATUS_NOT_INITIALIZED;
  *count = 1;
}

void check_algorithm(const Handle&, cublasLtMatmulDesc_t description, cublasLtMatrixLayout_t a,
                     cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                     const cublasLtMatmulAlgo_t* algorithm, cublasLtMatmulHeuristicResult_t* result) {
  deref(algorithm, "the algorithm");
  const Problem checked(description, a, b, c, d);
  describe_algorithm(result);
}

void list_algorithms(const Handle&, cublasComputeType_t, Type, Type, Type, Type, Type, int room, int* ids,
                     int* count) {
  require(room > 0, "requestedAlgoCount is {}", room);
  deref(ids) = 0;
  deref(count) = 1;
}

// A program may name one that it found on a GPU.
void name_algorithm(const Handle&, cublasComputeType_t, Type, Type, Type, Type, Type, int id,
                    cublasLtMatmulAlgo_t* result) {
  require(id >= 0, "{} is not the number of an algorithm", id);
  assign(result, Algorithm{.id = static_cast<std::uint32_t>(id)});
}

}  // namespace

Problem::Problem(cublasLtMatmulDesc_t description, cublasLtMatrixLayout_t of_a, cublasLtMatrixLayout_t of_b,
                 cublasLtMatrixLayout_t of_c, cublasLtMatrixLayout_t of_d)
    : how(contents_of<Matmul>(description)),
      a(contents_of<Layout>(of_a), "A"),
      b(contents_of<Layout>(of_b), "B"),
      c(contents_of<Layout>(of_c ? of_c : of_d), "C"),
      d(contents_of<Layout>(of_d), "D"),
      op_a(enumerator(how.op_a, CUBLAS_OP_C, "cublasOperation_t")),
      op_b(enumerator(how.op_b, CUBLAS_OP_C, "cublasOperation_t")),
      scalars(enumerator(how.scale_type, CUDA_R_4F_E2M1, "cudaDataType")),
      m(d.size().first),
      n(d.size().second),
      k(a.size(op_a).second) {
  require_enumerator(how.pointer_mode, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST,
                     "cublasLtPointerMode_t");
  check_sizes();
  check_types();
  check_epilogue();
}

Type Problem::bias_type() const {
  if (how.bias_type != unset) return static_cast<Type>(how.bias_type);
  if (is_fp8(a.type)) return is_16_bit(c.type) ? c.type : CUDA_R_16BF;
  return d.type == CUDA_R_8I ? type_S : d.type;
}

void Problem::check_sizes() const {
  require(a.size(op_a) == std::pair(m, k) && b.size(op_b) == std::pair(k, n) && c.size() == d.size(),
          "the sizes do not fit: op(A) is {} by {}, op(B) {} by {}, C {} by {}, and D {} by {}",
          a.size(op_a).first, k, b.size(op_b).first, b.size(op_b).second, c.size().first, c.size().second, m,
          n);
  for (const LaidOut* each : {&a, &b, &c}) {
    require(each->batch_count == d.batch_count, "the batch has {} matrices {} and {} matrices D",
            each->batch_count, each->name, d.batch_count);
  }
  require(c.by_rows == d.by_rows, "C and D must be stored in the same order");
  require(how.op_c == CUBLAS_OP_N, cudaErrorNotSupported, "C cannot be transposed");
  if (how.fill != CUBLAS_FILL_MODE_FULL) unsupported("a product that fills one triangle");
}

void Problem::check_types() const {
  const Type compute = scalar_type_of(static_cast<cublasComputeType_t>(how.compute));
  const bool is_to_bytes = compute == CUDA_R_32I && scalars == type_S;
  require(real_part_of(scalars) == compute || is_to_bytes,
          "the scale type does not go with the compute type");
  require(c.type == d.type || is_fp8(d.type), "C and D have different types");
  require(is_fp8(d.type) || (!how.d_scale && !how.d_largest),
          "only a D of 8-bit floats has a scale and an amax");
  if (is_fp8(a.type) && is_fp8(b.type)) return check_8_bit_floats();
  require(!how.a_scale && !how.b_scale && !how.c_scale, "only products of 8-bit floats have scales");
  require(a.type == b.type &&
              (is_to_bytes ? a.type == CUDA_R_8I && d.type == CUDA_R_8I : has_gemm(a.type, d.type, scalars)),
          cudaErrorNotSupported, "cuBLASLt has no product for these types of A, B, D and the computation");
  if (!is_complex(d.type)) return;
  if (how.pointer_mode > CUBLASLT_POINTER_MODE_DEVICE) unsupported("a vector of complex alphas");
  if ((op_a == CUBLAS_OP_C && a.by_rows != d.by_rows) || (op_b == CUBLAS_OP_C && b.by_rows != d.by_rows))
    unsupported("the conjugate of a matrix that is stored in another order than D");
}

void Problem::check_8_bit_floats() const {
  const bool is_wide = a.type == CUDA_R_8F_E5M2 || b.type == CUDA_R_8F_E5M2;
  const bool has_output = is_fp8(d.type) ? is_16_bit(c.type) && (d.type == CUDA_R_8F_E4M3 || is_wide)
                                         : is_16_bit(d.type) || d.type == type_S;
  require(scalars == type_S && has_output && (a.type == CUDA_R_8F_E4M3 || b.type == CUDA_R_8F_E4M3),
          cudaErrorNotSupported, "cuBLASLt has no product for these types of A, B, C, D and the computation");
  require(a.stored(op_a) != CUBLAS_OP_N && b.stored(op_b) == CUBLAS_OP_N, cudaErrorNotSupported,
          "with 8-bit floats, A must be transposed and B must not");
  for (const LaidOut* each : {&a, &b, &c, &d}) {
    require(each->shape.stride * size_of(each->type) % 16 == 0, cudaErrorNotSupported,
            "with 8-bit floats, the leading dimension of {} must be a multiple of 16 bytes", each->name);
  }
  const auto is_known = [](int mode) {
    return mode == CUBLASLT_MATMUL_MATRIX_SCALE_SCALAR_32F ||
           mode == CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F;
  };
  if (!is_known(how.a_scale_mode) || !is_known(how.b_scale_mode) || how.out_scale || how.c_scale_mode != 0 ||
      how.d_scale_mode != 0 || how.aux_scale_mode != 0)
    unsupported("scales for blocks of a matrix");
}

void Problem::check_epilogue() const {
  if (!has_epilogue()) return;
  const int activation = how.epilogue & ~(add_bias | uses_aux), gradient = how.epilogue & ~sum_rows;
  require(activation == relu || activation == gelu || how.epilogue == add_bias || how.epilogue == sum_a ||
              how.epilogue == sum_b || gradient == CUBLASLT_EPILOGUE_DRELU ||
              gradient == CUBLASLT_EPILOGUE_DGELU,
          "{} is not a cublasLtEpilogue_t", how.epilogue);
  require(!d.by_rows, cudaErrorNotSupported, "an epilogue needs D to be stored by columns");
  require(d.type != CUDA_R_32I && !is_complex(d.type), cudaErrorNotSupported,
          "no epilogue takes this type of D");
  require(!has(sum_a) || a.stored(op_a) == CUBLAS_OP_N, cudaErrorNotSupported,
          "with CUBLASLT_EPILOGUE_BGRADA, A must not be transposed");
  require(!has(sum_b) || b.stored(op_b) != CUBLAS_OP_N, cudaErrorNotSupported,
          "with CUBLASLT_EPILOGUE_BGRADB, B must be transposed");
  if (has(uses_bias)) {
    size_of(bias_type());
    require(is_fp8(a.type) || !is_16_bit(d.type) || bias_type() == d.type,
            "the bias must have the type of D");
  }
  if (has(uses_aux)) {
    size_of(aux_type());
    require(how.aux_stride >= m, "the leading dimension of aux is {}, and D has {} rows", how.aux_stride, m);
    require(!has(uses_mask) || (how.aux_stride % 128 == 0 && how.aux_batch_stride % 128 == 0),
            "the strides of ReLU's mask count bits, and must be multiples of 128");
    narrowed(how.aux_stride);
  }
}

}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

// clang-format off
WARPSAN_EXPORT(cublasLtMatmulAlgoGetHeuristic, "cublasLtMatmulAlgoGetHeuristic", 10, search)
WARPSAN_EXPORT(cublasLtMatmulAlgoCheck, "cublasLtMatmulAlgoCheck", 8, check_algorithm)
WARPSAN_EXPORT(cublasLtMatmulAlgoGetIds, "cublasLtMatmulAlgoGetIds", 10, list_algorithms)
WARPSAN_EXPORT(cublasLtMatmulAlgoInit, "cublasLtMatmulAlgoInit", 9, name_algorithm)
// clang-format on
