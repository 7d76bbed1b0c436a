#include "compiler/frontend/foreign/source_names.h"

#include <llvm/IR/DIBuilder.h>

#include <filesystem>

namespace warpsan::compiler {

namespace fs = std::filesystem;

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

}  // namespace warpsan::compiler
