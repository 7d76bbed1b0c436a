warpsan_library(ptx)
