// Makes clang accept the CUDA that nvcc accepts, in every file that a translation unit reads.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclFriend.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/SemaConsumer.h>
#include <llvm/ADT/DenseSet.h>

#include "compiler/frontend/plugin/declarations.h"
#include "compiler/frontend/plugin/host_warnings.h"
#include "compiler/frontend/plugin/kernel_bodies.h"
#include "compiler/frontend/plugin/marks.h"
#include "compiler/frontend/plugin/missing_words.h"
#include "compiler/frontend/plugin/spellings.h"

namespace warpsan::dialect {
namespace {

using namespace clang;

// Replaces the text of each file before the preprocessor enters it.
class FileRespeller final : public PPCallbacks {
 public:
  explicit FileRespeller(CompilerInstance& compiler)
      : sources_(compiler.getSourceManager()),
        language_(compiler.getLangOpts()),
        missing_(MissingWords::install(compiler.getDiagnostics())) {
    prepare(sources_.getFileEntryRefForID(sources_.getMainFileID()));
  }

  void InclusionDirective(SourceLocation, const Token&, StringRef, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module*, bool,
                          SrcMgr::CharacteristicKind) override {
    prepare(file);
  }

 private:
  void prepare(OptionalFileEntryRef file) {
    // The C++ library is most of what a small program reads, and has no CUDA in it.
    if (!file || !seen_.insert(&file->getFileEntry()).second || file->getName().contains("/include/c++/"))
      return;
    const std::optional<llvm::MemoryBufferRef> buffer = sources_.getMemoryBufferForFileOrNone(*file);
    if (!buffer) return;
    std::optional<std::string> text = respell(buffer->getBuffer(), language_);
    if (missing_.has_any_in(*file)) text = missing_.supplied(*file, text.value_or(buffer->getBuffer().str()));
    if (text)
      sources_.overrideFileContents(*file, llvm::MemoryBuffer::getMemBufferCopy(*text, file->getName()));
  }

  SourceManager& sources_;
  const LangOptions& language_;
  const MissingWords& missing_;
  llvm::DenseSet<const FileEntry*> seen_;
};

// nvcc skips the constructor of a __shared__ object, where clang refuses the object. So while clang checks
// it, it poses as a __device__ variable, for which an option allows constructors, and carries this mark.
constexpr StringRef disguise = "warpsan.shared";

class SharedAttribute final : public ParsedAttrInfo {
 public:
  SharedAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, "warpsan_shared"}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration,
                                   const ParsedAttr& attribute) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable == nullptr || !variable->hasAttr<CUDASharedAttr>() || variable->hasExternalStorage())
      return AttributeApplied;
    const QualType element = sema.Context.getBaseElementType(variable->getType());
    if (element->isDependentType() ||
        (sema.isCompleteType(attribute.getLoc(), element) && !element.isTrivialType(sema.Context))) {
      if (variable->isLocalVarDecl()) variable->setStorageClass(SC_Static);
      variable->dropAttr<CUDASharedAttr>();
      variable->addAttr(CUDADeviceAttr::CreateImplicit(sema.Context));
      variable->addAttr(AnnotateAttr::Create(sema.Context, disguise, nullptr, 0, attribute.getRange()));
    }
    return AttributeApplied;
  }
};

// Clang refuses a deduction guide that is only __host__, as CCCL 3.2 has them. A guide has no code.
class HostAttribute final : public ParsedAttrInfo {
 public:
  HostAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, "warpsan_host"}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr&) const override {
    if (isa<CXXDeductionGuideDecl>(declaration))
      declaration->addAttr(CUDADeviceAttr::Create(sema.Context, declaration->getSourceRange()));
    return AttributeApplied;
  }
};

// Every function and variable has this attribute, which shows it to the plugin before clang checks it.
class PreviewAttribute final : public ParsedAttrInfo {
 public:
  static constexpr const char* name = "warpsan_preview";

