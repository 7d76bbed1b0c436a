/* CMake names this library in every CUDA link, so it also brings what our OpenMP code calls. */
INPUT(libwarpsan_runtime.so AS_NEEDED(-l:libomp.so.5))
