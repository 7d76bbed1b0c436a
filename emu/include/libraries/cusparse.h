/* cuSPARSE. The functions in warpsan/cusparse_unsupported.inc link, and give `unsupported` when called. */
#ifndef CUSPARSE_H_
#define CUSPARSE_H_

#include <stdint.h>
#include <stdio.h>

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuda_fp16.h"
#endif

#define CUSPARSEAPI /* Programs test it. */
#define CUSPARSE_VER_MAJOR 12
#define CUSPARSE_VER_MINOR 6
#define CUSPARSE_VER_PATCH 3
#define CUSPARSE_VER_BUILD 3
#define CUSPARSE_VERSION (CUSPARSE_VER_MAJOR * 1000 + CUSPARSE_VER_MINOR * 100 + CUSPARSE_VER_PATCH)

typedef enum {
  CUSPARSE_STATUS_SUCCESS,
  CUSPARSE_STATUS_NOT_INITIALIZED,
  CUSPARSE_STATUS_ALLOC_FAILED,
  CUSPARSE_STATUS_INVALID_VALUE,
  CUSPARSE_STATUS_ARCH_MISMATCH,
  CUSPARSE_STATUS_MAPPING_ERROR,
  CUSPARSE_STATUS_EXECUTION_FAILED,
  CUSPARSE_STATUS_INTERNAL_ERROR,
  CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED,
  CUSPARSE_STATUS_ZERO_PIVOT,
  CUSPARSE_STATUS_NOT_SUPPORTED,
  CUSPARSE_STATUS_INSUFFICIENT_RESOURCES
} cusparseStatus_t;
typedef enum { CUSPARSE_POINTER_MODE_HOST, CUSPARSE_POINTER_MODE_DEVICE } cusparsePointerMode_t;
typedef enum { CUSPARSE_ACTION_SYMBOLIC, CUSPARSE_ACTION_NUMERIC } cusparseAction_t;
typedef enum {
  CUSPARSE_MATRIX_TYPE_GENERAL,
  CUSPARSE_MATRIX_TYPE_SYMMETRIC,
  CUSPARSE_MATRIX_TYPE_HERMITIAN,
  CUSPARSE_MATRIX_TYPE_TRIANGULAR
} cusparseMatrixType_t;
typedef enum { CUSPARSE_FILL_MODE_LOWER, CUSPARSE_FILL_MODE_UPPER } cusparseFillMode_t;
typedef enum { CUSPARSE_DIAG_TYPE_NON_UNIT, CUSPARSE_DIAG_TYPE_UNIT } cusparseDiagType_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum {
  CUSPARSE_OPERATION_NON_TRANSPOSE,
  CUSPARSE_OPERATION_TRANSPOSE,
  CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
} cusparseOperation_t;
typedef enum { CUSPARSE_DIRECTION_ROW, CUSPARSE_DIRECTION_COLUMN } cusparseDirection_t;
typedef enum { CUSPARSE_SOLVE_POLICY_NO_LEVEL, CUSPARSE_SOLVE_POLICY_USE_LEVEL } cusparseSolvePolicy_t;
typedef enum { CUSPARSE_COLOR_ALG0, CUSPARSE_COLOR_ALG1 } cusparseColorAlg_t;
typedef enum { CUSPARSE_CSR2CSC_ALG1 = 1, CUSPARSE_CSR2CSC_ALG_DEFAULT = 1 } cusparseCsr2CscAlg_t;
typedef enum {
  CUSPARSE_FORMAT_CSR = 1,
  CUSPARSE_FORMAT_CSC = 2,
  CUSPARSE_FORMAT_COO = 3,
  CUSPARSE_FORMAT_BLOCKED_ELL = 5,
  CUSPARSE_FORMAT_BSR = 6,
  CUSPARSE_FORMAT_SLICED_ELLPACK = 7
} cusparseFormat_t;
typedef enum { CUSPARSE_ORDER_COL = 1, CUSPARSE_ORDER_ROW = 2 } cusparseOrder_t;
typedef enum { CUSPARSE_INDEX_16U = 1, CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I = 3 } cusparseIndexType_t;
typedef enum { CUSPARSE_SPMAT_FILL_MODE, CUSPARSE_SPMAT_DIAG_TYPE } cusparseSpMatAttribute_t;
typedef enum { CUSPARSE_SPARSETODENSE_ALG_DEFAULT } cusparseSparseToDenseAlg_t;
typedef enum { CUSPARSE_DENSETOSPARSE_ALG_DEFAULT } cusparseDenseToSparseAlg_t;
typedef enum {
  CUSPARSE_SPMV_ALG_DEFAULT,
  CUSPARSE_SPMV_COO_ALG1,
  CUSPARSE_SPMV_CSR_ALG1,
  CUSPARSE_SPMV_CSR_ALG2,
  CUSPARSE_SPMV_COO_ALG2,
  CUSPARSE_SPMV_SELL_ALG1,
  CUSPARSE_SPMV_BSR_ALG1
} cusparseSpMVAlg_t;
typedef enum { CUSPARSE_SPSV_ALG_DEFAULT } cusparseSpSVAlg_t;
typedef enum { CUSPARSE_SPSV_UPDATE_GENERAL, CUSPARSE_SPSV_UPDATE_DIAGONAL } cusparseSpSVUpdate_t;
typedef enum { CUSPARSE_SPSM_ALG_DEFAULT } cusparseSpSMAlg_t;
typedef enum { CUSPARSE_SPSM_UPDATE_GENERAL, CUSPARSE_SPSM_UPDATE_DIAGONAL } cusparseSpSMUpdate_t;
typedef enum {
  CUSPARSE_SPMM_ALG_DEFAULT = 0,
  CUSPARSE_SPMM_COO_ALG1 = 1,
  CUSPARSE_SPMM_COO_ALG2 = 2,
  CUSPARSE_SPMM_COO_ALG3 = 3,
  CUSPARSE_SPMM_CSR_ALG1 = 4,
  CUSPARSE_SPMM_COO_ALG4 = 5,
  CUSPARSE_SPMM_CSR_ALG2 = 6,
  CUSPARSE_SPMM_CSR_ALG3 = 12,
  CUSPARSE_SPMM_BLOCKED_ELL_ALG1 = 13,
  CUSPARSE_SPMM_BSR_ALG1 = 14
} cusparseSpMMAlg_t;
typedef enum {
  CUSPARSE_SPGEMM_DEFAULT,
  CUSPARSE_SPGEMM_CSR_ALG_DETERMINITIC,
  CUSPARSE_SPGEMM_CSR_ALG_NONDETERMINITIC,
  CUSPARSE_SPGEMM_ALG1,
  CUSPARSE_SPGEMM_ALG2,
  CUSPARSE_SPGEMM_ALG3
} cusparseSpGEMMAlg_t;
typedef enum { CUSPARSE_SDDMM_ALG_DEFAULT } cusparseSDDMMAlg_t;
typedef enum { CUSPARSE_SPMM_OP_ALG_DEFAULT } cusparseSpMMOpAlg_t;

