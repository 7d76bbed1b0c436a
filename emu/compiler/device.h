// The whole way of the device module, from clang's NVPTX IR to instrumented code for the host's processor.
#pragma once

#include <stdexcept>

#include "compiler/codegen/warps/warp_code.h"
#include "compiler/frontend/retarget.h"
#include "compiler/ir/function_context.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {

// The message has the form of a compiler's, and may have several lines.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct CompiledKernel {
  Kernel kernel;
  SourceLine where;
  KernelLayout layout;
  std::vector<abi::PointerParameter> pointers;
  std::uint64_t local_bytes;
  std::uint64_t traits;
  WarpCode for_warps{};
};

// All that the tables must say about the module.
struct DeviceCode {
  std::vector<CompiledKernel> kernels;
  VariableHomes variables;
  SiteList sites;
  std::vector<Function*> functions_with_address;
};

DeviceCode compile_device(Module& device, const Module& host, const Settings& settings, SourceMap& sources);

}  // namespace warpsan::compiler
