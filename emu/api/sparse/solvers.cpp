// Triangular solves, and the incomplete LU factorisation that makes their matrices.
#include <algorithm>

#include "api/sparse/handles.h"

namespace warpsan::api::sparse {
namespace {

using Op = cusparseOperation_t;

constexpr Op plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

template <class Descriptor>
void create_analysis(Descriptor* descriptor) {
  Descriptor& result = deref(descriptor);
  result = static_cast<Descriptor>(state().analyses.add(std::make_shared<Analysis>()));
}

void analyse(const Handle& h, Analysis& analysis, void* buffer, Routine routine) {
  require(buffer != nullptr, "the buffer is null");
  h.queue(buffer, std::move(routine));
  analysis.is_done = true;
  analysis.buffer = buffer;
}

Analysis& finished(void* descriptor) {
  Analysis& analysis = *state().analyses[descriptor];
  require(analysis.is_done, "the matrix has not been analysed with this descriptor");
  return analysis;
}

// Solves op(a) * c = alpha * op(b) by substitution. Entries of the other triangle are ignored.
Routine triangular_solve(const Handle& h, Op op_a, Op op_b, const void* alpha, const SparseMatrix& a,
                         const DenseMatrix& stored_b, const DenseMatrix& c, cudaDataType compute_type) {
  const DenseMatrix b = stored_b.after(op_b);
  const NumberType& type = number_type(compute_type);
  require(size_after(op_a, a) == Size(c.rows, c.rows) && b.rows == c.rows && b.columns == c.columns,
          "the matrix is {} by {}, the right-hand side {} by {}, and the solution {} by {}", a.rows,
          a.columns, b.rows, b.columns, c.rows, c.columns);
  require(a.type == &type && b.type == &type && c.type == &type && type.size >= (type.is_complex ? 8U : 4U) &&
              type.id != CUDA_R_32I,
          cudaErrorNotSupported, "all operands must have the compute type, of 32-bit or 64-bit floats");
  if (a.batch > 1 || b.batch > 1 || c.batch > 1) unsupported("batches");
  return [=, alpha = h.factor(alpha, type)](Operands& use) {
    const bool is_lower = (a.fill == CUSPARSE_FILL_MODE_LOWER) == (op_a == plain);
    const auto precedes = [&](std::int64_t i, std::int64_t j) { return is_lower ? i < j : i > j; };
    std::vector<Entry> entries = read_entries(use, a, op_a, "A");
    std::ranges::stable_sort(entries, precedes, &Entry::row);
    Table given(use, b, "the right-hand side"), solution(use, c, "the solution");
    given.read(op_b == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
    const AnyNumber scale = alpha.read(use);
    std::ranges::transform(given.all(), solution.all().begin(),
                           [&](AnyNumber number) { return times(scale, number); });
    auto entry = entries.begin();
    for (std::int64_t i = 0; i < c.rows; ++i) {
      const std::int64_t row = is_lower ? i : c.rows - 1 - i;
      AnyNumber pivot = 0;
      for (; entry != entries.end() && entry->row == row; ++entry) {
        if (entry->column == row) pivot += entry->value;
        if (!precedes(entry->column, row)) continue;
        for (std::int64_t j = 0; j < c.columns; ++j)
          solution[row][j] -= times(entry->value, solution[entry->column][j]);
      }
      if (a.diagonal == CUSPARSE_DIAG_TYPE_UNIT) continue;
      for (AnyNumber& number : solution[row]) number = quotient(number, pivot);
    }
    solution.write();
  };
}

// On a GPU the analysis lives in its buffer, which every solve reads.
void solve(const Handle& h, const Analysis& analysis, Routine routine) {
  h.queue(nullptr, [buffer = analysis.buffer, routine = std::move(routine)](Operands& use) {
    use.touch_all(buffer, 1, buffer_size, abi::access::reads, "the buffer of the analysis");
    routine(use);
  });
}

SparseMatrix square(int m, int nnz, cusparseMatDescr_t traits, const void* values, const int* offsets,
                    const int* indices, cudaDataType type) {
  require_or(CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
             described(traits).type == CUSPARSE_MATRIX_TYPE_GENERAL,
             "the matrix must be of the general type");
  return checked({CUSPARSE_FORMAT_CSR,
                  m,
                  m,
                  nnz,
                  {offsets, CUSPARSE_INDEX_32I},
                  {indices, CUSPARSE_INDEX_32I},
                  values,
                  described(traits).base,
                  &number_type(type)});
}

// A matrix in CSR order with sorted rows.
class SortedRows {
 public:
  SortedRows(Operands& use, std::int64_t rows, std::span<Entry> entries) : rows_(rows), diagonal_(rows) {
    for (Entry& entry : entries) {
      std::span<Entry>& row = rows_[entry.row];
      if (!row.empty() && row.back().column >= entry.column)
        use.fault(
            Kind::api_error, "A",
            fmt::format("has column indices that do not rise, at position {}", &entry - entries.data()));
      row = {row.empty() ? &entry : row.data(), row.size() + 1};
      if (entry.row == entry.column) diagonal_[entry.row] = &entry;
    }
  }

  // Gaussian elimination that drops whatever has no entry to go into.
  void factorise() {
    for (const std::span<Entry> row : rows_) {
      for (auto left = row.begin(); left != row.end() && left->column < left->row; ++left) {
        const Entry* pivot = diagonal_[left->column];
        left->value = quotient(left->value, pivot ? pivot->value : 0);
        const std::span<Entry> above = rows_[left->column];
        for (Entry& right : std::span(left + 1, row.end())) {
          const auto found = std::ranges::lower_bound(above, right.column, {}, &Entry::column);
          if (found != above.end() && found->column == right.column)
            right.value -= times(left->value, found->value);
        }
      }
    }
  }

  // The first row whose diagonal entry is missing, or also one where it is zero. -1 if there is none.
  [[nodiscard]] int zero_pivot(bool has_values, int base) const {
    const auto found = std::ranges::find_if(
        diagonal_, [&](const Entry* entry) { return !entry || (has_values && entry->value == 0.0); });
    return found == diagonal_.end() ? -1 : static_cast<int>(found - diagonal_.begin()) + base;
  }

 private:
  std::vector<std::span<Entry>> rows_;
  std::vector<const Entry*> diagonal_;
};

Routine incomplete_lu(const SparseMatrix& a, csrilu02Info_t info, bool factorises) {
  return [=, analysis = state().analyses[info]](Operands& use) {
    std::vector<Entry> entries = factorises ? read_entries(use, a, plain, "A") : read_pattern(use, a, "A");
    SortedRows rows(use, a.rows, entries);
    if (factorises) {
      rows.factorise();
      write_values(use, a, entries, "A");
    }
    analysis->zero_pivot = rows.zero_pivot(factorises, a.base);
  };
}

}  // namespace
}  // namespace warpsan::api::sparse

using namespace warpsan::api::sparse;

// `routine` is an expression of the parameters that follow it.
#define WARPSAN_SOLVE(name, routine, ...)                                                                 \
  cusparseStatus_t name##_createDescr(name##Descr_t* analysis) {                                          \
    return sparse_call([&] { create_analysis(analysis); });                                               \
  }                                                                                                       \
  cusparseStatus_t name##_destroyDescr(name##Descr_t analysis) {                                          \
    return sparse_call([&] { state().analyses.remove(analysis); });                                       \
  }                                                                                                       \
  cusparseStatus_t name##_bufferSize(cusparseHandle_t handle, __VA_ARGS__, name##Descr_t, size_t* size) { \
    return with_handle(handle, [&](Handle& h) {                                                           \
      routine;                                                                                            \
      deref(size) = buffer_size;                                                                          \
    });                                                                                                   \
  }                                                                                                       \
  cusparseStatus_t name##_analysis(cusparseHandle_t handle, __VA_ARGS__, name##Descr_t analysis,          \
                                   void* buffer) {                                                        \
    return with_handle(handle, [&](Handle& h) {                                                           \
      routine;                                                                                            \
      analyse(h, *state().analyses[analysis], buffer,                                                     \
              [matrix = described(a)](Operands& use) { read_pattern(use, matrix, "A"); });                \
    });                                                                                                   \
  }                                                                                                       \
  cusparseStatus_t name##_solve(cusparseHandle_t handle, __VA_ARGS__, name##Descr_t analysis) {           \
    return with_handle(handle, [&](Handle& h) { solve(h, finished(analysis), routine); });                \
  }

