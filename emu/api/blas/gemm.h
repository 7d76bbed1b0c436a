// The matrix product that cuBLAS and cuBLASLt share.
#pragma once

#include "api/blas/blas.h"

namespace warpsan::api::blas {

// The type of alpha and beta for real elements.
Type scalar_type_of(cublasComputeType_t compute);

// Whether cuBLAS multiplies elements of `in` into `out` with scalars of this type.
bool has_gemm(Type in, Type out, Type scalars);

// C = alpha op(A) op(B) + beta C, of matrices that have been checked. With alpha zero, A and B are not read.
// Narrow types are widened, multiplied by the system's BLAS, and rounded once at the end.
void multiply(Number alpha, Op op_a, const Matrix& a, Op op_b, const Matrix& b, Number beta, const Matrix& c);

}  // namespace warpsan::api::blas
