// The compiler behind libNVVM.
#pragma once

namespace warpsan {

// `warpsan nvvm-compile`, which the runtime calls. Reads the number of options, the options and the modules,
// packed as in model/device_image.h. Prints the outcome, a log and, if all went well, the image.
//
// Beside NVIDIA's options it takes `-isystem=FOLDER`, whose code is a library's, and `-parameters=a,b,c`, the
// names of the kernel's parameters.
int nvvm_compile();

}  // namespace warpsan
