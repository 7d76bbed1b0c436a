/* OpenMP's header. Code that warpsan compiles runs on LLVM's OpenMP runtime, but a build system that takes
 * the host compiler for g++ also links GNU's. Naming the symbol version keeps these calls with the right one.
 */
#include_next <omp.h>

#if defined(__WARPSAN__) && defined(_OPENMP) && !defined(__CUDA_ARCH__) && !defined(WARPSAN_OMP_H)
#define WARPSAN_OMP_H

#define WARPSAN_FROM_LIBOMP(name) __asm__(".symver omp_" #name ", omp_" #name "@VERSION");
WARPSAN_FROM_LIBOMP(get_ancestor_thread_num)
WARPSAN_FROM_LIBOMP(get_active_level)
WARPSAN_FROM_LIBOMP(get_dynamic)
WARPSAN_FROM_LIBOMP(get_level)
WARPSAN_FROM_LIBOMP(get_max_active_levels)
WARPSAN_FROM_LIBOMP(get_max_threads)
WARPSAN_FROM_LIBOMP(get_nested)
WARPSAN_FROM_LIBOMP(get_num_threads)
WARPSAN_FROM_LIBOMP(get_schedule)
WARPSAN_FROM_LIBOMP(get_team_size)
WARPSAN_FROM_LIBOMP(get_thread_num)
WARPSAN_FROM_LIBOMP(in_parallel)
WARPSAN_FROM_LIBOMP(set_dynamic)
WARPSAN_FROM_LIBOMP(set_max_active_levels)
WARPSAN_FROM_LIBOMP(set_nested)
WARPSAN_FROM_LIBOMP(set_num_threads)
WARPSAN_FROM_LIBOMP(set_schedule)
#undef WARPSAN_FROM_LIBOMP

#endif
