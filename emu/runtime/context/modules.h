// The kernels, variables and sites of every compiled file, registered before main() runs.
#pragma once

#include <cstdint>
#include <vector>

#include "abi/module.h"
#include "memory/arena.h"
#include "model/site_table.h"

namespace warpsan {

// The process's device memory. Never destroyed, because static destructors may still free into it.
Arena& arena();

// By the address that host code knows them by, or device code for a kernel; null if there is none.
const abi::Kernel* find_kernel(const void* host_function);
Allocation* find_symbol(const void* host_variable);

// The -arch that the program was compiled for: 80 for sm_80, and also if it has no device code.
unsigned compiled_arch();

// Gives every device variable its initial value again, as cudaDeviceReset does.
void reset_variables();

const SiteTable& site_table();
// The shared variables of functions that were not inlined, by offset.
std::vector<const abi::SharedVariable*> common_shared_variables();
// The string literal or other constant of device code that holds this address; null if there is none.
const abi::Literal* find_literal(std::uintptr_t address);
// Lets device code read a string of the runtime's that lives for ever.
void add_literal(const char* text);
bool uses_device_runtime();
bool is_device_function(const void* function);

}  // namespace warpsan
