// Changes to declarations that clang has read and not yet checked.
#pragma once

#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include <map>
#include <string>
#include <vector>

namespace warpsan::dialect {

template <class Space>
void copy_space(const clang::FunctionDecl& from, clang::FunctionDecl& to) {
  if (const auto* space = from.getAttr<Space>();
      space != nullptr && !space->isImplicit() && !to.hasAttr<Space>())
    to.addAttr(space->clone(to.getASTContext()));
}

inline void copy_spaces(const clang::FunctionDecl& from, clang::FunctionDecl& to) {
  copy_space<clang::CUDAHostAttr>(from, to);
  copy_space<clang::CUDADeviceAttr>(from, to);
  copy_space<clang::CUDAGlobalAttr>(from, to);
}

inline bool is_library(const clang::Decl& declaration) {
  return declaration.isImplicit() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

inline bool is_bare_specialization(const clang::FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  return lists > 0 && function.getTemplateParameterList(lists - 1)->size() == 0 &&
         function.getDescribedFunctionTemplate() == nullptr && !function.hasAttr<clang::CUDAHostAttr>() &&
         !function.hasAttr<clang::CUDADeviceAttr>() && !function.hasAttr<clang::CUDAGlobalAttr>();
}

// For nvcc a function runs wherever any of its declarations says. Clang would take those that differ for
// overloads, so they get each other's qualifiers.
inline void merge_execution_spaces(clang::Sema& sema, clang::FunctionDecl& function) {
  if (is_library(function) || function.isLocalExternDecl() ||
      (isa<clang::CXXMethodDecl>(function) && !function.isOutOfLine()))
    return;
  for (clang::NamedDecl* found :
       function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName())) {
    clang::FunctionDecl* earlier = found->getAsFunction();
    if (earlier == nullptr || earlier == &function || is_library(*earlier)) continue;
    // Code that was written for clang defines a function once for each side.
    if (!earlier->isDefined() && !sema.IsOverload(&function, earlier, false, /*ConsiderCudaAttrs=*/false)) {
      copy_spaces(*earlier, function);
      copy_spaces(function, *earlier);
    } else if (isa<clang::FunctionTemplateDecl>(found) && is_bare_specialization(function)) {
      copy_spaces(*earlier, function);
    }
  }
}

// g++ lets an array of variable length have an initialiser, and clang does not. `int a[n] = {0}` is parsed as
// `int a[n] = 0, helper = memset(a, 0, sizeof a)`, where `a` poses as a number until the helper is declared.
class ZeroedArrays {
 public:
  void preview(clang::Sema& sema, clang::VarDecl& variable) {
    if (disguised_ != nullptr) return declare_helper(sema.Context, variable);
    const clang::QualType type = variable.getType();
    if (!type->isArrayType() || !type->isVariablyModifiedType() || !variable.hasLocalStorage() ||
        isa<clang::ParmVarDecl>(variable))
      return;
    const clang::QualType element = sema.Context.getBaseElementType(type);
    if (!(element->isDependentType() || element.isTrivialType(sema.Context)) ||
        !skip_zeros(sema.PP, variable))
      return;

    disguised_ = &variable;
    variable.setType(sema.Context.IntTy);
    const std::string name = variable.getName().str();
    insert(sema.PP, variable.getLocation(),
           {"0", ",", "__warpsan_zeroed_" + name, "=", "__builtin_memset", "(", name, ",", "0", ",", "sizeof",
            name, ")"});
  }

 private:
  void declare_helper(clang::ASTContext& context, clang::VarDecl& helper) {
    disguised_->setType(disguised_->getTypeSourceInfo()->getType());
    disguised_->setInit(nullptr);
    disguised_ = nullptr;
    helper.setType(context.VoidPtrTy);
    helper.setTypeSourceInfo(context.getTrivialTypeSourceInfo(context.VoidPtrTy, helper.getLocation()));
    helper.addAttr(clang::UnusedAttr::CreateImplicit(context));
  }

  static bool is_zero(clang::Preprocessor& tokens, const clang::Token& token) {
    return token.isOneOf(clang::tok::kw_false, clang::tok::kw_nullptr, clang::tok::kw___null) ||
           (token.is(clang::tok::numeric_constant) &&
            tokens.getSpelling(token).find_first_not_of("0.fFuUlL") == std::string::npos);
  }

  // The parser holds the token after the declarator. If that is `=` and only zeros follow, takes those away.
  static bool skip_zeros(clang::Preprocessor& tokens, const clang::VarDecl& variable) {
    const std::optional<clang::Token> held =
        clang::Lexer::findNextToken(variable.getEndLoc(), tokens.getSourceManager(), tokens.getLangOpts());
    if (!held || held->isNot(clang::tok::equal) || tokens.LookAhead(0).isNot(clang::tok::l_brace))
      return false;
    unsigned count = 1;
    for (int depth = 1; depth > 0; ++count) {
      const clang::Token token = tokens.LookAhead(count);
      depth +=
          static_cast<int>(token.is(clang::tok::l_brace)) - static_cast<int>(token.is(clang::tok::r_brace));
      if (!token.isOneOf(clang::tok::l_brace, clang::tok::r_brace, clang::tok::comma) &&
          !is_zero(tokens, token))
        return false;
    }
    for (clang::Token skipped; count > 0; --count) tokens.Lex(skipped);
    return true;
  }

  static void insert(clang::Preprocessor& tokens, clang::SourceLocation where,
                     const std::vector<std::string>& words) {
    static const std::map<std::string, clang::tok::TokenKind> others = {{"0", clang::tok::numeric_constant},
                                                                        {",", clang::tok::comma},
                                                                        {"=", clang::tok::equal},
                                                                        {"(", clang::tok::l_paren},
                                                                        {")", clang::tok::r_paren}};
    auto stream = std::make_unique<clang::Token[]>(words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto other = others.find(words[i]);
      clang::IdentifierInfo* name = other == others.end() ? tokens.getIdentifierInfo(words[i]) : nullptr;
      stream[i].startToken();
      stream[i].setKind(name != nullptr ? name->getTokenID() : other->second);
      tokens.CreateString(words[i], stream[i], where, where);
      if (name != nullptr) stream[i].setIdentifierInfo(name);
    }
    tokens.EnterTokenStream(std::move(stream), words.size(), /*DisableMacroExpansion=*/true,
                            /*IsReinject=*/true);
  }

  clang::VarDecl* disguised_ = nullptr;
};

}  // namespace warpsan::dialect
