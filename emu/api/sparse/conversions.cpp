// Conversions among the sparse formats, and to dense matrices.
#include <algorithm>
#include <numeric>

#include "api/sparse/handles.h"

namespace warpsan::api::sparse {
namespace {

constexpr cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

int* written(Operands& use, int* first, std::size_t count, const char* name) {
  use.touch_all(first, sizeof(int), count, abi::access::writes, name);
  return first;
}

// From the row of each entry.
template <class Rows>
void write_offsets(Operands& use, const Rows& rows, int count, int base, int* offsets) {
  const std::span<int> all(written(use, offsets, count + std::size_t{1}, "the new array of offsets"),
                           count + std::size_t{1});
  std::ranges::fill(all, 0);
  all[0] = base;
  for (const std::int64_t row : rows) ++all[row + 1];
  std::partial_sum(all.begin(), all.end(), all.begin());
}

void require_shape(int nnz, int m, cusparseIndexBase_t base) {
  require(nnz >= 0 && m >= 0, "a size is negative");
  require_enumerator(base, CUSPARSE_INDEX_BASE_ONE, "cusparseIndexBase_t");
}

Routine to_columns(int m, int n, int nnz, const void* values, const int* offsets, const int* indices,
                   void* new_values, int* new_offsets, int* new_indices, cudaDataType type,
                   cusparseAction_t action, cusparseIndexBase_t base) {
  require_shape(nnz, std::min(m, n), base);
  require_enumerator(action, CUSPARSE_ACTION_NUMERIC, "cusparseAction_t");
  const SparseMatrix a{CUSPARSE_FORMAT_CSR,
                       m,
                       n,
                       nnz,
                       {offsets, CUSPARSE_INDEX_32I},
                       {indices, CUSPARSE_INDEX_32I},
                       values,
                       base,
                       &number_type(type)};
  return [=](Operands& use) {
    std::vector<Entry> entries =
        action == CUSPARSE_ACTION_NUMERIC ? read_entries(use, a, plain, "A") : read_pattern(use, a, "A");
    std::ranges::stable_sort(entries, {}, &Entry::column);
    std::vector<std::int64_t> columns(nnz);
    std::ranges::transform(entries, columns.begin(), &Entry::column);
    write_offsets(use, columns, n, base, new_offsets);
    std::ranges::transform(entries, written(use, new_indices, nnz, "the new array of indices"),
                           [&](const Entry& entry) { return static_cast<int>(entry.row + base); });
    SparseMatrix result = a;
    result.values = new_values;
    if (action == CUSPARSE_ACTION_NUMERIC) write_values(use, result, entries, "the result");
  };
}

Routine to_dense(const SparseMatrix& a, const DenseMatrix& b) {
  require(a.rows == b.rows && a.columns == b.columns, "A is {} by {}, and B {} by {}", a.rows, a.columns,
          b.rows, b.columns);
  require(a.type == b.type, cudaErrorNotSupported, "A is of {}, and B of {}", a.type->name, b.type->name);
  if (a.batch > 1 || b.batch > 1) unsupported("batches");
  return [=](Operands& use) {
    Table result(use, b, "B");
    for (const Entry& entry : read_entries(use, a, plain, "A")) result[entry.row][entry.column] = entry.value;
    result.write();
  };
}

}  // namespace
}  // namespace warpsan::api::sparse

using namespace warpsan::api::sparse;

cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* row_indices, int nnz, int m,
                                  int* offsets, cusparseIndexBase_t base) {
  return with_handle(handle, [&](Handle& h) {
    require_shape(nnz, m, base);
    h.queue(nullptr, [=](Operands& use) {
      const auto rows =
          read_indices(use, {row_indices, CUSPARSE_INDEX_32I}, nnz, m, base, "row", "the matrix");
      if (!std::ranges::is_sorted(rows))
        report(warpsan::Kind::api_error, use.routine(), "the matrix", "is not sorted by row");
      write_offsets(use, rows, m, base, offsets);
    });
  });
}

cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int nnz, int m,
                                  int* row_indices, cusparseIndexBase_t base) {
  return with_handle(handle, [&](Handle& h) {
    require_shape(nnz, m, base);
    h.queue(nullptr, [=](Operands& use) {
      const auto starts = read_offsets(use, {offsets, CUSPARSE_INDEX_32I}, m, nnz, base, "the matrix");
      int* rows = written(use, row_indices, nnz, "the new array of row indices");
      for (int row = 0; row < m; ++row) std::fill(rows + starts[row], rows + starts[row + 1], row + base);
    });
  });
}

cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int nnz,
                                               const void* values, const int* offsets, const int* indices,
                                               void* new_values, int* new_offsets, int* new_indices,
                                               cudaDataType type, cusparseAction_t action,
                                               cusparseIndexBase_t base, cusparseCsr2CscAlg_t, size_t* size) {
  return with_handle(handle, [&](Handle&) {
    to_columns(m, n, nnz, values, offsets, indices, new_values, new_offsets, new_indices, type, action, base);
    deref(size) = buffer_size;
  });
}

cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int nnz, const void* values,
                                    const int* offsets, const int* indices, void* new_values,
                                    int* new_offsets, int* new_indices, cudaDataType type,
                                    cusparseAction_t action, cusparseIndexBase_t base, cusparseCsr2CscAlg_t,
                                    void* buffer) {
  return with_handle(handle, [&](Handle& h) {
    h.queue(buffer, to_columns(m, n, nnz, values, offsets, indices, new_values, new_offsets, new_indices,
                               type, action, base));
  });
}

cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
                                                  cusparseDnMatDescr_t b, cusparseSparseToDenseAlg_t,
                                                  size_t* size) {
  return with_handle(handle, [&](Handle&) {
    to_dense(described(a), described(b));
    deref(size) = buffer_size;
  });
}

cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
                                       cusparseDnMatDescr_t b, cusparseSparseToDenseAlg_t, void* buffer) {
  return with_handle(handle, [&](Handle& h) { h.queue(buffer, to_dense(described(a), described(b))); });
}