typedef struct cusparseContext* cusparseHandle_t;
typedef struct cusparseMatDescr* cusparseMatDescr_t;
typedef struct cusparseDnVecDescr* cusparseDnVecDescr_t;
typedef struct cusparseDnMatDescr* cusparseDnMatDescr_t;
typedef struct cusparseSpVecDescr* cusparseSpVecDescr_t;
typedef struct cusparseSpMatDescr* cusparseSpMatDescr_t;
typedef struct cusparseSpSVDescr* cusparseSpSVDescr_t;
typedef struct cusparseSpSMDescr* cusparseSpSMDescr_t;
typedef struct cusparseSpGEMMDescr* cusparseSpGEMMDescr_t;
typedef const struct cusparseDnVecDescr* cusparseConstDnVecDescr_t;
typedef const struct cusparseDnMatDescr* cusparseConstDnMatDescr_t;
typedef const struct cusparseSpVecDescr* cusparseConstSpVecDescr_t;
typedef const struct cusparseSpMatDescr* cusparseConstSpMatDescr_t;
typedef struct csrilu02Info* csrilu02Info_t;
typedef struct csric02Info* csric02Info_t;
typedef struct bsrilu02Info* bsrilu02Info_t;
typedef struct bsric02Info* bsric02Info_t;
typedef struct bsrsv2Info* bsrsv2Info_t;
typedef struct bsrsm2Info* bsrsm2Info_t;
typedef struct csru2csrInfo* csru2csrInfo_t;
typedef struct pruneInfo* pruneInfo_t;
typedef struct cusparseColorInfo* cusparseColorInfo_t;
typedef struct cusparseSpMMOpPlan* cusparseSpMMOpPlan_t;
typedef void (*cusparseLoggerCallback_t)(int level, const char* function, const char* message);

