// What the compiler has found out about a device module, and must tell the runtime in its tables.
#pragma once

#include "abi/module.h"
#include "compiler/ir/function_context.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {

// Device symbols get this suffix, because a __host__ __device__ function exists on both sides.
inline constexpr StringRef device_suffix = ".device";

struct Kernel {
  Function* function;  // After `give_entry`, it has the type of abi::Kernel::entry.
  std::string symbol;
  std::uint64_t max_threads = 0;
  std::uint64_t cluster = 0;  // The bytes of abi::Kernel::cluster.
  std::vector<abi::Parameter> parameters{};
  bool can_be_lowered_again = false;  // By itself, to follow loads.
};

// See abi::Kernel. `entry` is null if the kernel must run with a fiber for each thread.
struct WarpCode {
  Function* entry = nullptr;
  std::uint64_t stack_bytes = 0;
  bool needs_whole_rows = false;
  std::vector<std::uint64_t> sites{};
  bool is_tentative = false;  // See abi::trait::tentative_warps.
  std::string obstacle{};     // Why there is no entry.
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

// See abi/deferred.h.
struct Deferred {
  std::vector<std::string> symbols;          // Of the kernels.
  std::vector<std::string> lowered_symbols;  // Of those that have code, and can be lowered again.
  SetVector<GlobalVariable*> literals;       // The named ones that they use.
};

struct DeviceCode {
  std::vector<CompiledKernel> kernels;
  VariableHomes variables;
  SiteList sites;
  std::vector<Function*> other_functions{};                                   // Those that were not inlined.
  std::vector<std::pair<Function*, std::uint64_t>> functions_with_address{};  // With their traits.
  bool uses_device_runtime = false;
  Deferred deferred{};
};

}  // namespace warpsan::compiler
