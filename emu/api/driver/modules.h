// Modules, which belong to a context, and libraries, which belong to the process. Both are a loaded image.
#pragma once

#include "api/driver/call.h"

namespace warpsan::driver {

// Takes the lock.
void unload_modules_of(CUcontext context);

}  // namespace warpsan::driver
