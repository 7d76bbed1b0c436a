// The same with the CCCL that the system packages, however old.
// expect: clean
// env: WARPSAN_CCCL=system
// seeds: 1
#include "cub.cu"