  PreviewAttribute() {
    static constexpr Spelling spellings[] = {{ParsedAttr::AS_GNU, name}};
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr&) const override {
    if (auto* function = dyn_cast<FunctionDecl>(declaration)) merge_execution_spaces(sema, *function);
    if (auto* variable = dyn_cast<VarDecl>(declaration)) arrays_.preview(sema, *variable);
    return AttributeApplied;
  }

 private:
  mutable ZeroedArrays arrays_;
};

// Is asked for a name that the program does not declare. See <warpsan/texture_references.h>.
class RemovedNames final : public ExternalSemaSource {
 public:
  bool LookupUnqualified(LookupResult& result, Scope*) override {
    const IdentifierInfo* name = result.getLookupName().getAsIdentifierInfo();
    if (name == nullptr || !(name->isStr("texture") || name->isStr("surface")) ||
        result.isForRedeclaration() || result.getLookupKind() != Sema::LookupOrdinaryName)
      return false;
    ASTContext& context = result.getSema().Context;
    for (NamedDecl* found :
         context.getTranslationUnitDecl()->lookup(&context.Idents.get("__warpsan_" + name->getName().str())))
      result.addDecl(found);
    result.resolveKind();
    return !result.empty();
  }
};

// Sees each declaration after clang has checked it and before code is made for it.
class Finisher final : public SemaConsumer {
 public:
  explicit Finisher(LangOptions& language) : language_(language) { language_.GPUAllowDeviceInit = true; }

