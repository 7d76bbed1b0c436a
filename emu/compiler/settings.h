// How one translation unit is to be compiled.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpsan::compiler {

// When kernels become native code. Some cannot wait for their launch: see frontend/deferral.h.
enum class Lowering : std::uint8_t { at_compile, at_launch, by_size };

struct Settings {
  unsigned arch = 80;
  unsigned host_optimization = 1;
  bool relocatable = false;  // Other files may use its device functions and variables.
  bool checked = true;
  bool follows_loads = false;  // All kernels get abi::trait::follows_loads.
  bool fuse_multiply_add = true;
  std::vector<std::string> library_folders;
  std::vector<std::string> cccl_folders;
  std::vector<std::string> dependency_folders{};  // Those named with -isystem.
  bool is_arch_specific = false;                  // As for sm_90a.
  bool profile = false;
  bool debug = false;             // -G.
  bool explains_engines = false;  // Prints why a kernel gets no code for whole warps.
  std::string bitcode_folder;     // Holds math.bc and hooks.bc.

  Lowering lowering = Lowering::at_compile;
  // What the object keeps for kernels that wait: clang's output, and the flags that give these settings.
  std::string_view device_bitcode{};
  std::vector<std::string> flags{};

  [[nodiscard]] bool lockstep() const { return arch < 70; }
};

}  // namespace warpsan::compiler
