/* Everything that device code may call without including a header. Empty for a host compiler. */
#ifndef __DEVICE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__

#include "host_defines.h"

#if defined(__CUDA__)
#include "warpsan/device_library.h"

#include "device_launch_parameters.h"
#include "warpsan/atomics.h"
#include "warpsan/clusters.h"
#include "warpsan/dpx.h"
#include "warpsan/intrinsics.h"
#include "warpsan/ordered_atomics.h"
#include "warpsan/rounded_math.h"
#include "warpsan/warp.h"
#endif

#endif
