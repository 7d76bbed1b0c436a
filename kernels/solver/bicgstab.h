// Solves A x = b on the GPU by van der Vorst's BiCGSTAB, without a preconditioner. For C and C++.
//
// A is square and need not be symmetric. All arrays are in host memory. `x` holds the first guess, and gets
// the last iterate; after a breakdown, the best of those whose true residual was computed.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-redundant-void-arg)

typedef enum bicgstab_status {
  BICGSTAB_OK = 0,               // For a solve: the true residual is within the tolerance.
  BICGSTAB_ITERATION_LIMIT = 1,  // It was not, after `max_iterations`.
  BICGSTAB_BREAKDOWN = 2,        // A division by zero or an overflow that a restart does not get past.
  BICGSTAB_STAGNATION = 3,       // Rounding keeps the true residual above the tolerance.
  // After these, `x` is unchanged and bicgstab_last_error() says what is wrong.
  BICGSTAB_BAD_INPUT = 4,
  BICGSTAB_SYSTEM_ERROR = 5  // CUDA failed, or memory ran out.
} bicgstab_status;

typedef enum bicgstab_layout { BICGSTAB_ROW_MAJOR = 0, BICGSTAB_COLUMN_MAJOR = 1 } bicgstab_layout;

typedef struct bicgstab_result {
  int iterations;
  int restarts;     // After a breakdown, or when the recurrence had drifted from the true residual.
  double residual;  // |b - A x| / |b|, computed anew in double from the `x` that is returned.
} bicgstab_result;

// Row i has the entries from row_starts[i] up to row_starts[i + 1], in any order; entries of one place add
// up. Indices count from row_starts[0], which is 0 or 1. `result` may be null.
bicgstab_status bicgstab_csr_f64(int n, const int* row_starts, const int* columns, const double* values,
                                 const double* b, double* x, double tolerance, int max_iterations,
                                 bicgstab_result* result);
bicgstab_status bicgstab_csr_f32(int n, const int* row_starts, const int* columns, const float* values,
                                 const float* b, float* x, double tolerance, int max_iterations,
                                 bicgstab_result* result);

// `stride` is the number of elements from one row, or column, to the next.
bicgstab_status bicgstab_dense_f64(int n, const double* a, int stride, bicgstab_layout layout,
                                   const double* b, double* x, double tolerance, int max_iterations,
                                   bicgstab_result* result);
bicgstab_status bicgstab_dense_f32(int n, const float* a, int stride, bicgstab_layout layout, const float* b,
                                   float* x, double tolerance, int max_iterations, bicgstab_result* result);

// In CSR form, with indices from 0, each row in the order of its columns, and no place twice.
typedef struct bicgstab_matrix {
  int row_count;
  int column_count;
  int* row_starts;
  int* columns;
  double* values;
} bicgstab_matrix;

// Reads any real, integer or pattern matrix in Matrix Market's format. The error for a malformed file starts
// with "PATH:LINE: ". On failure `*matrix` is all zeros.
bicgstab_status bicgstab_read_matrix_market(const char* path, bicgstab_matrix* matrix);
void bicgstab_free_matrix(bicgstab_matrix* matrix);

// "converged", "breakdown" and so on.
const char* bicgstab_status_name(bicgstab_status status);

// About the calling thread's latest solve or read, and valid until its next. Empty unless that was refused.
const char* bicgstab_last_error(void);

// NOLINTEND(modernize-redundant-void-arg)

#ifdef __cplusplus
}
#endif
