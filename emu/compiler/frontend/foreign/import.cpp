#include "compiler/frontend/foreign/import.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include <llvm/Support/MemoryBuffer.h>
#include <filesystem>

#include "abi/scripts.h"
#include "compiler/compile_error.h"
#include "compiler/frontend/foreign/old_intrinsics.h"
#include "compiler/frontend/foreign/repeated_loads.h"
#include "compiler/frontend/retarget.h"
#include "compiler/ir/passes.h"
#include "compiler/llvm_versions.h"

namespace warpsan::compiler {
namespace {

namespace fs = std::filesystem;

constexpr unsigned shared_space = 3;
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

bool is_shared_pointer(const Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == shared_space;
}

Value* convert_address(IRBuilder<>& builder, StringRef instruction, Value* address) {
  auto* type = FunctionType::get(builder.getInt64Ty(), {builder.getInt64Ty()}, false);
  return builder.CreateCall(InlineAsm::get(type, (instruction + " $0, $1;").str(), "=l,l", false), address);
}

Value* offset_of(IRBuilder<>& builder, Value* pointer, Type* type) {
  Value* generic =
      builder.CreatePtrToInt(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()), builder.getInt64Ty());
  return builder.CreateZExtOrTrunc(convert_address(builder, "cvta.to.shared.u64", generic), type);
}

// An operand that is only ever an address stays a pointer, so that the checks know its object.
void widen_shared_operands(CallInst& statement) {
  const auto& assembly = *cast<InlineAsm>(statement.getCalledOperand());
  SmallVector<StringRef> constraints;
  StringRef(assembly.getConstraintString()).split(constraints, ',');
  const auto outputs = count_if(constraints, [](StringRef each) { return each.starts_with("="); });
  std::string text(assembly.getAsmString());
  erase_if(text, isSpace);

  IRBuilder<> builder(&statement);
  SmallVector<Value*> arguments(statement.args());
  for (auto [n, argument] : enumerate(arguments)) {
    if (!is_shared_pointer(argument) || constraints[outputs + n] != "r") continue;
    const std::string name = "[$" + std::to_string(outputs + n);
    if (StringRef(text).contains(name + "]") || StringRef(text).contains(name + "+"))
      constraints[outputs + n] = "l";
    else
      argument = offset_of(builder, argument, builder.getInt32Ty());
  }
  const auto types = map_to_vector(arguments, [](const Value* each) { return each->getType(); });
  replace(statement, builder.CreateCall(InlineAsm::get(FunctionType::get(statement.getType(), types, false),
                                                       assembly.getAsmString(), join(constraints, ","),
                                                       assembly.hasSideEffects()),
                                        arguments));
}

// For Triton a pointer to shared memory is an offset of 32 bits. Here every pointer is a generic address.
void widen_shared_pointers(Function& function) {
  for (Instruction* each : instructions_of(function)) {
    IRBuilder<> builder(each);
    if (auto* call = dyn_cast<CallInst>(each); call != nullptr && call->isInlineAsm()) {
      if (any_of(call->args(), is_shared_pointer)) widen_shared_operands(*call);
    } else if (isa<PtrToIntInst>(each) && is_shared_pointer(each->getOperand(0))) {
      replace(*each, offset_of(builder, each->getOperand(0), each->getType()));
    } else if (isa<IntToPtrInst>(each) && is_shared_pointer(each)) {
      Value* generic = convert_address(builder, "cvta.shared.u64",
                                       builder.CreateZExt(each->getOperand(0), builder.getInt64Ty()));
      replace(*each, builder.CreateAddrSpaceCast(builder.CreateIntToPtr(generic, builder.getPtrTy()),
                                                 each->getType()));
    }
  }
}

void access_through_generic_pointers(Function& function) {
  for (Instruction* each : instructions_of(function)) {
    if (!isa<LoadInst, StoreInst>(each)) continue;
    Use& pointer = each->getOperandUse(isa<LoadInst>(each) ? 0 : 1);
    IRBuilder<> builder(each);
    pointer.set(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()));
  }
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

// Numba passes an array `a` in pieces that are named `arg.a.0`, `arg.a.1` and so on.
void name_parameters(Function& kernel, ArrayRef<std::string> names) {
  DISubprogram* scope = kernel.getSubprogram();
  if (scope == nullptr) return;
  DIBuilder builder(*kernel.getParent(), false, scope->getUnit());
  DIType* type = builder.createBasicType("pointer", 64, dwarf::DW_ATE_address);
  for (Argument& parameter : kernel.args()) {
    StringRef name = parameter.getName();
    name = name.consume_front("arg.") ? name.split('.').first : "";
    if (parameter.getArgNo() < names.size()) name = names[parameter.getArgNo()];
    if (name.empty() || !parameter.getType()->isPointerTy()) continue;
    DILocalVariable* variable =
        builder.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type);
    kernel.getEntryBlock().insertDbgRecordBefore(
        DbgVariableRecord::createDbgVariableRecord(
            &parameter, variable, builder.createExpression(),
            DILocation::get(kernel.getContext(), scope->getLine(), 0, scope)),
        kernel.getEntryBlock().begin());
  }
}

// Reports then name a file as they would a C++ source: from the current folder, if it lies below.
void name_files_from_here(Module& module) {
  DebugInfoFinder finder;
  finder.processModule(module);
  SetVector<DIScope*> scopes(finder.scopes().begin(), finder.scopes().end());
  scopes.insert(finder.subprograms().begin(), finder.subprograms().end());
  scopes.insert(finder.compile_units().begin(), finder.compile_units().end());
  const fs::path here = fs::current_path();
  for (DIScope* scope : scopes) {
    if (scope->getFile() == nullptr || !scope->isDistinct()) continue;
    const fs::path path =
        (here / scope->getDirectory().str() / scope->getFilename().str()).lexically_normal();
    const fs::path near = path.lexically_relative(here);
    scope->replaceOperandWith(
        0, DIFile::get(module.getContext(), (near.native().starts_with("..") ? path : near).native(), ""));
  }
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
