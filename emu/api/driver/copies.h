// The driver API's description of a copy, as the runtime API's. It needs the lock.
#pragma once

#include "api/driver/call.h"

namespace warpsan::driver {

cudaMemcpy3DParms runtime_form_of(const CUDA_MEMCPY3D& copy);

}  // namespace warpsan::driver
