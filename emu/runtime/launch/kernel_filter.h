// --kernel and --skip-kernel. The summary says what they left unchecked, so that it does not pass for clean.
#pragma once

#include "abi/module.h"

namespace warpsan {

// Also notes that the kernel has been launched.
bool is_chosen_for_checks(const abi::Kernel& kernel);

// After the last launch.
void note_unchecked_kernels();

}  // namespace warpsan
