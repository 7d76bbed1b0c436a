#include "runtime/modules/modules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <span>
#include <stdexcept>
#include <utility>

#include "memory/pages.h"
#include "model/site_notes.h"
#include "runtime/modules/lowering.h"
#include "runtime/modules/processor.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

void initialize(Allocation& allocation) {
  allocation.prepare_to_write(0, allocation.size);
  discard(allocation.data, allocation.size);
  // Page by page, so that a large array of zeros stays untouched.
  const auto* image = static_cast<const std::byte*>(allocation.variable->image);
  for (std::size_t offset = 0; offset < allocation.size; offset += 4096) {
    const std::span page(image + offset, std::min<std::size_t>(4096, allocation.size - offset));
    if (std::ranges::count(page, std::byte{0}) != std::ssize(page))
      std::ranges::copy(page, allocation.data + offset);
  }
}

template <class Map>
typename Map::mapped_type look_up(const Map& map, const void* key) {
  const auto found = key != nullptr ? map.find(key) : map.end();
  return found != map.end() ? found->second : nullptr;
}

}  // namespace

void Modules::load(abi::Module& tables) {
  const std::scoped_lock lock(mutex_);
  load(module_of(tables), tables);
}

void Modules::load(Module& module, abi::Module& tables) {
  const std::optional<SiteId> first_site = sites_.add(module.sites());
  if (!first_site)
    refuse_to_run(fmt::format("the device code has more than {} memory accesses and barriers in its text",
                              abi::max_sites));
  tables.site_base = number(*first_site);
  arch_ = std::max(arch_, static_cast<unsigned>(tables.arch));
  uses_device_runtime_ |= tables.uses_device_runtime != 0;
  if (tables.checked == 0) {
    arena_.stop_poisoning();
    if (options().checks.any() && !std::exchange(has_noted_unchecked_code_, true))
      note("some code was compiled without checks, so its races and bad accesses are not seen");
  }

  index_code(module);
  for (abi::Variable* variable : tables.variables)
    if (variable->address == nullptr) add(module, *variable);
  relocate_pointers();
  for (abi::SharedVariable* variable : tables.common_shared)
    if (variable->offset == 0) add(module, *variable);
  for (const abi::Literal& literal : tables.literals) add(literal);
}

void Modules::add_notes(const abi::Module& tables, abi::Table<const abi::SiteNote> notes) {
  const std::scoped_lock lock(mutex_);
  Module& module = module_of(tables);
  add_site_notes(module.sites().first, module.lasting(notes));
}

void Modules::add_deferred(const abi::Module& tables, const abi::DeferredCode& code) {
  const std::scoped_lock lock(mutex_);
  Module& module = module_of(tables);
  module.deferred = &code;
  index_code(module);
}

void Modules::unload(const abi::Module& tables) {
  const std::scoped_lock lock(mutex_);
  remove(module_of(tables));
  // Another module may list the same kernel of a template.
  kernels_.clear();
  deferred_.clear();
  functions_.clear();
  for (Module* other : loaded_) index_code(*other);
}

void Modules::remove(Module& module) {
  for (const auto& [host_address, lowered] : std::exchange(module.lowered, {})) remove(*lowered);
  for (const auto& [variable, allocation] : std::exchange(module.variables, {})) {
    std::erase_if(symbols_, [&](const auto& symbol) { return symbol.second == allocation; });
    variables_by_image_.erase(reinterpret_cast<std::uintptr_t>(variable->image));
    variable->address = nullptr;
    arena_.release(*allocation, nullptr);
  }
  for (abi::SharedVariable* variable : std::exchange(module.common_shared, {})) {
    std::erase(common_shared_, variable);
    variable->offset = 0;
  }
  std::erase_if(literals_,
                [&](const auto& entry) { return module.library().contains(entry.second.address); });
  module.mark_unloaded();
  std::erase(loaded_, &module);
}

const Module* Modules::find(const abi::Module& tables) {
  const std::shared_lock lock(mutex_);
  const auto found = std::ranges::find(loaded_, &tables, &Module::tables);
  return found != loaded_.end() ? *found : nullptr;
}

const abi::Kernel* Modules::find_kernel(const void* function) {
  std::shared_lock lock(mutex_);
  const abi::Kernel* kernel = look_up(kernels_, function);
  if (kernel != nullptr && needs_newer_processor(*kernel->module)) refuse_on_this_processor(*kernel);
  if (kernel != nullptr || !deferred_.contains(function)) return kernel;
  lock.unlock();
  return lower_kernel(function);
}