#ifdef __cplusplus
extern "C" {
#endif

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle);
cusparseStatus_t cusparseDestroy(cusparseHandle_t handle);
cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version);
cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value);
cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream);
cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream);
cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode);
cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode);
const char* cusparseGetErrorName(cusparseStatus_t status);
const char* cusparseGetErrorString(cusparseStatus_t status);

/* Descriptors. What makes or reads one has a second form, with Const in its name, for read-only arrays. */
#define WARPSAN_SPARSE_DESCRIPTORS(Const, Void)                                                             \
  cusparseStatus_t cusparseCreate##Const##DnVec(cusparse##Const##DnVecDescr_t* vector, int64_t size,        \
                                                Void* values, cudaDataType type);                           \
  cusparseStatus_t cusparse##Const##DnVecGet(cusparse##Const##DnVecDescr_t vector, int64_t* size,           \
                                             Void** values, cudaDataType* type);                            \
  cusparseStatus_t cusparse##Const##DnVecGetValues(cusparse##Const##DnVecDescr_t vector, Void** values);    \
  cusparseStatus_t cusparseCreate##Const##DnMat(cusparse##Const##DnMatDescr_t* matrix, int64_t rows,        \
                                                int64_t columns, int64_t ld, Void* values,                  \
                                                cudaDataType type, cusparseOrder_t order);                  \
  cusparseStatus_t cusparse##Const##DnMatGet(cusparse##Const##DnMatDescr_t matrix, int64_t* rows,           \
                                             int64_t* columns, int64_t* ld, Void** values,                  \
                                             cudaDataType* type, cusparseOrder_t* order);                   \
  cusparseStatus_t cusparse##Const##DnMatGetValues(cusparse##Const##DnMatDescr_t matrix, Void** values);    \
  cusparseStatus_t cusparseCreate##Const##Coo(                                                              \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t nnz, Void* row_indices, \
      Void* column_indices, Void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,         \
      cudaDataType type);                                                                                   \
  cusparseStatus_t cusparse##Const##CooGet(                                                                 \
      cusparse##Const##SpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz,                  \
      Void** row_indices, Void** column_indices, Void** values, cusparseIndexType_t* index_type,            \
      cusparseIndexBase_t* base, cudaDataType* type);                                                       \
  cusparseStatus_t cusparse##Const##SpMatGetValues(cusparse##Const##SpMatDescr_t matrix, Void** values);    \
  WARPSAN_SPARSE_COMPRESSED(Const, Void, Csr)                                                               \
  WARPSAN_SPARSE_COMPRESSED(Const, Void, Csc)
