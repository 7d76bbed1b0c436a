// What lies behind cuSPARSE's handles and descriptors, and the frame of its calls.
#pragma once

#include <atomic>
#include <memory>

#include "api/library/status.h"
#include "api/sparse/matrices.h"
#include "runtime/context/handles.h"

namespace warpsan::api::sparse {

// No routine here needs a buffer. It asks for so many bytes, so that one that is freed or shared is noticed.
inline constexpr std::size_t buffer_size = 16;

// alpha or beta.
struct Factor {
  Scalar scalar;
  const NumberType* type;

  AnyNumber read(Operands& use) const;
};

struct Handle {
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;

  [[nodiscard]] Factor factor(const void* pointer, const NumberType& type) const;
  // The routine writes `buffer`, unless it is null.
  void queue(void* buffer, Routine routine) const;
};

// The descriptor of the older API.
struct Traits {
  cusparseMatrixType_t type = CUSPARSE_MATRIX_TYPE_GENERAL;
  cusparseFillMode_t fill = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
};

// Of a triangular solve or a factorisation.
struct Analysis {
  bool is_done = false;
  void* buffer = nullptr;
  std::atomic<int> zero_pivot = -1;  // Routines set it, in stream order.
};

struct LibraryState {
  template <class Descriptor, class Object>
  struct Descriptors : Handles<Descriptor, Object> {
    explicit Descriptors(const char* noun) : Handles<Descriptor, Object>(noun, cudaErrorInvalidValue) {}
  };

  Descriptors<cusparseHandle_t, Handle> handles{"cuSPARSE handle"};
  Descriptors<cusparseConstSpMatDescr_t, SparseMatrix> sparse_matrices{"sparse matrix's descriptor"};
  Descriptors<cusparseConstDnMatDescr_t, DenseMatrix> dense_matrices{"dense matrix's descriptor"};
  Descriptors<cusparseConstDnVecDescr_t, DenseMatrix> vectors{"vector's descriptor"};
  Descriptors<cusparseMatDescr_t, Traits> traits{"matrix descriptor"};
  Descriptors<void*, Analysis> analyses{"descriptor of the analysis"};
};

LibraryState& state();

inline SparseMatrix& described(cusparseConstSpMatDescr_t matrix) { return *state().sparse_matrices[matrix]; }
inline DenseMatrix& described(cusparseConstDnMatDescr_t matrix) { return *state().dense_matrices[matrix]; }
inline DenseMatrix& described(cusparseConstDnVecDescr_t vector) { return *state().vectors[vector]; }
inline Traits& described(cusparseMatDescr_t traits) { return *state().traits[traits]; }

// Returns its argument, if its sizes and enumerators make sense.
SparseMatrix checked(const SparseMatrix& matrix);

// Rows and columns, after an operation.
using Size = std::pair<std::int64_t, std::int64_t>;
Size size_after(cusparseOperation_t op, const SparseMatrix& matrix);

cusparseStatus_t status_of(cudaError_t error);

template <class Body>
cusparseStatus_t sparse_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return call_with_status(status_of, body, name);
}

template <class Body>
cusparseStatus_t with_handle(cusparseHandle_t handle, const Body& body,
                             const char* name = __builtin_FUNCTION()) {
  return sparse_call([&] { body(*state().handles[handle]); }, name);
}

}  // namespace warpsan::api::sparse
