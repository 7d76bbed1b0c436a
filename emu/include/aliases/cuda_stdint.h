/* What CUDA declares here is in the header below. */
#include <stdint.h>
