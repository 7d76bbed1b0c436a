// Links the bitcode libraries, optimises, and writes the object file. Device code is for this very processor.
#pragma once

#include <functional>
#include <memory>

#include "compiler/llvm.h"

namespace warpsan::compiler {

// For this machine.
std::unique_ptr<Module> empty_native_module(LLVMContext& context);

// These throw CompileError.
std::unique_ptr<Module> read_bitcode(const std::string& path, LLVMContext& context, bool lazily = false);
void link_into(Module& module, std::unique_ptr<Module> other);
// Takes only what the module needs, as local symbols.
void link_library(Module& module, const std::string& path);

// `last_pass` runs between the optimiser and the code generator.
void write_object(Module& module, const std::string& path, const std::function<void(Module&)>& last_pass);

}  // namespace warpsan::compiler
