#include "compiler/frontend/foreign/import.h"

#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include "abi/scripts.h"
#include "compiler/compile_error.h"
#include "compiler/frontend/foreign/old_intrinsics.h"
#include "compiler/frontend/foreign/repeated_loads.h"
#include "compiler/frontend/foreign/shared_pointers.h"
#include "compiler/frontend/foreign/source_names.h"
#include "compiler/frontend/retarget.h"
#include "compiler/ir/passes.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

constexpr StringRef layout_of_clang = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64";

std::unique_ptr<Module> read_module(const std::string& path, LLVMContext& context) {
  const auto file = MemoryBuffer::getFile(path);
  if (!file) throw CompileError(path + ": error: " + file.getError().message() + "\n");
  // Its parameters get variables, which a unit with only lines may not have. LLVM cannot change that later.
  std::string text = (*file)->getBuffer().str();
  for (const StringRef kind : {"emissionKind: LineTablesOnly", "emissionKind: DebugDirectivesOnly"})
    for (std::size_t at = 0; (at = text.find(kind, at)) != std::string::npos;)
      text.replace(at, kind.size(), "emissionKind: FullDebug");
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseIR(MemoryBufferRef(text, path), problem, context);
  if (module == nullptr)
    throw CompileError("error: line " + std::to_string(problem.getLineNo()) +
                       " of a module: " + problem.getMessage().str() + "\n");
  module->setDataLayout(layout_of_clang);
  set_triple(*module, "nvptx64-nvidia-cuda");
  upgrade_kernels(*module);
  return module;
}

// Numba writes `void` as a pointer, which no function of libdevice returns.
void declare_void_math(Module& module) {
  for (Function& declared : make_early_inc_range(module)) {
    if (!declared.getName().starts_with("__nv_") || !declared.getReturnType()->isPointerTy()) continue;
    Function* right = Function::Create(
        FunctionType::get(Type::getVoidTy(module.getContext()), declared.getFunctionType()->params(), false),
        declared.getLinkage(), "", module);
    right->takeName(&declared);
    for (User* user : make_early_inc_range(declared.users())) {
      auto& call = *cast<CallInst>(user);
      IRBuilder<>(&call).CreateCall(right, SmallVector<Value*>(call.args()));
      replace(call, Constant::getNullValue(call.getType()));
    }
    declared.eraseFromParent();
  }
}

void move_locals_to_entry(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  for (AllocaInst* local : instructions_of<AllocaInst>(function))
    if (isa<Constant>(local->getArraySize()) && local != &entry.front())
      local->moveBefore(entry, entry.begin());
}

bool is_from_triton(const Module& module) {
  return any_of(module.debug_compile_units(),
                [](const DICompileUnit* unit) { return unit->getProducer() == "triton"; });
}

}  // namespace

std::unique_ptr<Module> import_modules(LLVMContext& context, ArrayRef<std::string> paths,
                                       ArrayRef<std::string> parameters) {
  std::unique_ptr<Module> module = read_module(paths.front(), context);
  for (const std::string& path : paths.drop_front())
    if (Linker::linkModules(*module, read_module(path, context)))
      throw CompileError("error: the modules cannot be linked\n");
  replace_old_intrinsics(*module);
  declare_void_math(*module);
  std::string problems;
  if (raw_string_ostream text(problems); verifyModule(*module, &text))
    throw CompileError("error: the IR is not valid:\n" + problems);

  if (GlobalVariable* buffer = module->getNamedGlobal("global_smem");
      buffer != nullptr && is_from_triton(*module))
    buffer->setName(abi::triton_buffer);
  SmallVector<Constant*> shared;
  for (GlobalVariable& variable : module->globals()) {
    if (is_shared_pointer(&variable)) shared.push_back(&variable);
    if (variable.hasCommonLinkage()) variable.setLinkage(GlobalValue::WeakAnyLinkage);
  }
  convertUsersOfConstantsToInstructions(shared);
  for (Function& function : *module) {
    if (function.isDeclaration()) {
      function.setSubprogram(nullptr);
      if (!function.use_empty() && !is_provided(function))
        module->getOrInsertNamedMetadata("warpsan.needs_other_units");
      continue;
    }
    move_locals_to_entry(function);
    widen_shared_pointers(function);
    // Triton's accesses to global memory are inline PTX, which the optimiser leaves where it is.
    if (is_from_triton(*module)) {
      drop_repeated_loads(function);
      run_passes(function, "early-cse,scalarizer,instcombine<no-verify-fixpoint>,early-cse,adce");
    }
    access_through_generic_pointers(function);
    if (function.getCallingConv() == CallingConv::PTX_Kernel) name_parameters(function, parameters);
  }
  name_files_from_here(*module);
  return module;
}

}  // namespace warpsan::compiler
