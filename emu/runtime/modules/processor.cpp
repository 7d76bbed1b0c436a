#include "runtime/modules/processor.h"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <map>
#include <mutex>

#include "abi/processor.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

std::mutex mutex;
std::atomic<bool> has_any = false;

// Of those modules alone.
std::map<const abi::Module*, std::uint64_t>& levels() {
  static auto* const all = new std::map<const abi::Module*, std::uint64_t>;
  return *all;
}

}  // namespace

bool needs_newer_processor(const abi::Module& module) {
  if (!has_any.load(std::memory_order_relaxed)) return false;
  const std::scoped_lock lock(mutex);
  return levels().contains(&module);
}

void refuse_on_this_processor(const abi::Kernel& kernel) {
  constexpr std::array instructions{"SSE4", "AVX2", "AVX-512"};
  const std::scoped_lock lock(mutex);
  refuse_to_run(fmt::format(
      "the kernel `{}` was compiled for a processor with {}, which this one lacks, and it cannot be compiled "
      "again alone. Build the program here, or with {}={}",
      kernel.name, instructions.at(levels().at(kernel.module) - 2), abi::level_variable,
      abi::processor_level()));
}

}  // namespace warpsan

void __warpsan_register_level(const warpsan::abi::Module* module, std::uint64_t level) {
  using namespace warpsan;
  const std::scoped_lock lock(mutex);
  levels().erase(module);  // Another library may have lain there.
  if (level <= abi::processor_level()) return;
  levels()[module] = level;
  has_any = true;
}
