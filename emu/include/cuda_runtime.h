/* The header that every .cu file includes implicitly: the runtime API and, for CUDA, the device's functions.
 */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

/* First, because it must come before the standard headers. */
#include "device_functions.h"

#include "cuda_device_runtime_api.h"
#include "cuda_runtime_api.h"
#include "device_types.h"
#include "driver_types.h"
#include "surface_indirect_functions.h"
#include "texture_indirect_functions.h"
#include "vector_functions.h"

#if defined(__cplusplus)
#include "warpsan/runtime_templates.h"
#include "warpsan/texture_references.h"
#endif

#endif
