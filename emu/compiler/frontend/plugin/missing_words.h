// Supplies the words `typename` and `template` where nvcc does without them.
//
// Tokens alone cannot tell whether `T::name(x)` makes an object or calls a function, and clang knows only
// when it is too late to go on. So the places of those errors are added to a list, the file that
// WARPSAN_MISSING_WORDS names. The command compiles again while that list grows, and each word is put in when
// its file is read.
#pragma once

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <memory>
#include <string>

namespace warpsan::dialect {

class MissingWords final : public clang::DiagnosticConsumer {
 public:
  // The result lives as long as the engine.
  static const MissingWords& install(clang::DiagnosticsEngine& engine) {
    auto* words = new MissingWords(engine);
    engine.setClient(words);
    return *words;
  }

  [[nodiscard]] bool has_any_in(clang::FileEntryRef file) const {
    return known_.contains(file.getUniqueID());
  }

  [[nodiscard]] std::string supplied(clang::FileEntryRef file, std::string text) const {
    for (const auto& [offset, word] : llvm::reverse(known_.at(file.getUniqueID())))
      if (offset <= text.size()) text.insert(offset, word + ' ');
    return text;
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& message) override {
    if (message.getID() == clang::diag::err_typename_missing) add(message, "typename");
    if (message.getID() == clang::diag::err_missing_dependent_template_keyword ||
        message.getID() == clang::diag::err_template_kw_missing)
      add(message, "template");
    DiagnosticConsumer::HandleDiagnostic(level, message);
    printer_->HandleDiagnostic(level, message);
  }

  void EndSourceFile() override { printer_->EndSourceFile(); }

 private:
  explicit MissingWords(clang::DiagnosticsEngine& engine)
      : printer_(engine.getClient()), owner_(engine.takeClient()) {
    if (const char* path = std::getenv("WARPSAN_MISSING_WORDS")) list_ = path;
    std::ifstream lines(list_);
    std::uint64_t device = 0, file = 0;
    std::size_t offset = 0;
    for (std::string word; lines >> device >> file >> offset >> word;) known_[{device, file}][offset] = word;
  }

  // The list has offsets in the text without any of its words.
  void add(const clang::Diagnostic& message, const char* word) const {
    const clang::SourceManager& sources = message.getSourceManager();
    auto [id, offset] = sources.getDecomposedSpellingLoc(message.getLocation());
    const clang::OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
    if (!file) return;
    if (has_any_in(*file)) {
      for (const auto& [at, earlier] : known_.at(file->getUniqueID())) {
        if (at > offset) break;
        if (offset <= at + earlier.size() + 1) return;  // It did not help.
        offset -= earlier.size() + 1;
      }
    }
    std::ofstream(list_, std::ios::app)
        << file->getUniqueID().getDevice() << ' ' << file->getUniqueID().getFile() << ' ' << offset << ' '
        << word << '\n';
  }

  clang::DiagnosticConsumer* printer_;
  std::unique_ptr<clang::DiagnosticConsumer> owner_;
  std::string list_;
  std::map<llvm::sys::fs::UniqueID, std::map<std::size_t, std::string>> known_;  // When this run began.
};

}  // namespace warpsan::dialect