const abi::Kernel* Modules::lower_kernel(const void* host_address) {
  const std::scoped_lock one_at_a_time(lowering_mutex_);
  std::unique_lock lock(mutex_);
  if (const abi::Kernel* kernel = look_up(kernels_, host_address)) return kernel;
  const auto [file, kernel] = deferred_.at(host_address);
  lock.unlock();
  try {
    const abi::LoweredKernel& lowered = lower(*file->deferred, *kernel, false);
    lock.lock();
    return kernels_[host_address] = add_lowered(*file, lowered, host_address);
  } catch (const std::runtime_error& error) {
    refuse_to_run(fmt::format(
        "cannot compile the kernel `{}` for its first launch: {}\n"
        "warpsan: a program that is built with WARPSAN_LOWERING=compile needs no compiler when it runs",
        kernel->symbol, error.what()));
  }
}

const abi::Kernel* Modules::lower_to_follow_loads(const abi::Kernel& kernel) {
  const std::scoped_lock one_at_a_time(lowering_mutex_);
  std::unique_lock lock(mutex_);
  Module& file = *module_of(*kernel.module).file;
  lock.unlock();
  if (file.deferred == nullptr || is_unloading()) return nullptr;
  for (const abi::Table<const abi::DeferredKernel>& list :
       {file.deferred->kernels, file.deferred->lowered_kernels}) {
    const auto* found =
        std::ranges::find(list, std::string_view(kernel.symbol), &abi::DeferredKernel::symbol);
    if (found == list.end()) continue;
    try {
      const abi::LoweredKernel& lowered = lower(*file.deferred, *found, true);
      lock.lock();
      return add_lowered(file, lowered, nullptr);
    } catch (const std::runtime_error& error) {
      note(fmt::format("`{}` could not be compiled again to follow its undefined values: {}", kernel.name,
                       error.what()));
    }
  }
  return nullptr;
}

// It goes when its file does, and has that file's variables, which are loaded already.
const abi::Kernel* Modules::add_lowered(Module& file, const abi::LoweredKernel& lowered,
                                        const void* host_address) {
  Module& module = add_module(*lowered.module, file.library());
  module.file = &file;
  lowered.module->variables = file.tables()->variables;
  load(module, *lowered.module);
  add_site_notes(module.sites().first, module.lasting(lowered.notes));
  file.lowered.emplace_back(host_address, &module);
  return module.kernels().first;
}

Allocation* Modules::find_symbol(const void* host_variable) const {
  const std::shared_lock lock(mutex_);
  return look_up(symbols_, host_variable);
}

std::vector<const Module*> Modules::in_library(const void* address) const {
  const std::shared_lock lock(mutex_);
  std::vector<const Module*> found;
  for (const Module* module : loaded_)
    if (module->library().contains(address)) found.push_back(module);
  return found;
}

const abi::Literal* Modules::find_literal(std::uintptr_t address) const {
  const std::shared_lock lock(mutex_);
  const auto after = literals_.upper_bound(address);
  if (after == literals_.begin()) return nullptr;
  const auto& [begin, literal] = *std::prev(after);
  return address - begin < literal.size ? &literal : nullptr;
}

unsigned Modules::compiled_arch() const {
  const std::shared_lock lock(mutex_);
  return arch_ != 0 ? arch_ : 80;
}

void Modules::require_arch(unsigned arch) {
  const std::scoped_lock lock(mutex_);
  arch_ = std::max(arch_, arch);
}

std::vector<const abi::SharedVariable*> Modules::common_shared_variables() const {
  const std::shared_lock lock(mutex_);
  return common_shared_;
}

bool Modules::uses_device_runtime() const {
  const std::shared_lock lock(mutex_);
  return uses_device_runtime_;
}

std::optional<std::uint64_t> Modules::traits_of(const void* function) const {
  const std::shared_lock lock(mutex_);
  const auto found = functions_.find(function);
  return found != functions_.end() ? std::optional(found->second) : std::nullopt;
}

void Modules::add_literal(const char* text) {
  const std::scoped_lock lock(mutex_);
  add(abi::Literal{text, std::strlen(text) + 1});
}

void Modules::reset_variables() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [image, allocation] : variables_by_image_) initialize(*allocation);
  relocate_pointers();
}

