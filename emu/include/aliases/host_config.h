/* What CUDA declares here is in the header below. */
#include "host_defines.h"
