// Open MPI's extensions, saying that device pointers may be passed to MPI. Under warpsan they may, with any
// MPI.
#pragma once

#include <mpi.h>

#if __has_include_next(<mpi-ext.h>)
#include_next <mpi-ext.h>
#endif

#undef MPIX_CUDA_AWARE_SUPPORT
#define MPIX_CUDA_AWARE_SUPPORT 1
