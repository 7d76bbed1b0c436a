// Turns clang's NVPTX module into one for the host's processor that still computes what a GPU would.
#pragma once

#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// Marks what was declared __noinline__. The optimiser is not told.
inline constexpr StringRef noinline_attribute = "warpsan.noinline";

// Renames the module's symbols, drops what no kernel can reach, and returns the kernels.
std::vector<Kernel> retarget(Module& device, const Module& host, const Settings& settings);

// Gives a GPU's results to the operations that C++ leaves undefined and the optimiser would exploit:
// overflowing shifts and casts, division by zero, addresses out of bounds.
void define_behaviour(Function& function, const Settings& settings);

// Makes the kernel take its parameters from a buffer.
void give_entry(Kernel& kernel);

// After inlining: fuses multiply-adds as NVIDIA's assembler does, and gives uninitialised registers a value.
void settle_values(Function& function, const Settings& settings);

// Whether device code may call it although no CUDA file defines it.
bool is_provided(const GlobalValue& symbol);

}  // namespace warpsan::compiler
