// The compiler as a library: from LLVM modules to one native object.
//
//   device module ── front end ── analyses ── instrument ─┬─ code for threads ─┬─ tables ─┐
//                                                         └─ code for warps ───┘          ├─ optimise ──
//                                                         object
//   host module ── note the lines of CUDA calls ──────────────────────────────────────────┘
#pragma once

#include <memory>

#include "compiler/compile_error.h"
#include "compiler/ir/device_code.h"
#include "compiler/settings.h"

namespace warpsan::compiler {

// Both are in one LLVMContext. A C or C++ file has no `device`. Device code that is loaded at run time has no
// `host`; its kernels are then known by their symbols alone.
struct TranslationUnit {
  std::unique_ptr<Module> device{};  // For NVPTX.
  std::unique_ptr<Module> host{};
};

// Writes an object file, or the final IR if `path` ends in ".ll". Throws CompileError.
void compile(TranslationUnit unit, const Settings& settings, const std::string& path);

// The same for one kernel that an earlier compile() left for its launch. See abi/deferred.h.
void compile_kernel(LLVMContext& context, StringRef key, const Settings& settings, const std::string& path);

// The first half of both: replaces the operations of compiler/ir/operations.h in code from
// instrument_device().
void generate_code(Module& device, DeviceCode& code, const Settings& settings);

}  // namespace warpsan::compiler
