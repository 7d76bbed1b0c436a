#include "cli/compare/hardware.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "cli/toolchain.h"

namespace warpsan {
namespace {

constexpr int compute_capability_major = 75, compute_capability_minor = 76;  // Of CUdevice_attribute.

template <class... Arguments>
void call_driver(void* driver, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  const int result = function != nullptr ? function(arguments...) : -1;
  if (result != 0)
    throw UsageError(fmt::format("--record needs a GPU, but {} fails with error {}", name, result));
}

// Ours is on PATH under the same name where a project is built with `warpsan toolkit`.
fs::path find_nvidias_nvcc() {
  Words folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto home = environment(variable)) folders.push_back(*home + "/bin");
  append(folders, split_at(environment("PATH").value_or(""), ':'));
  folders.emplace_back("/usr/local/cuda/bin");
  for (const fs::path folder : folders) {
    const fs::path nvcc = folder / "nvcc";
    if (access(nvcc.c_str(), X_OK) == 0 && !canonical(nvcc).native().ends_with("/lib/warpsan/bin/nvcc"))
      return nvcc;
  }
  throw UsageError("--record needs NVIDIA's nvcc to build sources; put it on PATH, or set CUDA_HOME");
}

}  // namespace

RealGpu find_real_gpu() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) throw UsageError(fmt::format("--record needs a GPU and its driver: {}", dlerror()));
  int device = 0, major = 0, minor = 0;
  std::array<char, 256> name{};
  call_driver(driver, "cuInit", 0U);
  call_driver(driver, "cuDeviceGet", &device, 0);
  call_driver(driver, "cuDeviceGetName", name.data(), static_cast<int>(name.size()) - 1, device);
  call_driver(driver, "cuDeviceGetAttribute", &major, compute_capability_major, device);
  call_driver(driver, "cuDeviceGetAttribute", &minor, compute_capability_minor, device);
  return {name.data(), static_cast<unsigned>(10 * major + minor)};
}

Command program_for(const RealGpu& gpu, const Invocation& invocation, const TemporaryFolder& work) {
  const Words& operands = invocation.operands;
  if (operands.empty()) throw UsageError("no file is given");
  Command command;
  if (names_built_program(operands)) {
    command = {{operands.front()}, fs::absolute(operands.front())};
    if (links_runtime(command.program))
      throw UsageError(
          fmt::format("'{}' was built by 'warpsan cc', so it would not run on the GPU", operands.front()));
  } else {
    const Build build = read_flags_of_program(operands);
    Words nvcc{find_nvidias_nvcc(), "-o", work / "program"};
    if (!names_an_arch(operands)) nvcc.push_back(fmt::format("-arch=sm_{}", gpu.arch));
    append(nvcc, operands);
    if (execute({.words = nvcc, .output = work / "nvcc.log"}) != 0) throw BuildFailed();
    command = {{name_for_program(build.inputs.front().file)}, work / "program"};
  }
  append(command.words, invocation.arguments);
  return command;
}

bool names_an_arch(const Words& operands) {
  return std::ranges::any_of(operands, [](const std::string& word) {
    const std::string flag = word.substr(0, word.find('='));
    return flag == "-arch" || flag == "-gencode" || flag == "--gpu-architecture" || flag == "--generate-code";
  });
}

}  // namespace warpsan
