// Removes everything from device IR that only NVIDIA's back end understands.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

namespace warpsan::compiler {

// Metadata on the __warpsan_atomic calls for all but the first word of a strong access wider than eight
// bytes. No other thread may run before such a call: CUB reads a status and its value in one access.
inline constexpr const char* continues_access = "warpsan-continues-access";

struct PtxError {
  const llvm::Instruction* statement;  // Still in the module; its debug location names the line.
  std::string message;
};

using StatementTest = std::function<bool(const llvm::Instruction&)>;

// Replaces inline PTX by portable IR and calls of abi/primitives.h, at the statement's debug location.
// Functions whose statements share a register or the carry flag are inlined first. Returns the first
// malformed statement of each function that has one.
std::vector<PtxError> lower_inline_ptx(llvm::Module& module, const StatementTest& is_in_cccl);

// Does the same for `llvm.nvvm.*` intrinsics, and for LLVM's atomic instructions and fences.
void lower_nvvm_intrinsics(llvm::Module& module);

}  // namespace warpsan::compiler