  void InitializeSema(Sema& sema) override {
    sema_ = &sema;
    sema.addExternalSource(new RemovedNames);
    if (!language_.CUDAIsDevice) HostWarnings::install(sema);

    // As `#pragma clang attribute` would, up to the end of the source.
    IdentifierInfo* name = &sema.Context.Idents.get(PreviewAttribute::name);
    ParsedAttr* attribute = new_attribute(name);
    sema.PragmaAttributeStack.push_back(
        {{},
         name,
         {{{}, attribute, {attr::SubjectMatchRule_function, attr::SubjectMatchRule_variable}, true}}});
    sema.PP.setTokenWatcher([&sema, name](const Token& token) {
      if (!token.is(tok::eof) || token.getEofData() != nullptr || sema.PP.getCurrentFileLexer() != nullptr)
        return;
      llvm::erase_if(sema.PragmaAttributeStack, [&](const auto& group) { return group.Namespace == name; });
      excuse_what_kernels_may_use(sema);
    });
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) visit(*declaration);
    return true;
  }

  // It comes from the precompiled header, and was seen when that was made.
  void HandleInterestingDecl(DeclGroupRef /*group*/) override {}

  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override { visit(*variable); }

 private:
  ParsedAttr* new_attribute(IdentifierInfo* name) {
#if LLVM_VERSION_MAJOR >= 22
    return attributes_.addNew(name, {}, {}, nullptr, 0, ParsedAttr::Form::GNU());
#else
    return attributes_.addNew(name, {}, nullptr, {}, nullptr, 0, ParsedAttr::Form::GNU());
#endif
  }

  // A template keeps its disguise, for its instantiations to inherit.
  void visit(Decl& declaration) {
    empty_kernel_template(declaration);
    if (declaration.isTemplated() || declaration.isInvalidDecl()) return;
    if (auto* variable = dyn_cast<VarDecl>(&declaration); variable != nullptr && variable->hasGlobalStorage())
      finish(*variable);
    if (auto* function = dyn_cast<FunctionDecl>(&declaration)) allow_host_calls(*function);
    if (auto* granted = dyn_cast<FriendDecl>(&declaration);
        granted != nullptr && granted->getFriendDecl() != nullptr)
      visit(*granted->getFriendDecl());
    if (auto* context = dyn_cast<DeclContext>(&declaration))
      for (Decl* inner : context->noload_decls()) visit(*inner);
  }

  void finish(VarDecl& variable) {
    const auto* mark = variable.getAttr<AnnotateAttr>();
    if (mark != nullptr && mark->getAnnotation() == disguise) {
      variable.dropAttrs<AnnotateAttr, CUDADeviceAttr>();
      variable.addAttr(CUDASharedAttr::CreateImplicit(sema_->Context));
      // A lambda counts as host code too, and clang would emit a second, global copy of what one uses.
      sema_->Context.CUDADeviceVarODRUsedByHost.erase(&variable);
      const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
      if (construction != nullptr && variable.isDirectInit() &&
          construction->getParenOrBraceRange().isInvalid())
        return;
    } else if (!variable.hasAttr<CUDADeviceAttr>() && !variable.hasAttr<CUDAConstantAttr>()) {
      return;
    }
    // All other initialisers get the check that the option has switched off.
    language_.GPUAllowDeviceInit = false;
    // With the option, clang shares every const global with the device, also one that only the host can
    // build.
    if (const auto* constant = variable.getAttr<CUDAConstantAttr>();
        constant != nullptr && constant->isImplicit() && !variable.hasAttr<CUDADeviceAttr>()) {
      variable.dropAttr<CUDAConstantAttr>();
      sema_->CUDA().MaybeAddConstantAttr(&variable);
    }
    sema_->CUDA().checkAllowedInitializer(&variable);
    language_.GPUAllowDeviceInit = true;
  }

  // For nvcc it is only a warning that a __host__ __device__ template calls a host function.
  void allow_host_calls(FunctionDecl& function) {
    const auto deferred = sema_->DeviceDeferredDiags.find(&function);
    if (!language_.CUDAIsDevice || !function.isTemplateInstantiation() ||
        deferred == sema_->DeviceDeferredDiags.end() || !function.hasAttr<CUDAHostAttr>() ||
        !function.hasAttr<CUDADeviceAttr>())
      return;
    for (const auto& [where, diagnostic] : deferred->second)
      if (diagnostic.getDiagID() == diag::note_previous_decl) mark_host_function(*diagnostic.getStorage());
    std::erase_if(deferred->second, [](const PartialDiagnosticAt& diagnostic) {
      return diagnostic.second.getDiagID() == diag::err_ref_bad_target ||
             diagnostic.second.getDiagID() == diag::note_previous_decl;
    });
  }

  // The one argument of the note is the function that was called.
  void mark_host_function(const DiagnosticStorage& note) {
    if (note.NumDiagArgs != 1 || note.DiagArgumentsKind[0] != DiagnosticsEngine::ak_nameddecl) return;
    for (Decl* declaration : reinterpret_cast<NamedDecl*>(note.DiagArgumentsVal[0])->redecls())
      if (isa<FunctionDecl>(declaration) && !declaration->hasAttr<SectionAttr>())
        declaration->addAttr(SectionAttr::CreateImplicit(sema_->Context, host_function_section));
  }

  LangOptions& language_;
  Sema* sema_ = nullptr;
  AttributeFactory attribute_factory_;
  ParsedAttributes attributes_{attribute_factory_};
};

class Dialect final : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>&) override { return true; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<FileRespeller>(compiler));
    return std::make_unique<Finisher>(compiler.getLangOpts());
  }
};

const FrontendPluginRegistry::Add<Dialect> dialect("warpsan-dialect", "accepts the CUDA that nvcc accepts");
const ParsedAttrInfoRegistry::Add<SharedAttribute> shared_attribute("warpsan_shared", "skips a constructor");
const ParsedAttrInfoRegistry::Add<HostAttribute> host_attribute("warpsan_host", "adapts deduction guides");
const ParsedAttrInfoRegistry::Add<PreviewAttribute> preview_attribute(PreviewAttribute::name,
                                                                      "adapts declarations");

}  // namespace
}  // namespace warpsan::dialect
