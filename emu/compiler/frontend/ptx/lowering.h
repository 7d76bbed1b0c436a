// Removes everything from device IR that only NVIDIA's back end understands.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

namespace warpsan::compiler::from_ptx {

struct PtxError {
  const llvm::Instruction* statement;  // Still in the module; its debug location names the line.
  std::string message;
};

using StatementTest = std::function<bool(const llvm::Instruction&)>;

// Replaces inline PTX by portable IR and calls of abi/primitives.h, at the statement's debug location.
// Functions whose statements share a register or the carry flag are inlined first. Returns the first
// malformed statement of each function that has one. Where `has_relaxed_cg` holds, `.cg` means
// `.relaxed.gpu`.
std::vector<PtxError> lower_inline_ptx(llvm::Module& module, const StatementTest& has_relaxed_cg);

// Does the same for `llvm.nvvm.*` intrinsics, and for LLVM's atomic instructions and fences.
void lower_nvvm_intrinsics(llvm::Module& module);

}  // namespace warpsan::compiler::from_ptx
