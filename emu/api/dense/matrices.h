// Dense operands: their shapes as a call gives them, and the matrices once a routine has checked them.
#pragma once

#include <optional>
#include <vector>

#include "api/dense/elements.h"
#include "api/library/operands.h"
#include "include/libraries/cublas_functions.h"

namespace warpsan::api::dense {

using namespace library;

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Diagonal = cublasDiagType_t;
using Side = cublasSideMode_t;

// These check their arguments. `name` is that of the stride.
Shape matrix(int rows, int columns, int stride, const char* name, Op op = CUBLAS_OP_N);
Shape triangle(int n, int stride, const char* name, Fill fill, Diagonal diagonal = CUBLAS_DIAG_NON_UNIT);
Shape vector(int n, int increment = 1);
// The order of a square matrix that multiplies one of m rows and n columns from this side.
int order_on(Side side, int m, int n);

inline constexpr std::uint32_t reads = abi::access::reads, writes = abi::access::writes,
                               updates = reads | writes;

// An output is read only if it has a factor that is not zero.
inline std::uint32_t scaled_by(bool is_zero) { return is_zero ? writes : updates; }

struct Matrix {
  void* first;
  Type type;
  Shape shape;

  [[nodiscard]] int stride() const { return static_cast<int>(shape.stride); }
  [[nodiscard]] void* address(int row, int column) const {
    return static_cast<std::byte*>(first) + (column * shape.stride + row) * size_of(type);
  }
  [[nodiscard]] Number at(int row, int column) const {
    return load(type, first, column * shape.stride + row);
  }
  // Of the matrix after `op`.
  [[nodiscard]] Number at(Op op, int row, int column) const {
    return op == CUBLAS_OP_N ? at(row, column) : op == CUBLAS_OP_T ? at(column, row) : conj(at(column, row));
  }
  void set(int row, int column, Number value) const {
    store(type, first, column * shape.stride + row, value);
  }
};

// Checks the access, as Operands::touch does.
Matrix touch(Operands& use, const void* first, Type type, const Shape& shape, std::uint32_t flags,
             const char* name);

Number value_of(Operands& use, Type type, const Scalar& scalar);

// Between matrices with as many rows and columns, of any types.
void copy(const Matrix& from, const Matrix& to);

// A matrix without gaps in the host's memory, full of zeros at first.
class Scratch {
 public:
  Scratch(Type type, int rows, int columns);
  Scratch(Type type, const Matrix& original);
  Scratch(const Scratch&) = delete;

  const Matrix& operator*() const { return matrix_; }
  const Matrix* operator->() const { return &matrix_; }

 private:
  std::vector<std::byte> bytes_;
  Matrix matrix_;
};

// A matrix in a type that BLAS knows: itself if it has that type, or else a copy.
class Widened {
 public:
  Widened(Type type, const Matrix& original, bool keeps_values = true);

  const Matrix& operator*() const { return copy_ ? **copy_ : original_; }
  const Matrix* operator->() const { return &**this; }
  void store_back() const;

 private:
  Matrix original_;
  std::optional<Scratch> copy_;
};

// Where the matrices of a batch are.
struct Batch {
  const void* first;
  long long stride = 0;    // In elements.
  bool is_listed = false;  // Then `first` is an array of pointers on the device.

  const void* at(Operands& use, Type type, int index) const;
};

inline Batch listed(const void* pointers) { return {pointers, 0, true}; }

// The members of a batch run in no fixed order, so their outputs may not overlap. Their columns may
// interleave, as those of attention heads do.
void report_overlap(const Operands& use, const std::vector<Matrix>& outputs, const char* name);

}  // namespace warpsan::api::dense
