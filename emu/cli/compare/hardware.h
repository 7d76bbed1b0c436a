// This machine's real GPU, and programs for it.
#pragma once

#include "cli/process.h"
#include "cli/program.h"

namespace warpsan {

struct RealGpu {
  std::string name;
  unsigned arch;
};

// The first that NVIDIA's driver offers. Throws UsageError if there is none.
RealGpu find_real_gpu();

// What runs the program on it. Sources are built into `work` by NVIDIA's nvcc. Throws UsageError or
// BuildFailed.
Command program_for(const RealGpu& gpu, const Invocation& invocation, const TemporaryFolder& work);

// Whether nvcc's flags choose an architecture.
bool names_an_arch(const Words& operands);

}  // namespace warpsan
