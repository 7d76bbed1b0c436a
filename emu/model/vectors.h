// For loops over lanes, which gain much from the widest vectors that the processor has.
#pragma once

#include "model/sanitizers.h"

// The loader picks the version, before a sanitizer is ready to run any code.
#if defined(__x86_64__) && !WARPSAN_THREAD_SANITIZER && !WARPSAN_ADDRESS_SANITIZER
#define WARPSAN_WIDEST_VECTORS __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WARPSAN_WIDEST_VECTORS
#endif
