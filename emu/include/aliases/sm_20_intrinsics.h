/* What CUDA declares here is in the header below. */
#include "device_functions.h"
