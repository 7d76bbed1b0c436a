// The part of cuBLAS that warpsan runs on the system's BLAS. A routine that is missing here fails to compile.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_  // Programs test both.

#include "cuda_runtime_api.h"
#include "library_types.h"

#ifdef __cplusplus
#include "cuComplex.h"
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif

#include "cublas_functions.h"

#endif
