// The same with the CCCL that the system packages, however old.
// expect: clean
// flags: --extended-lambda
// env: WARPSAN_CCCL=system
// seeds: 1
#include "thrust.cu"
