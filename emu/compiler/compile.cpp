#include "compiler/compile.h"

#include "compiler/codegen/back_end.h"
#include "compiler/codegen/tables.h"
#include "compiler/codegen/threads/thread_code.h"
#include "compiler/codegen/warps/warp_code.h"
#include "compiler/device.h"
#include "compiler/frontend/deferral.h"
#include "compiler/host/host.h"

namespace warpsan::compiler {

void generate_code(Module& device, DeviceCode& code, const Settings& settings) {
  // The sites have their names by now. Types and variables would slow down every later step.
  if (!settings.debug) stripNonLineTableDebugInfo(device);
  link_library(device, settings.bitcode_folder + "/math.bc");
  for (CompiledKernel& each : code.kernels) {
    Function& kernel = *each.kernel.function;
    each.for_warps = compile_for_warps(kernel, each.traits, code.sites);
    if (each.for_warps.is_tentative) each.traits |= abi::trait::tentative_warps;
    if (each.for_warps.entry == nullptr && settings.explains_engines)
      errs() << "warpsan: " << name_of_kernel(each.kernel.symbol) << " runs thread by thread, because "
             << each.for_warps.obstacle << '\n';
    // With code for warps, that for threads seldom runs, so it should be quick to compile rather than to run.
    compile_for_thread(kernel, kernel.getArg(0), code.sites,
                       each.for_warps.entry != nullptr && !each.for_warps.is_tentative
                           ? InlineChecks::never
                           : InlineChecks::where_marked);
  }
  for (Function* function : code.other_functions) compile_for_thread(*function, nullptr, code.sites);
  link_library(device, settings.bitcode_folder + "/hooks.bc");
}

void compile(TranslationUnit unit, const Settings& settings, const std::string& path) {
  SourceMap sources(settings);
  std::unique_ptr<Module> module =
      unit.host != nullptr ? std::move(unit.host) : empty_native_module(unit.device->getContext());
  prepare_host(*module, settings, sources);
  if (unit.device != nullptr) {
    DeviceCode code = instrument_device(*unit.device, *module, settings, sources);
    generate_code(*unit.device, code, settings);
    link_into(*unit.device, std::move(module));
    module = std::move(unit.device);
    emit_tables(*module, code, settings);
  }
  // Even unchecked, a host that spins on a kernel's flag must let the kernel run.
  write_object(*module, path, [&](Module& optimized) { check_host_accesses(optimized, sources); });
}

void compile_kernel(LLVMContext& context, StringRef key, const Settings& settings, const std::string& path) {
  SourceMap sources(settings);
  const std::unique_ptr<Module> device =
      read_kernel(MemoryBufferRef(settings.device_bitcode, "device code"), key, context);
  std::unique_ptr<Module> native = empty_native_module(context);
  DeviceCode code = instrument_device(*device, *native, settings, sources);
  generate_code(*device, code, settings);
  link_into(*device, std::move(native));
  emit_kernel_tables(*device, code, settings);
  write_object(*device, path, [](Module&) {});
}

}  // namespace warpsan::compiler
