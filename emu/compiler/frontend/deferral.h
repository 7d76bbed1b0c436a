// Chooses the kernels that are lowered at their first launch, and later reads one of them back.
//
// Such a kernel gets its own copies of the functions that it calls. So a kernel stays in the object file if
// other code could tell: if it launches or is launched by device code, or if a pointer to a function may pass
// between it and another kernel. It also stays if that is the way to a compile error: if it may exceed one
// of nvcc's limits, or names a symbol that the file does not define.
#pragma once

#include <llvm/Support/MemoryBufferRef.h>

#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// For a module from retarget(). Removes the chosen ones from `kernels` and from the module. Of the others, it
// notes which could be lowered alone all the same. Without Settings::device_bitcode, none can.
Deferred defer_kernels(Module& device, std::vector<Kernel>& kernels, const Settings& settings);

// See abi::DeferredKernel.
std::string key_of_kernel(StringRef symbol);

// Reads from clang's device bitcode only what this kernel can reach. Throws CompileError.
std::unique_ptr<Module> read_kernel(MemoryBufferRef bitcode, StringRef key, LLVMContext& context);

}  // namespace warpsan::compiler
