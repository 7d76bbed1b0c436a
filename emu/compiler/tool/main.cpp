// warpsan-lower: the command line of compiler/compile.h.
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/InitLLVM.h>

#include <llvm/Support/MemoryBuffer.h>
#include <filesystem>

#include "compiler/codegen/back_end.h"
#include "compiler/compile.h"
#include "compiler/frontend/foreign/import.h"

namespace warpsan::compiler {
namespace {

cl::OptionCategory category("warpsan-lower");
cl::opt<std::string> device_path("device", cl::desc("Device bitcode; none for a C or C++ file"),
                                 cl::cat(category));
cl::opt<std::string> host_path("host", cl::desc("Host bitcode; none for device code alone"),
                               cl::cat(category));
cl::opt<std::string> output_path("o", cl::desc("Object file, or a .ll file for the final IR"), cl::Required,
                                 cl::cat(category));
cl::opt<unsigned> arch("arch", cl::desc("80 for sm_80"), cl::init(80), cl::cat(category));
cl::opt<unsigned> host_optimization("host-opt", cl::desc("0 leaves host code unoptimised"), cl::init(1),
                                    cl::cat(category));
cl::opt<bool> relocatable("rdc", cl::desc("Other files may use the device symbols"), cl::cat(category));
cl::opt<bool> unchecked("no-checks", cl::desc("Do not check memory accesses"), cl::cat(category));
cl::opt<bool> follow_loads("follow-loads", cl::desc("Follow undefined values that are loaded"),
                           cl::cat(category));
cl::opt<bool> unfused("no-fmad", cl::desc("Do not fuse multiply-adds"), cl::cat(category));
cl::opt<bool> arch_specific("arch-specific", cl::desc("As for sm_90a"), cl::cat(category));
cl::opt<bool> profile("profile", cl::desc("Count what each warp's instructions cost"), cl::cat(category));
cl::opt<bool> debug("device-debug", cl::desc("Make device code for a debugger"), cl::cat(category));
cl::list<std::string> library_folders("library-dir", cl::desc("Its code is not the user's"),
                                      cl::cat(category));
cl::list<std::string> cccl_folders("cccl-dir", cl::desc("Its code is CCCL's"), cl::cat(category));
cl::list<std::string> dependency_folders("dependency-dir",
                                         cl::desc("Findings in its code point at the caller"),
                                         cl::cat(category));

cl::opt<Lowering> lowering("lowering", cl::desc("When kernels are lowered"), cl::init(Lowering::at_compile),
                           cl::cat(category),
                           cl::values(clEnumValN(Lowering::at_compile, "compile", "Now"),
                                      clEnumValN(Lowering::at_launch, "launch", "At their first launch"),
                                      clEnumValN(Lowering::by_size, "by-size",
                                                 "At their first launch, if there is much code")));
cl::opt<std::string> kernel("kernel", cl::desc("Lower only the kernel with this key, for its first launch"),
                            cl::cat(category));

cl::list<std::string> imports("import", cl::desc("Only join these modules of Numba or Triton, as device IR"),
                              cl::cat(category));
cl::list<std::string> parameters("parameters", cl::desc("The names of the imported kernel's parameters"),
                                 cl::CommaSeparated, cl::cat(category));

void write_imported() {
  LLVMContext context;
  const std::unique_ptr<Module> module = import_modules(context, imports, parameters);
  std::error_code error;
  raw_fd_ostream file(output_path, error);
  if (error) throw CompileError(output_path + ": error: " + error.message() + "\n");
  module->print(file, nullptr);
}

// Those that do not name a file of this run.
std::vector<std::string> lasting_flags(ArrayRef<char*> words) {
  std::vector<std::string> flags;
  for (std::size_t n = 1; n < words.size(); ++n) {
    if (is_contained<StringRef>({"--device", "--host", "-o", "--lowering"}, StringRef(words[n])))
      ++n;
    else
      flags.emplace_back(words[n]);
  }
  return flags;
}

std::unique_ptr<MemoryBuffer> contents_of(const std::string& path) {
  if (path.empty()) return MemoryBuffer::getMemBuffer("");
  auto file = MemoryBuffer::getFileOrSTDIN(path);
  if (!file) throw CompileError(path + ": error: " + file.getError().message() + "\n");
  return std::move(*file);
}

void lower(const std::filesystem::path& libraries, ArrayRef<char*> words) {
  if (!imports.empty()) return write_imported();
  if (device_path.empty() && host_path.empty()) throw CompileError("error: give --device, --host or both\n");
  const std::unique_ptr<MemoryBuffer> bitcode = contents_of(device_path);
  const Settings settings{.arch = arch,
                          .host_optimization = host_optimization,
                          .relocatable = relocatable && kernel.empty(),
                          .checked = !unchecked,
                          .follows_loads = follow_loads,
                          .fuse_multiply_add = !unfused,
                          .library_folders = library_folders,
                          .cccl_folders = cccl_folders,
                          .dependency_folders = dependency_folders,
                          .is_arch_specific = arch_specific,
                          .profile = profile,
                          .debug = debug,
                          .explains_engines = std::getenv("WARPSAN_EXPLAIN_ENGINES") != nullptr,
                          .bitcode_folder = libraries,
                          .lowering = host_path.empty() ? Lowering::at_compile : lowering,
                          .device_bitcode = bitcode->getBuffer(),
                          .flags = lasting_flags(words)};
  static LLVMContext& context = *new LLVMContext;  // Freeing it can take a second.
  context.setDiscardValueNames(true);
  if (!kernel.empty()) return compile_kernel(context, kernel, settings, output_path);
  const auto read = [&](const std::string& path) {
    return path.empty() ? nullptr : read_bitcode(path, context);
  };
  compile({read(device_path), read(host_path)}, settings, output_path);
}

}  // namespace
}  // namespace warpsan::compiler

int main(int argc, char** argv) {
  using namespace warpsan::compiler;
  const InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv);
  // The reader would verify all that clang made. write_object verifies what is left of it.
  if (cl::Option* unverified = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info"))
    unverified->addOccurrence(0, unverified->ArgStr, "true");
  const std::filesystem::path self = sys::fs::getMainExecutable(argv[0], &category);
  try {
    lower(self.parent_path().parent_path() / "lib", ArrayRef(argv, argc));
  } catch (const CompileError& error) {
    errs() << error.what();
    return 1;
  }
}
