// The product that a call of cublasLtMatmul describes, checked as far as its descriptors go.
//
//   X = alpha scale_a scale_b op(A) op(B) + beta scale_c C + bias
//   D = scale_d activation(X)
//
// `aux` keeps X, or a mask of its signs, for the backward pass, whose activation is the gradient.
#pragma once

#include "api/blas/lt_descriptors.h"

namespace warpsan::api::blas {

struct Problem {
  // The parts of a cublasLtEpilogue_t.
  enum Step : int {
    relu = 2,
    add_bias = 4,
    relu_gradient = 8,
    sum_rows = 16,
    gelu = 32,
    gelu_gradient = 64,
    uses_aux = 128,
    sum_a = 256,
    sum_b = 512,
    uses_bias = add_bias | sum_rows | sum_a | sum_b,
    uses_mask = relu | relu_gradient,
    is_backward = relu_gradient | gelu_gradient
  };

  Problem(cublasLtMatmulDesc_t description, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
          cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d);

  [[nodiscard]] bool has(Step step) const { return (how.epilogue & step) != 0; }
  [[nodiscard]] bool has_epilogue() const { return how.epilogue != CUBLASLT_EPILOGUE_DEFAULT; }
  [[nodiscard]] Type bias_type() const;
  [[nodiscard]] Type aux_type() const {
    return how.aux_type == unset ? d.type : static_cast<Type>(how.aux_type);
  }

  Matmul how;
  LaidOut a, b, c, d;
  Op op_a, op_b;
  Type scalars;
  int m, n, k;

 private:
  void check_sizes() const;
  void check_types() const;
  void check_8_bit_floats() const;
  void check_epilogue() const;
};

}  // namespace warpsan::api::blas
