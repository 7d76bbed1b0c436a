// Keeps the host side's warnings out of device code.
//
// nvcc's host compiler never sees the body of a kernel or of a __device__ function, so `-Xcompiler -Wall`
// says nothing about them. Clang reads them on both sides. What it warns about by default, the device side
// reports.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Sema.h>

#include <memory>

namespace warpsan::dialect {

class HostWarnings final : public clang::DiagnosticConsumer {
 public:
  static void install(clang::Sema& sema) { sema.Diags.setClient(new HostWarnings(sema)); }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& message) override {
    if (level != clang::DiagnosticsEngine::Note)
      dropping_ = sema_ != nullptr && level == clang::DiagnosticsEngine::Warning &&
                  is_in_device_code(message.getLocation());
    if (dropping_) return;
    DiagnosticConsumer::HandleDiagnostic(level, message);
    printer_->HandleDiagnostic(level, message);
  }

  void EndSourceFile() override {
    sema_ = nullptr;
    printer_->EndSourceFile();
  }

 private:
  explicit HostWarnings(clang::Sema& sema)
      : sema_(&sema), printer_(sema.Diags.getClient()), owner_(sema.Diags.takeClient()) {
    NumErrors = printer_->getNumErrors();
    NumWarnings = printer_->getNumWarnings();
  }

  static bool is_device_only(const clang::Decl& declaration) {
    const auto* device = declaration.getAttr<clang::CUDADeviceAttr>();
    return declaration.hasAttr<clang::CUDAGlobalAttr>() ||
           (device != nullptr && !device->isImplicit() && !declaration.hasAttr<clang::CUDAHostAttr>());
  }

  // Some warnings come while a function is read, and others when it or the whole file has ended.
  [[nodiscard]] bool is_in_device_code(clang::SourceLocation where) const {
    for (const clang::DeclContext* open = sema_->CurContext; open != nullptr; open = open->getParent())
      if (is_device_only(*clang::cast<clang::Decl>(open))) return true;
    return where.isValid() && has_device_code_at(*sema_->Context.getTranslationUnitDecl(),
                                                 sema_->SourceMgr.getExpansionLoc(where));
  }

  [[nodiscard]] bool has_device_code_at(const clang::DeclContext& context,
                                        clang::SourceLocation where) const {
    const clang::SourceManager& sources = sema_->SourceMgr;
    return llvm::any_of(context.noload_decls(), [&](const clang::Decl* each) {
      if (const auto* pattern = clang::dyn_cast<clang::TemplateDecl>(each))
        each = pattern->getTemplatedDecl();
      if (each == nullptr) return false;
      if (is_device_only(*each)) {
        const clang::CharSourceRange range = sources.getExpansionRange(each->getSourceRange());
        return range.isValid() && sources.isPointWithin(where, range.getBegin(), range.getEnd());
      }
      const auto* inner = clang::dyn_cast<clang::DeclContext>(each);
      return inner != nullptr && has_device_code_at(*inner, where);
    });
  }

  clang::Sema* sema_;
  clang::DiagnosticConsumer* printer_;
  std::unique_ptr<clang::DiagnosticConsumer> owner_;
  bool dropping_ = false;  // The last warning, and so its notes.
};

}  // namespace warpsan::dialect
