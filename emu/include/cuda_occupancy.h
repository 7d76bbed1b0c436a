/* Thrust includes this, but asks the runtime for occupancy. The stand-alone calculator is not provided. */
#include "cuda_runtime_api.h"
