#include "model/site_notes.h"

#include <atomic>
#include <cstddef>

namespace warpsan {
namespace {

// A list that only grows, so that readers need no lock.
struct NotedModule {
  const abi::Site* sites;
  abi::Table<const abi::SiteNote> notes;
  const NotedModule* next;
};

std::atomic<const NotedModule*> modules = nullptr;

}  // namespace

void add_site_notes(const abi::Site* sites, abi::Table<const abi::SiteNote> notes) {
  auto* fresh = new NotedModule{sites, notes, modules.load()};
  while (!modules.compare_exchange_weak(fresh->next, fresh)) continue;
}

NotedSite noted_site(const abi::SourceLocation* where) {
  static_assert(offsetof(abi::Site, where) == 0);
  for (const NotedModule* module = modules.load(); module != nullptr; module = module->next) {
    const std::uintptr_t index =
        (reinterpret_cast<std::uintptr_t>(where) - reinterpret_cast<std::uintptr_t>(module->sites)) /
        sizeof(abi::Site);
    if (index < module->notes.count) return {module->sites + index, module->notes.first + index};
  }
  return {};
}

}  // namespace warpsan
