#include "runtime/modules/module.h"

namespace warpsan {

Module::Module(const abi::Module& tables, Library library)
    : tables_(&tables), library_(library), sites_(tables.sites), kernels_(tables.kernels) {
  if (library_.is_permanent()) return;
  for (const abi::Site& site : tables.sites) site_copies_.push_back(copy_of(site));
  sites_.first = site_copies_.data();
  for (const abi::Kernel& kernel : tables.kernels) {
    abi::Kernel& copy = kernel_copies_.emplace_back(kernel);
    copy.name = copy_of(kernel.name);
    copy.where = copy_of(kernel.where);
  }
  kernels_.first = kernel_copies_.data();
}

const abi::SourceLocation* Module::lasting(const abi::SourceLocation* where) {
  if (library_.is_permanent()) return where;
  const auto [entry, is_new] = location_copies_.try_emplace(where);
  if (is_new) entry->second = copy_of(*where);
  return &entry->second;
}

const abi::Variable* Module::lasting(const abi::Variable* variable) {
  if (library_.is_permanent()) return variable;
  abi::Variable& copy = variable_copies_.emplace_back(*variable);
  copy.name = copy_of(variable->name);
  return &copy;
}

abi::Table<const abi::SiteNote> Module::lasting(abi::Table<const abi::SiteNote> notes) {
  if (library_.is_permanent()) return notes;
  for (const abi::SiteNote& note : notes) {
    std::vector<const char*>& names = function_names_.emplace_back();
    for (const char* name : note.functions) names.push_back(copy_of(name));
    note_copies_.emplace_back(note).functions.first = names.data();
    std::vector<abi::Frame>& frames = frame_copies_.emplace_back();
    for (const abi::Frame& frame : note.inside)
      frames.push_back({copy_of(frame.where), copy_of(frame.function)});
    note_copies_.back().inside.first = frames.data();
  }
  return {note_copies_.data(), notes.count};
}

void Module::mark_unloaded() {
  tables_ = nullptr;
  for (abi::Kernel& kernel : kernel_copies_) kernel.entry = nullptr;
}

const char* Module::copy_of(const char* text) {
  return text != nullptr ? texts_.emplace(text).first->c_str() : nullptr;
}

abi::SourceLocation Module::copy_of(abi::SourceLocation where) {
  where.file = copy_of(where.file);
  return where;
}

abi::Site Module::copy_of(abi::Site site) {
  site.where = copy_of(site.where);
  site.operation = copy_of(site.operation);
  site.variable = copy_of(site.variable);
  if (site.caller == nullptr) return site;
  if (!caller_copies_.contains(site.caller)) caller_copies_.emplace(site.caller, copy_of(*site.caller));
  site.caller = &caller_copies_.at(site.caller);
  return site;
}

}  // namespace warpsan
