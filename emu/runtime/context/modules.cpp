#include "runtime/context/modules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <system_error>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "memory/pages.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

constexpr int wrong_call_status = 2;

[[noreturn]] void refuse(const std::string& reason) {
  fmt::print(stderr, "warpsan: {}\n", reason);
  std::_Exit(wrong_call_status);
}

struct Registry {
  std::shared_mutex mutex;
  SiteTable sites;
  unsigned arch = 0;
  bool uses_device_runtime = false;
  std::unordered_map<const void*, const abi::Kernel*> kernels;
  std::unordered_map<const void*, Allocation*> symbols;
  std::map<std::uintptr_t, Allocation*> variables_by_image;
  std::vector<const abi::SharedVariable*> common_shared;
  std::map<std::uintptr_t, const abi::Literal*> literals;
  std::unordered_set<const void*> functions;

  void add(abi::Variable& variable) {
    constexpr std::array kinds{MemoryKind::device, MemoryKind::constant, MemoryKind::managed};
    Allocation* allocation =
        arena().allocate(variable.size, kinds[static_cast<std::size_t>(variable.kind)], nullptr);
    if (allocation == nullptr)
      refuse(fmt::format("this machine has too little memory for the {} bytes of `{}`", variable.size,
                         variable.name));
    allocation->variable = &variable;
    variable.address = allocation->data;
    symbols.emplace(variable.host_address, allocation);
    if (variable.kind == abi::VariableKind::managed) symbols.emplace(variable.address, allocation);
    variables_by_image.emplace(reinterpret_cast<std::uintptr_t>(variable.image), allocation);
    initialize(*allocation);
  }

  static void initialize(Allocation& allocation) {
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

  // An initial value may point to another variable, of this file or of one that is registered later.
  void relocate_pointers() const {
    for (const auto& [image, allocation] : variables_by_image)
      for (const std::uint64_t offset : allocation->variable->pointer_offsets) {
        std::uintptr_t pointer = 0;
        std::memcpy(&pointer, allocation->data + offset, sizeof pointer);
        const auto after = variables_by_image.upper_bound(pointer);
        if (after == variables_by_image.begin()) continue;
        const auto& [target_image, target] = *std::prev(after);
        if (pointer - target_image > target->size) continue;
        pointer += target->address() - target_image;
        std::memcpy(allocation->data + offset, &pointer, sizeof pointer);
      }
  }

  void add(abi::SharedVariable& variable) {
    const std::uint64_t end =
        common_shared.empty() ? 0 : common_shared.back()->offset + common_shared.back()->size;
    variable.offset = round_up(end + abi::shared_gap, std::max(variable.alignment, abi::shared_gap));
    common_shared.push_back(&variable);
  }
};

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

template <class Map>
typename Map::mapped_type look_up(const Map& map, const void* key) {
  const std::shared_lock lock(registry().mutex);
  const auto found = key != nullptr ? map.find(key) : map.end();
  return found != map.end() ? found->second : nullptr;
}

}  // namespace

Arena& arena() {
  static Arena* const instance = [] {
    try {
      return new Arena;
    } catch (const std::system_error& error) {
      refuse(error.what());
    }
  }();
  return *instance;
}

const abi::Kernel* find_kernel(const void* host_function) {
  return look_up(registry().kernels, host_function);
}
Allocation* find_symbol(const void* host_variable) { return look_up(registry().symbols, host_variable); }

unsigned compiled_arch() {
  const std::shared_lock lock(registry().mutex);
  return registry().arch != 0 ? registry().arch : 80;
}

void reset_variables() {
  const std::scoped_lock lock(registry().mutex);
  for (const auto& [image, allocation] : registry().variables_by_image) Registry::initialize(*allocation);
  registry().relocate_pointers();
}

const SiteTable& site_table() { return registry().sites; }

std::vector<const abi::SharedVariable*> common_shared_variables() {
  const std::shared_lock lock(registry().mutex);
  return registry().common_shared;
}

const abi::Literal* find_literal(std::uintptr_t address) {
  const std::shared_lock lock(registry().mutex);
  const auto after = registry().literals.upper_bound(address);
  if (after == registry().literals.begin()) return nullptr;
  const auto& [begin, literal] = *std::prev(after);
  return address - begin < literal->size ? literal : nullptr;
}

void add_literal(const char* text) {
  const std::scoped_lock lock(registry().mutex);
  const abi::Literal*& known = registry().literals[reinterpret_cast<std::uintptr_t>(text)];
  if (known == nullptr) known = new abi::Literal{text, std::strlen(text) + 1};
}

bool uses_device_runtime() {
  const std::shared_lock lock(registry().mutex);
  return registry().uses_device_runtime;
}

bool is_device_function(const void* function) {
  const std::shared_lock lock(registry().mutex);
  return registry().functions.contains(function);
}

extern "C" void __warpsan_register(abi::Module* module) {
  if (module->abi_version != abi::version)
    refuse("this program was compiled by another version of warpsan; build it again");
  Registry& all = registry();
  const std::scoped_lock lock(all.mutex);
  const std::optional<SiteId> first_site = all.sites.add(module->sites);
  if (!first_site)
    refuse(fmt::format("the device code has more than {} memory accesses and barriers in its text",
                       abi::max_sites));
  module->site_base = number(*first_site);
  all.arch = std::max(all.arch, static_cast<unsigned>(module->arch));
  if (module->checked == 0) {
    arena().stop_poisoning();
    if (static bool said = false; options().checks.any() && !std::exchange(said, true))
      note("some code was compiled without checks, so its races and bad accesses are not seen");
  }

  all.uses_device_runtime |= module->uses_device_runtime != 0;

  for (const abi::Kernel& kernel : module->kernels) {
    all.kernels.emplace(kernel.host_address, &kernel);
    all.kernels.emplace(reinterpret_cast<const void*>(kernel.entry), &kernel);
  }
  // The linker merges the variables of templates, so several files may list one.
  for (abi::Variable* variable : module->variables)
    if (variable->address == nullptr) all.add(*variable);
  all.relocate_pointers();
  for (abi::SharedVariable* variable : module->common_shared)
    if (variable->offset == 0) all.add(*variable);
  for (const abi::Literal& literal : module->literals) {
    const abi::Literal*& known = all.literals[reinterpret_cast<std::uintptr_t>(literal.address)];
    if (known == nullptr || known->size < literal.size) known = &literal;
  }
  all.functions.insert(module->functions.begin(), module->functions.end());
}

}  // namespace warpsan
