// warpsan-lower: makes one native object from clang's bitcode for the two sides of a CUDA file.
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>

#include <filesystem>

#include "compiler/codegen/back_end.h"
#include "compiler/codegen/tables.h"
#include "compiler/host/host.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

cl::OptionCategory category("warpsan-lower");
cl::opt<std::string> device_path("device", cl::desc("Device bitcode; none for a C or C++ file"),
                                 cl::cat(category));
cl::opt<std::string> host_path("host", cl::desc("Host bitcode"), cl::Required, cl::cat(category));
cl::opt<std::string> output_path("o", cl::desc("Object file, or a .ll file for the final IR"), cl::Required,
                                 cl::cat(category));
cl::opt<unsigned> arch("arch", cl::desc("80 for sm_80"), cl::init(80), cl::cat(category));
cl::opt<unsigned> host_optimization("host-opt", cl::desc("0 leaves host code unoptimised"), cl::init(1),
                                    cl::cat(category));
cl::opt<bool> relocatable("rdc", cl::desc("Other files may use the device symbols"), cl::cat(category));
cl::opt<bool> unchecked("no-checks", cl::desc("Do not check memory accesses"), cl::cat(category));
cl::opt<bool> unfused("no-fmad", cl::desc("Do not fuse multiply-adds"), cl::cat(category));
cl::opt<bool> profile("profile", cl::desc("Count what each warp's instructions cost"), cl::cat(category));
cl::list<std::string> library_folders("library-dir", cl::desc("Its code is not the user's"),
                                      cl::cat(category));
cl::list<std::string> cccl_folders("cccl-dir", cl::desc("Its code is CCCL's"), cl::cat(category));

void lower(const std::filesystem::path& libraries) {
  const Settings settings{arch,     host_optimization, relocatable,  !unchecked,
                          !unfused, library_folders,   cccl_folders, profile};
  LLVMContext context;
  context.setDiscardValueNames(true);
  SourceMap sources(settings);
  std::unique_ptr<Module> module = read_bitcode(host_path, context);
  prepare_host(*module, settings, sources);

  if (!device_path.empty()) {
    std::unique_ptr<Module> host = std::exchange(module, read_bitcode(device_path, context));
    upgrade_kernels(*module);
    DeviceCode code = compile_device(*module, *host, settings, sources);
    link_library(*module, libraries / "math.bc");
    link_library(*module, libraries / "hooks.bc");
    for (CompiledKernel& each : code.kernels)
      each.for_warps = compile_for_warps(*each.kernel.function, each.traits);
    link_into(*module, std::move(host));
    emit_tables(*module, code, settings);
  }
  // Even unchecked, a host that spins on a kernel's flag must let the kernel run.
  write_object(*module, output_path, [&](Module& optimized) { check_host_accesses(optimized, sources); });
}

}  // namespace
}  // namespace warpsan::compiler

int main(int argc, char** argv) {
  using namespace warpsan::compiler;
  const InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv);
  const std::filesystem::path self = sys::fs::getMainExecutable(argv[0], &category);
  try {
    lower(self.parent_path().parent_path() / "lib");
  } catch (const CompileError& error) {
    errs() << error.what();
    return 1;
  }
}
