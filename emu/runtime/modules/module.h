// One compiled file that the program has loaded.
//
// Invariant: what a Module hands out stays valid for the rest of the run. A report may name a line, a kernel
// or a variable long after dlclose() has unmapped the compiler's tables. So the module of a library that can
// be unloaded hands out copies, and is itself kept. Any other hands out the tables as they are.
//
// No locks: Modules holds its own around every call.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "abi/deferred.h"
#include "memory/allocation.h"
#include "runtime/modules/library.h"

namespace warpsan {

class Module {
 public:
  Module(const abi::Module& tables, Library library);
  Module(const Module&) = delete;

  // Null once it is unloaded.
  [[nodiscard]] const abi::Module* tables() const { return tables_; }
  [[nodiscard]] const Library& library() const { return library_; }
  [[nodiscard]] abi::Table<const abi::Site> sites() const { return sites_; }
  [[nodiscard]] abi::Table<const abi::Kernel> kernels() const { return kernels_; }

  // These give the argument itself if the library is permanent, and otherwise a copy.
  const abi::SourceLocation* lasting(const abi::SourceLocation* where);
  const abi::Variable* lasting(const abi::Variable* variable);
  abi::Table<const abi::SiteNote> lasting(abi::Table<const abi::SiteNote> notes);

  // From now on its kernels have their names and lines, but their `entry` is null.
  void mark_unloaded();

  // Those that this module was the first to list. The linker merges the variables of templates, so several
  // may list one.
  std::vector<std::pair<abi::Variable*, Allocation*>> variables;
  std::vector<abi::SharedVariable*> common_shared;

  // Its kernels that wait for their first launch, if any, and the modules that have been made of them.
  const abi::DeferredCode* deferred = nullptr;
  // With the kernel's host address, which is null for a version that follows loads.
  std::vector<std::pair<const void*, Module*>> lowered;
  Module* file = this;  // The one that it was made of.

 private:
  const char* copy_of(const char* text);
  abi::SourceLocation copy_of(abi::SourceLocation where);
  abi::Site copy_of(abi::Site site);

  const abi::Module* tables_;
  Library library_;
  abi::Table<const abi::Site> sites_;
  abi::Table<const abi::Kernel> kernels_;

  // The copies. None of them ever moves.
  std::unordered_set<std::string> texts_;
  std::vector<abi::Site> site_copies_;
  std::vector<abi::Kernel> kernel_copies_;
  std::vector<abi::SiteNote> note_copies_;
  std::deque<std::vector<const char*>> function_names_;
  std::deque<std::vector<abi::Frame>> frame_copies_;
  std::deque<abi::Variable> variable_copies_;
  std::unordered_map<const abi::Site*, abi::Site> caller_copies_;
  std::unordered_map<const abi::SourceLocation*, abi::SourceLocation> location_copies_;
};

}  // namespace warpsan