const abi::SourceLocation* Modules::copy_if_unloadable(const abi::SourceLocation* where) {
  const std::scoped_lock lock(mutex_);
  for (Module* module : loaded_)
    if (module->library().contains(where)) return module->lasting(where);
  return where;
}

// Makes it, if this is the first that is heard of it.
Module& Modules::module_of(const abi::Module& tables) {
  if (const auto found = std::ranges::find(loaded_, &tables, &Module::tables); found != loaded_.end())
    return **found;
  return add_module(tables, library_holding(&tables, permanent_libraries_));
}

Module& Modules::add_module(const abi::Module& tables, Library library) {
  if (tables.abi_version != abi::version)
    refuse_to_run("this program was compiled by another version of warpsan; build it again");
  Module& module = all_.emplace_back(tables, library);
  if (!module.library().is_permanent()) has_unloadable_ = true;
  return *loaded_.emplace_back(&module);
}

void Modules::add(Module& owner, abi::Variable& variable) {
  constexpr std::array kinds{MemoryKind::device, MemoryKind::constant, MemoryKind::managed};
  Allocation* allocation =
      arena_.allocate(variable.size, kinds[static_cast<std::size_t>(variable.kind)], nullptr);
  if (allocation == nullptr)
    refuse_to_run(fmt::format("this machine has too little memory for the {} bytes of `{}`", variable.size,
                              variable.name));
  variable.address = allocation->data;
  allocation->variable = owner.lasting(&variable);
  owner.variables.emplace_back(&variable, allocation);
  symbols_.emplace(variable.host_address, allocation);
  if (variable.kind == abi::VariableKind::managed) symbols_.emplace(variable.address, allocation);
  variables_by_image_.emplace(reinterpret_cast<std::uintptr_t>(variable.image), allocation);
  initialize(*allocation);
}

void Modules::add(Module& owner, abi::SharedVariable& variable) {
  const std::uint64_t end =
      common_shared_.empty() ? 0 : common_shared_.back()->offset + common_shared_.back()->size;
  variable.offset = round_up(end + abi::shared_gap, std::max(variable.alignment, abi::shared_gap));
  owner.common_shared.push_back(&variable);
  common_shared_.push_back(&variable);
}

void Modules::add(const abi::Literal& literal) {
  abi::Literal& known = literals_[reinterpret_cast<std::uintptr_t>(literal.address)];
  if (known.address == nullptr || known.size < literal.size) known = literal;
}

void Modules::index_code(Module& module) {
  for (const abi::Kernel& kernel : module.kernels()) {
    kernels_.emplace(kernel.host_address, &kernel);
    kernels_.emplace(&kernel, &kernel);
    kernels_.emplace(reinterpret_cast<const void*>(kernel.entry), &kernel);
  }
  for (const auto& [address, traits] : module.tables()->functions) functions_.emplace(address, traits);
  for (const auto& [host_address, lowered] : module.lowered)
    if (host_address != nullptr) kernels_.emplace(host_address, lowered->kernels().first);
  if (module.deferred == nullptr) return;
  for (const abi::DeferredKernel& kernel : module.deferred->kernels)
    if (kernel.host_address != nullptr) deferred_.try_emplace(kernel.host_address, &module, &kernel);
  if (!needs_newer_processor(*module.tables())) return;
  for (const abi::DeferredKernel& kernel : module.deferred->lowered_kernels) {
    const abi::Kernel* own = look_up(kernels_, kernel.host_address);
    if (own == nullptr || own->module != module.tables()) continue;
    kernels_.erase(kernel.host_address);
    deferred_.try_emplace(kernel.host_address, &module, &kernel);
  }
}

// An initial value may point to another variable, of this module or of one that is loaded later.
void Modules::relocate_pointers() const {
  for (const auto& [image, allocation] : variables_by_image_)
    for (const std::uint64_t offset : allocation->variable->pointer_offsets) {
      std::uintptr_t pointer = 0;
      std::memcpy(&pointer, allocation->data + offset, sizeof pointer);
      const auto after = variables_by_image_.upper_bound(pointer);
      if (after == variables_by_image_.begin()) continue;
      const auto& [target_image, target] = *std::prev(after);
      if (pointer - target_image > target->size) continue;
      pointer += target->address() - target_image;
      std::memcpy(allocation->data + offset, &pointer, sizeof pointer);
    }
}

}  // namespace warpsan
