// What cuBLAS's batched LU and cuSOLVER share: the factorisation itself, and LAPACK's way with bad arguments.
#pragma once

#include <functional>
#include <vector>

#include "api/dense/exports.h"
#include "api/dense/matrices.h"

namespace warpsan::api::dense {

// Checks a routine's parameters in their order. For a bad one, `blame` gets minus its position, from 1, for
// the routine's `info`, and the call fails.
class Parameters {
 public:
  explicit Parameters(std::function<void(int)> blame) : blame_(std::move(blame)) {}

  Parameters& skip();
  Parameters& within(const char* name, int value, int least, int most);
  Parameters& size(const char* name, int value);
  // Two parameters: a matrix, and its stride.
  Parameters& stride(const char* name, int value, int rows);

 private:
  std::function<void(int)> blame_;
  int position_ = 0;
};

// Factors in place. Where `pivots` is null, no rows are exchanged. Returns the position, from 1, of the first
// zero on the diagonal of U, or 0.
int factor_lu(Operands& use, const Matrix& a, Indices pivots);

// Checks and returns the pivots of n rows. Null stands for those that exchange none.
std::vector<int> read_pivots(Operands& use, Indices pivots, int n);

}  // namespace warpsan::api::dense
