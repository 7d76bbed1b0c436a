// How one translation unit is to be compiled.
#pragma once

#include <string>
#include <vector>

namespace warpsan::compiler {

struct Settings {
  unsigned arch = 80;
  unsigned host_optimization = 1;
  bool relocatable = false;  // Other files may use its device functions and variables.
  bool checked = true;
  bool fuse_multiply_add = true;
  std::vector<std::string> library_folders;
  std::vector<std::string> cccl_folders;
  bool is_arch_specific = false;  // As for sm_90a.
  bool profile = false;
  bool debug = false;             // -G.
  bool explains_engines = false;  // Prints why a kernel gets no code for whole warps.
  std::string bitcode_folder;     // Holds math.bc and hooks.bc.

  [[nodiscard]] bool lockstep() const { return arch < 70; }
};

}  // namespace warpsan::compiler
