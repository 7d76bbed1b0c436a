// Removes everything from device IR that only NVIDIA's back end understands.
#pragma once

#include <string>
#include <vector>

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

namespace warpsan::compiler {

struct PtxError {
  const llvm::Instruction* statement;  // Still in the module; its debug location names the line.
  std::string message;
};

// Replaces inline PTX by portable IR and calls of abi/primitives.h, at the statement's debug location.
// Functions whose statements share a register or the carry flag are inlined first. Returns the first
// malformed statement of each function that has one.
std::vector<PtxError> lower_inline_ptx(llvm::Module& module);

// Does the same for `llvm.nvvm.*` intrinsics, and for LLVM's atomic instructions and fences.
void lower_nvvm_intrinsics(llvm::Module& module);

}  // namespace warpsan::compiler