#define WARPSAN_SPARSE_COMPRESSED(Const, Void, Format)                                                     \
  cusparseStatus_t cusparseCreate##Const##Format(                                                          \
      cusparse##Const##SpMatDescr_t* matrix, int64_t rows, int64_t columns, int64_t nnz, Void* offsets,    \
      Void* indices, Void* values, cusparseIndexType_t offset_type, cusparseIndexType_t index_type,        \
      cusparseIndexBase_t base, cudaDataType type);                                                        \
  cusparseStatus_t cusparse##Const##Format##Get(                                                           \
      cusparse##Const##SpMatDescr_t matrix, int64_t* rows, int64_t* columns, int64_t* nnz, Void** offsets, \
      Void** indices, Void** values, cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type,    \
      cusparseIndexBase_t* base, cudaDataType* type);
WARPSAN_SPARSE_DESCRIPTORS(, void)
WARPSAN_SPARSE_DESCRIPTORS(Const, const void)
#undef WARPSAN_SPARSE_COMPRESSED
#undef WARPSAN_SPARSE_DESCRIPTORS

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector);
cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values);
cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix);
cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values);
cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int count, int64_t stride);
cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int* count, int64_t* stride);
cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix);
cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format);
cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix, cusparseIndexBase_t* base);
cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                                      int64_t* nnz);
cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void* values);
cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int* count);
cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t stride);
cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int count, int64_t offsets_stride,
                                            int64_t stride);
cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix,
                                           cusparseSpMatAttribute_t attribute, void* value, size_t size);
cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute,
                                           void* value, size_t size);
cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* indices,
                                        void* values);
cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* row_indices, void* column_indices,
                                        void* values);

/* A product has three calls with the same operands. */
#define WARPSAN_SPARSE_PRODUCT(name, ...)                                                 \
  cusparseStatus_t name##_bufferSize(cusparseHandle_t handle, __VA_ARGS__, size_t* size); \
  cusparseStatus_t name##_preprocess(cusparseHandle_t handle, __VA_ARGS__, void* buffer); \
  cusparseStatus_t name(cusparseHandle_t handle, __VA_ARGS__, void* buffer);
WARPSAN_SPARSE_PRODUCT(cusparseSpMV, cusparseOperation_t op, const void* alpha, cusparseConstSpMatDescr_t a,
                       cusparseConstDnVecDescr_t x, const void* beta, cusparseDnVecDescr_t y,
                       cudaDataType compute_type, cusparseSpMVAlg_t algorithm)
WARPSAN_SPARSE_PRODUCT(cusparseSpMM, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                       cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                       cusparseDnMatDescr_t c, cudaDataType compute_type, cusparseSpMMAlg_t algorithm)
WARPSAN_SPARSE_PRODUCT(cusparseSDDMM, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                       cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                       cusparseSpMatDescr_t c, cudaDataType compute_type, cusparseSDDMMAlg_t algorithm)
#undef WARPSAN_SPARSE_PRODUCT

/* So has a triangular solve, whose analysis is kept in a descriptor. */
#define WARPSAN_SPARSE_SOLVE(name, ...)                                                            \
  cusparseStatus_t name##_createDescr(name##Descr_t* analysis);                                    \
  cusparseStatus_t name##_destroyDescr(name##Descr_t analysis);                                    \
  cusparseStatus_t name##_bufferSize(cusparseHandle_t handle, __VA_ARGS__, name##Descr_t analysis, \
                                     size_t* size);                                                \
  cusparseStatus_t name##_analysis(cusparseHandle_t handle, __VA_ARGS__, name##Descr_t analysis,   \
                                   void* buffer);                                                  \
  cusparseStatus_t name##_solve(cusparseHandle_t handle, __VA_ARGS__, name##Descr_t analysis);
WARPSAN_SPARSE_SOLVE(cusparseSpSV, cusparseOperation_t op, const void* alpha, cusparseConstSpMatDescr_t a,
                     cusparseConstDnVecDescr_t x, cusparseDnVecDescr_t y, cudaDataType compute_type,
                     cusparseSpSVAlg_t algorithm)
