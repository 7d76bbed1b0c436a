/* warpsan's runtime under the name of one of NVIDIA's libraries. */
INPUT(libwarpsan_runtime.so)
