/* Where the toolkit keeps host_defines.h since CUDA 10. */
#include "../host_defines.h"
