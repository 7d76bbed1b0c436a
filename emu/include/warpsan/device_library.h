// The C and C++ library in device code: math and intrinsics from clang's headers, printf, assert and the
// heap.
//
// The order of the includes matters. Device overloads must be declared before the host's constexpr ones, and
// before a standard header copies a name into `std`.
#pragma once

#include "../host_defines.h"

// clang-format off
#include <__clang_cuda_math_forward_declares.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// Clang's headers want the version, but under nvcc only cuda.h defines it. Their clock() returns an int.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION 13000
#define clock __warpsan_narrow_clock
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>
#undef clock
#pragma pop_macro("CUDA_VERSION")

#include <assert.h>
#include <stdio.h>
// clang-format on

static WARPSAN_DEVICE clock_t clock() { return clock64(); }

extern "C" {
__device__ int printf(const char* format, ...);  // Clang turns it into vprintf.
__device__ int vprintf(const char* format, const char* arguments);
__device__ void* malloc(size_t bytes) __attribute__((nothrow, malloc));
__device__ void free(void* address) __attribute__((nothrow));
__device__ void __assertfail(const char* message, const char* file, unsigned line, const char* function,
                             size_t char_size) __attribute__((noreturn));
}

// What glibc's assert() calls. As a template it does not clash with the declaration that CCCL makes under
// NDEBUG.
template <class = void>
__attribute__((noreturn)) WARPSAN_DEVICE void __assert_fail(const char* message, const char* file,
                                                            unsigned line, const char* function) {
  __assertfail(message, file, line, function, sizeof(char));
}

// Since C++11 the result is a double. The attribute puts this before clang's overload, which gives a float.
static WARPSAN_DEVICE double pow(float base, int exponent) __attribute__((enable_if(true, ""))) {
  return powi(base, exponent);
}

namespace std {
using ::free;
using ::labs;
using ::llabs;
using ::malloc;
using ::pow;
}  // namespace std

// clang-format off
#include "math_overloads.h"
#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>

#include <math.h>
#include <new>
// clang-format on
