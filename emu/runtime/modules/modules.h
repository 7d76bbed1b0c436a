// The kernels, variables and sites of every module that is loaded. Any thread may call any member.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "memory/arena.h"
#include "model/site_table.h"
#include "runtime/modules/module.h"

namespace warpsan {

class Modules {
 public:
  // While one of these lives, is_unloading() holds.
  class Unloading {
   public:
    explicit Unloading(Modules& modules) : modules_(modules) { modules_.is_unloading_ = true; }
    Unloading(const Unloading&) = delete;
    ~Unloading() { modules_.is_unloading_ = false; }

   private:
    Modules& modules_;
  };

  explicit Modules(Arena& arena) : arena_(arena) {}

  // Numbers its sites, and gives its variables their memory. The notes may come before or after.
  void load(abi::Module& tables);
  void add_notes(const abi::Module& tables, abi::Table<const abi::SiteNote> notes);
  void add_deferred(const abi::Module& tables, const abi::DeferredCode& code);
  // No work may be running: see Context::unload. The numbers of its sites are never given out again.
  void unload(const abi::Module& tables);
  // dlclose() holds the loader's lock, which a new worker thread needs too. So launches then use no workers.
  [[nodiscard]] bool is_unloading() const { return is_unloading_; }

  // These give null if there is none. Kernels and variables go by the address that host code knows them by,
  // and kernels also by that of their code, or of their abi::Kernel, which is the driver API's handle.
  [[nodiscard]] const Module* find(const abi::Module& tables);
  // Lowers it first, if that was left for now.
  [[nodiscard]] const abi::Kernel* find_kernel(const void* function);
  // Its version with abi::trait::follows_loads.
  [[nodiscard]] const abi::Kernel* lower_to_follow_loads(const abi::Kernel& kernel);
  [[nodiscard]] Allocation* find_symbol(const void* host_variable) const;
  // Those of the shared library that holds this address.
  [[nodiscard]] std::vector<const Module*> in_library(const void* address) const;
  // The string literal or other constant of device code that holds this address.
  [[nodiscard]] const abi::Literal* find_literal(std::uintptr_t address) const;

  [[nodiscard]] const SiteTable& sites() const { return sites_; }
  // The -arch that the program was compiled for: 80 for sm_80, and also if it has no device code.
  [[nodiscard]] unsigned compiled_arch() const;
  // Keeps that from being older than `arch`, whatever is loaded from now on.
  void require_arch(unsigned arch);
  // The shared variables of functions that were not inlined, by offset.
  [[nodiscard]] std::vector<const abi::SharedVariable*> common_shared_variables() const;
  [[nodiscard]] bool uses_device_runtime() const;
  // Empty unless it is a device function whose address is taken.
  [[nodiscard]] std::optional<std::uint64_t> traits_of(const void* function) const;

  // The same line of host code, at an address that stays valid if its library is unloaded.
  const abi::SourceLocation* lasting(const abi::SourceLocation* where) {
    return has_unloadable_.load(std::memory_order_relaxed) ? copy_if_unloadable(where) : where;
  }
  // Lets device code read a string of the runtime's that lives for ever.
  void add_literal(const char* text);
  // Gives every device variable its initial value again, as cudaDeviceReset does.
  void reset_variables();

 private:
  const abi::SourceLocation* copy_if_unloadable(const abi::SourceLocation* where);
  const abi::Kernel* lower_kernel(const void* host_address);

  // These need the lock.
  Module& module_of(const abi::Module& tables);
  Module& add_module(const abi::Module& tables, Library library);
  void load(Module& module, abi::Module& tables);
  const abi::Kernel* add_lowered(Module& file, const abi::LoweredKernel& lowered, const void* host_address);
  void remove(Module& module);
  void add(Module& owner, abi::Variable& variable);
  void add(Module& owner, abi::SharedVariable& variable);
  void add(const abi::Literal& literal);
  void index_code(Module& module);
  void relocate_pointers() const;

  Arena& arena_;
  const std::size_t permanent_libraries_ = count_permanent_libraries();
  std::atomic<bool> has_unloadable_ = false;
  std::atomic<bool> is_unloading_ = false;

  std::mutex lowering_mutex_;  // Taken before mutex_, which running kernels need meanwhile.
  mutable std::shared_mutex mutex_;
  std::deque<Module> all_;  // The unloaded ones too.
  std::vector<Module*> loaded_;
  SiteTable sites_;
  unsigned arch_ = 0;
  bool uses_device_runtime_ = false;
  bool has_noted_unchecked_code_ = false;
  std::unordered_map<const void*, const abi::Kernel*> kernels_;
  std::unordered_map<const void*, std::pair<Module*, const abi::DeferredKernel*>> deferred_;
  std::unordered_map<const void*, std::uint64_t> functions_;  // With their traits.
  std::unordered_map<const void*, Allocation*> symbols_;
  std::map<std::uintptr_t, Allocation*> variables_by_image_;
  std::vector<const abi::SharedVariable*> common_shared_;
  std::map<std::uintptr_t, abi::Literal> literals_;
};

// Parts of the current Context, for code that needs no more of it.
Arena& arena();
Modules& modules();
inline const SiteTable& site_table() { return modules().sites(); }

}  // namespace warpsan
