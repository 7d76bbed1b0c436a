// cuSOLVER's routines for dense matrices.
#ifndef CUSOLVERDN_H_
#define CUSOLVERDN_H_

#include "cublas_v2.h"
#include "warpsan/cusolverDn_functions.h"

#endif