WARPSAN_SPARSE_SOLVE(cusparseSpSM, cusparseOperation_t op_a, cusparseOperation_t op_b, const void* alpha,
                     cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, cusparseDnMatDescr_t c,
                     cudaDataType compute_type, cusparseSpSMAlg_t algorithm)
#undef WARPSAN_SPARSE_SOLVE

/* The older API, in which a descriptor holds only how to read a matrix. */
cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* traits);
cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t traits);
cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t traits, cusparseMatrixType_t type);
cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t traits, cusparseFillMode_t fill);
cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t traits, cusparseDiagType_t diagonal);
cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t traits, cusparseIndexBase_t base);
cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t traits);
cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t traits);
cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t traits);
cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t traits);

cusparseStatus_t cusparseCreateCsrilu02Info(csrilu02Info_t* info);
cusparseStatus_t cusparseDestroyCsrilu02Info(csrilu02Info_t info);
cusparseStatus_t cusparseXcsrilu02_zeroPivot(cusparseHandle_t handle, csrilu02Info_t info, int* position);
#define WARPSAN_SPARSE_ILU(name, T)                                                                          \
  cusparseStatus_t name##_bufferSize(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t traits,     \
                                     T* values, const int* offsets, const int* indices, csrilu02Info_t info, \
                                     int* size);                                                             \
  cusparseStatus_t name##_analysis(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t traits,       \
                                   const T* values, const int* offsets, const int* indices,                  \
                                   csrilu02Info_t info, cusparseSolvePolicy_t policy, void* buffer);         \
  cusparseStatus_t name(cusparseHandle_t handle, int m, int nnz, cusparseMatDescr_t traits, T* values,       \
                        const int* offsets, const int* indices, csrilu02Info_t info,                         \
                        cusparseSolvePolicy_t policy, void* buffer);
WARPSAN_SPARSE_ILU(cusparseScsrilu02, float)
WARPSAN_SPARSE_ILU(cusparseDcsrilu02, double)
WARPSAN_SPARSE_ILU(cusparseCcsrilu02, cuComplex)
WARPSAN_SPARSE_ILU(cusparseZcsrilu02, cuDoubleComplex)
#undef WARPSAN_SPARSE_ILU

/* Conversions. */
cusparseStatus_t cusparseXcoo2csr(cusparseHandle_t handle, const int* row_indices, int nnz, int m,
                                  int* offsets, cusparseIndexBase_t base);
cusparseStatus_t cusparseXcsr2coo(cusparseHandle_t handle, const int* offsets, int nnz, int m,
                                  int* row_indices, cusparseIndexBase_t base);
cusparseStatus_t cusparseCsr2cscEx2_bufferSize(cusparseHandle_t handle, int m, int n, int nnz,
                                               const void* values, const int* offsets, const int* indices,
                                               void* new_values, int* new_offsets, int* new_indices,
                                               cudaDataType type, cusparseAction_t action,
                                               cusparseIndexBase_t base, cusparseCsr2CscAlg_t algorithm,
                                               size_t* size);
cusparseStatus_t cusparseCsr2cscEx2(cusparseHandle_t handle, int m, int n, int nnz, const void* values,
                                    const int* offsets, const int* indices, void* new_values,
                                    int* new_offsets, int* new_indices, cudaDataType type,
                                    cusparseAction_t action, cusparseIndexBase_t base,
                                    cusparseCsr2CscAlg_t algorithm, void* buffer);
cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
                                                  cusparseDnMatDescr_t b,
                                                  cusparseSparseToDenseAlg_t algorithm, size_t* size);
cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t a,
                                       cusparseDnMatDescr_t b, cusparseSparseToDenseAlg_t algorithm,
                                       void* buffer);

#define WARPSAN_UNSUPPORTED(name, ...) cusparseStatus_t cusparse##name(__VA_ARGS__);
#include "warpsan/cusparse_unsupported.inc"
#undef WARPSAN_UNSUPPORTED

#ifdef __cplusplus
}
#endif

#endif