WARPSAN_SOLVE(cusparseSpSV,
              triangular_solve(h, op, plain, alpha, described(a), described(x), described(y), compute_type),
              cusparseOperation_t op, const void* alpha, cusparseConstSpMatDescr_t a,
              cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType compute_type,
              cusparseSpSVAlg_t)
WARPSAN_SOLVE(cusparseSpSM,
              triangular_solve(h, op_a, op_b, alpha, described(a), described(b), described(c), compute_type),
              cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
              cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c,
              cudaDataType compute_type, cusparseSpSMAlg_t)

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info) {
  return sparse_call([&] { create_analysis(info); });
}

cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info) {
  return sparse_call([&] { state().analyses.remove(info); });
}

cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info, int* position) {
  return with_handle(handle, [&](const Handle& h) {
    const std::shared_ptr<Analysis> analysis = state().analyses[info];
    deref(position);
    const bool is_on_device = h.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE;
    if (!is_on_device)
      require_host_pointer(position, "the position",
                           "the handle's pointer mode is CUSPARSE_POINTER_MODE_HOST");
    run_now(h.stream, [&](Operands& use) {
      *(is_on_device ? use.write(position, {1, 1, 1}, "the position") : position) = analysis->zero_pivot;
    });
    if (analysis->zero_pivot >= 0) throw Rejection<cusparseStatus_t>{CUSPARSE_STATUS_ZERO_PIVOT, {}};
  });
}

