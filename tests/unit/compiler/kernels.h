// kernels.cu, instrumented.
#pragma once

#include "compiler/codegen/back_end.h"
#include "compiler/device.h"

namespace warpsan::compiler {

inline Settings test_settings() {
  return {.library_folders = {WARPSAN_HOME "/include"},
          .cccl_folders = {},
          .bitcode_folder = WARPSAN_HOME "/lib"};
}

struct Kernels {
  LLVMContext context;
  Settings settings = test_settings();
  SourceMap sources{settings};
  std::unique_ptr<Module> module = read_bitcode(KERNELS_BITCODE, context);
  DeviceCode code = instrument_device(*module, *empty_native_module(context), settings, sources);
};

}  // namespace warpsan::compiler
