// The driver API's contexts. Each is a view of one modelled device: they share its streams and addresses, and
// differ in what they own, which is the memory and the modules that go with them.
//
// Each thread has a stack of current contexts. The runtime API joins in as it does on a GPU: its first call
// in a thread without a context, and cudaSetDevice, make the device's primary context current.
//
// All of this needs the lock.
#pragma once

#include "api/driver/call.h"

namespace warpsan::driver {

// Null if the calling thread has none.
CUcontext current_context();
void require_current_context();

CUcontext primary_context(int device);
// Fails unless the context exists.
int device_of(CUcontext context);

}  // namespace warpsan::driver