#define WARPSAN_ILU(name, T, type)                                                                          \
  cusparseStatus_t name##_bufferSize(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t traits,    \
                                     T* values, const int* offsets, const int* indices, csrilu02Info_t,     \
                                     int* size) {                                                           \
    return with_handle(handle, [&](Handle&) {                                                               \
      square(m, nnz, traits, values, offsets, indices, type);                                               \
      deref(size) = buffer_size;                                                                            \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t name##_analysis(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t traits,      \
                                   const T* values, const int* offsets, const int* indices,                 \
                                   csrilu02Info_t info, cusparseSolvePolicy_t, void* buffer) {              \
    return with_handle(handle, [&](Handle& h) {                                                             \
      analyse(h, *state().analyses[info], buffer,                                                           \
              incomplete_lu(square(m, nnz, traits, values, offsets, indices, type), info, false));          \
    });                                                                                                     \
  }                                                                                                         \
  cusparseStatus_t name(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t traits, T* values,      \
                        const int* offsets, const int* indices, csrilu02Info_t info, cusparseSolvePolicy_t, \
                        void* buffer) {                                                                     \
    return with_handle(handle, [&](Handle& h) {                                                             \
      finished(info);                                                                                       \
      h.queue(buffer, incomplete_lu(square(m, nnz, traits, values, offsets, indices, type), info, true));   \
    });                                                                                                     \
  }

WARPSAN_ILU(cusparseScsrilu02, float, CUDA_R_32F)
WARPSAN_ILU(cusparseDcsrilu02, double, CUDA_R_64F)
WARPSAN_ILU(cusparseCcsrilu02, cuComplex, CUDA_C_32F)
WARPSAN_ILU(cusparseZcsrilu02, cuDoubleComplex, CUDA_C_64F)
