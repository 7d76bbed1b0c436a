// cuBLASXt: level 3 on matrices that may be in the host's memory.
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"
#include "warpsan/cublasXt_functions.h"

#endif
