#include "compiler/codegen/back_end.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>

#include "abi/processor.h"
#include "compiler/compile_error.h"
#include "compiler/host/host.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

std::unique_ptr<TargetMachine> machine_for(const Module& module) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(module.getTargetTriple(), error);
  if (target == nullptr) throw CompileError("error: " + error + "\n");
  TargetOptions options;
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(
      target->createTargetMachine(module.getTargetTriple(), "generic", "", options, Reloc::PIC_));
}

void aim_device_code_at_this_processor(Module& module) {
  const unsigned level = abi::processor_level();
  for (Function& function : module) {
    if (function.isDeclaration() || is_host_code(function)) continue;
    for (const StringRef attribute : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(attribute);
    // The constructors run on any processor.
    if (level > 1 && !function.getName().ends_with(".caller")) {
      function.addFnAttr("target-cpu", "x86-64-v" + std::to_string(level));
      function.addFnAttr("tune-cpu", sys::getHostCPUName());
    }
    function.setUWTableKind(UWTableKind::Async);
    if (function.getName().starts_with("__warpsan_inline_")) function.addFnAttr(Attribute::AlwaysInline);
  }
}

void optimize(Module& module, TargetMachine& machine) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  PassInstrumentationCallbacks callbacks;
  OptNoneInstrumentation skip_unoptimized(false);
  skip_unoptimized.registerCallbacks(callbacks);
  PassBuilder builder(&machine, tuning, std::nullopt, &callbacks);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(module, modules);
}

}  // namespace

std::unique_ptr<Module> empty_native_module(LLVMContext& context) {
  auto module = std::make_unique<Module>("host", context);
  set_triple(*module, sys::getProcessTriple());
  module->setDataLayout(machine_for(*module)->createDataLayout());
  module->setPICLevel(PICLevel::BigPIC);
  return module;
}

std::unique_ptr<Module> read_bitcode(const std::string& path, LLVMContext& context, bool lazily) {
  SMDiagnostic problem;
  std::unique_ptr<Module> module =
      lazily ? getLazyIRFileModule(path, problem, context) : parseIRFile(path, problem, context);
  if (module == nullptr) throw CompileError(path + ": error: " + problem.getMessage().str() + "\n");
  return module;
}

void link_into(Module& module, std::unique_ptr<Module> other) {
  if (Linker::linkModules(module, std::move(other)))
    throw CompileError("error: cannot link the host code with the device code\n");
}

void link_library(Module& module, const std::string& path) {
  std::unique_ptr<Module> library = read_bitcode(path, module.getContext(), true);
  if (NamedMDNode* flags = library->getModuleFlagsMetadata()) flags->eraseFromParent();
  library->setTargetTriple(module.getTargetTriple());
  const auto make_local = [](Module& linked, const StringSet<>& names) {
    for (const auto& name : names.keys()) {
      auto* symbol = dyn_cast_or_null<GlobalObject>(linked.getNamedValue(name));
      if (symbol == nullptr || symbol->isDeclaration() || symbol->hasComdat()) continue;
      symbol->setLinkage(GlobalValue::InternalLinkage);
    }
  };
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded, make_local))
    throw CompileError(path + ": error: cannot link it\n");
}

void write_object(Module& module, const std::string& path, const std::function<void(Module&)>& last_pass) {
  aim_device_code_at_this_processor(module);
  std::string problems;
  if (raw_string_ostream text(problems); verifyModule(module, &text))
    throw CompileError("error: warpsan made invalid code:\n" + problems);
  const std::unique_ptr<TargetMachine> machine = machine_for(module);
  optimize(module, *machine);
  last_pass(module);

  std::error_code error;
  raw_fd_ostream file(path, error);
  if (error) throw CompileError(path + ": error: " + error.message() + "\n");
  if (path.ends_with(".ll")) return module.print(file, nullptr);
  legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, file, nullptr, CodeGenFileType::ObjectFile);
  passes.run(module);
}

}  // namespace warpsan::compiler
