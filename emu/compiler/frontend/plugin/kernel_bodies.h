// Spares the host side the bodies of kernel templates.
//
// Of a kernel, the host needs only the stub that launches it, and nvcc's host compiler sees no more. Clang
// would instantiate the body with all that it calls, which is most of the time that a file of CUTLASS takes.
#pragma once

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Stmt.h>
#include <clang/Sema/Sema.h>

namespace warpsan::dialect {

inline void empty_kernel_template(clang::Decl& declaration) {
  const clang::ASTContext& context = declaration.getASTContext();
  const auto* pattern = clang::dyn_cast<clang::FunctionTemplateDecl>(&declaration);
  if (pattern == nullptr || context.getLangOpts().CUDAIsDevice) return;
  clang::FunctionDecl& kernel = *pattern->getTemplatedDecl();
  if (!kernel.hasAttr<clang::CUDAGlobalAttr>() || !kernel.doesThisDeclarationHaveABody()) return;
  if (const clang::Stmt* body = kernel.getBody())
    kernel.setBody(clang::CompoundStmt::Create(context, {}, {}, body->getBeginLoc(), body->getEndLoc()));
}

// At the end of the file: what only such a body uses must not be called unused.
inline void excuse_what_kernels_may_use(clang::Sema& sema) {
  if (sema.getLangOpts().CUDAIsDevice) return;
  auto& unused = sema.UnusedFileScopedDecls;
  const auto is_excused = [](const clang::DeclaratorDecl* each) {
    return each->hasAttr<clang::CUDADeviceAttr>() || each->hasAttr<clang::CUDAConstantAttr>() ||
           each->isReferenced();
  };
  unused.erase(std::remove_if(unused.begin(nullptr, true), unused.end(), is_excused), unused.end());
}

}  // namespace warpsan::dialect
