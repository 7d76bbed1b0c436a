// The hooks for undefined values. See abi/values.h.
#include "runtime/hooks/values.h"

#include <algorithm>
#include <bit>

#include "abi/hooks.h"
#include "check/values/uninitialized.h"
#include "runtime/launch/launch_resources.h"
#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

namespace access = abi::access;

Launch::State& launch_of(const BlockRun& block) { return *block.launch.load(std::memory_order_relaxed); }

bool is_padding(const abi::Site& site, std::size_t byte) {
  return byte < 64 && (site.padding >> byte & 1) != 0;
}

// The bytes [first, end) of the member of a struct that holds `byte`. Where that is unknown, all `size`
// bytes.
std::pair<std::size_t, std::size_t> member_around(const abi::Site& site, std::size_t byte, std::size_t size) {
  const std::uint64_t up_to_here = byte < 63 ? (std::uint64_t{2} << byte) - 1 : UINT64_MAX;
  const std::uint64_t later = (site.fields | site.padding) & ~up_to_here;
  return {std::bit_width((site.fields & up_to_here) | 1) - 1,
          later != 0 ? static_cast<std::size_t>(std::countr_zero(later)) : size};
}

// Programs copy structs with unused parts, so not each undefined byte that a kernel stores is a result. In a
// struct, a bit-field or CCCL's word-wise copies, it is one only if its whole member or word is undefined.
void find_results(BlockRun& block, const abi::Site& site, const std::byte* start, std::size_t first,
                  std::size_t end) {
  const bool is_struct = (site.flags & access::copies) != 0 || site.fields != 0;
  const bool needs_all = is_struct || (site.flags & (access::overwrites | access::in_library)) != 0;
  for (std::size_t byte = first; byte < end;) {
    if (is_padding(site, byte)) {
      ++byte;
      continue;
    }
    const auto [from, to] =
        is_struct ? member_around(site, byte, std::max<std::size_t>(site.size, end)) : std::pair(first, end);
    const Shadows member(block, start + from, to - from);
    std::size_t undefined = 0;
    while (undefined < member.size() && member.at(undefined).bits == 0xff) ++undefined;
    for (std::size_t n = 0; (!needs_all || undefined == member.size()) && n < member.size(); ++n)
      if (ByteShadow shadow = member.at(n); shadow.bits != 0 && !shadow.is_fresh()) {
        shadow.is_result = true;
        member.set(n, shadow);
      }
    byte = to;
  }
}

// `shadow_of` gives the shadow of each byte by its index.
template <class ShadowOf>
void store_shadows(abi::Thread* thread, const void* address, std::uint64_t size, const void* start,
                   std::uint32_t site, ShadowOf shadow_of) {
  BlockRun& block = BlockRun::of(thread);
  Launch::State& launch = launch_of(block);
  const abi::Site& info = launch.report.site(SiteId{site});
  const std::size_t first = static_cast<const std::byte*>(address) - static_cast<const std::byte*>(start);
  const Shadows target(block, address, size);
  target.define();
  bool any = false;
  for (std::size_t n = 0; n < target.size(); ++n) {
    ByteShadow shadow = shadow_of(n);
    if (shadow.bits == 0 || is_padding(info, first + n)) continue;
    // Workers' timing must not decide what is undefined, and the Checkpoint does not hold shadows.
    if (!std::exchange(any, true) && target.are_global()) can_follow_loads(thread);
    shadow.stored_at = SiteId{site};
    target.set(n, shadow);
  }
  if (any && target.are_global())
    find_results(block, info, static_cast<const std::byte*>(start), first, first + target.size());
}

}  // namespace

Shadows::Shadows(BlockRun& block, const void* address, std::size_t size)
    : block_(block), address_(reinterpret_cast<std::uintptr_t>(address)), size_(size), offset_(address_) {
  if (BlockRun* owner = block.owner_of(address)) {
    shared_ = &owner->shared;
    offset_ = shared_->offset_of(address);
    size_ = std::min(size, launch_of(block).shared_layout.size - offset_);
  } else if ((allocation_ = arena().find(address_)) != nullptr) {
    offset_ = address_ - allocation_->address();
    size_ =
        allocation_->freed || offset_ > allocation_->size ? 0 : std::min(size, allocation_->size - offset_);
  }
}

std::size_t Shadows::next_undefined(std::size_t first) const {
  if (first >= size_) return size_;
  if (allocation_ != nullptr) return allocation_->next_undefined(offset_ + first, offset_ + size_) - offset_;
  if (shared_ != nullptr) return shared_->next_undefined(offset_ + first, offset_ + size_) - offset_;
  if (block_.undefined_locals.empty()) return size_;
  while (first < size_ && at(first).bits == 0) ++first;
  return first;
}

ByteShadow Shadows::at(std::size_t index) const {
  return allocation_ != nullptr ? allocation_->shadow_at(offset_ + index)
         : shared_ != nullptr   ? shared_->shadow_at(offset_ + index)
                                : block_.undefined_locals.at(offset_ + index);
}

check::UnwrittenLoad Shadows::load_from(std::size_t index, const check::Actor& actor) const {
  return {actor, address_ + index, size_ - index, shared_ != nullptr ? *shared_ : block_.shared};
}

OriginId Shadows::origin_at(std::size_t index, const check::Actor& actor) const {
  const ByteShadow shadow = at(index);
  return shadow.is_fresh()
             ? launch_resources().origins.of_load(launch_of(block_).report, load_from(index, actor))
             : shadow.origin;
}

std::vector<ByteShadow> Shadows::load(const check::Actor& actor) const {
  std::vector<ByteShadow> loaded;
  if (!launch_of(block_).plan.follows_values) return loaded;
  OriginId of_fresh{};
  for (std::size_t n = next_undefined(); n < size_; n = next_undefined(n + 1)) {
    loaded.resize(size_);
    loaded[n] = at(n);
    if (!loaded[n].is_fresh()) continue;
    if (of_fresh == OriginId{}) of_fresh = origin_at(n, actor);
    loaded[n].origin = of_fresh;
  }
  return loaded;
}

void Shadows::define() const {
  if (shared_ != nullptr) return shared_->mark_written(offset_, size_);
  if (allocation_ != nullptr)
    return allocation_->mark_written(offset_, allocation_->wholly_written ? 0 : size_);
  block_.undefined_locals.clear(offset_, size_);
  block_.engine->state().undefined_locals = block_.undefined_locals.empty() ? 0 : 1;
}

void Shadows::set(std::size_t index, ByteShadow shadow) const {
  if (shared_ != nullptr) return shared_->set_undefined(offset_ + index, shadow);
  if (allocation_ != nullptr) return allocation_->set_undefined(offset_ + index, shadow);
  block_.undefined_locals.set(offset_ + index, shadow);
  block_.engine->state().undefined_locals = 1;
}

void Shadows::store(std::span<const ByteShadow> loaded) const {
  define();
  for (std::size_t n = 0; n < std::min(size_, loaded.size()); ++n)
    if (loaded[n].bits != 0) set(n, loaded[n]);
}

bool can_follow_loads(abi::Thread* thread) {
  BlockRun& block = BlockRun::of(thread);
  if (launch_of(block).follows_loads()) return true;
  if (launch_of(block).ask_to_follow_loads()) block.engine->fail_thread(id_of(*thread));
  return false;
}

void report_unfollowed(abi::Thread* thread, const Shadows& shadows, std::size_t index, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  const check::Actor actor = block.actor(thread, site);
  check::LaunchReport& report = launch_of(block).report;
  if (const ByteShadow shadow = shadows.at(index); !shadow.is_fresh())
    return launch_resources().origins.report_use(report, actor, shadow.origin, abi::Use::operand);
  check::report_load(
      report, Kind::uninitialized_read, shadows.load_from(index, actor),
      "this launch could not be repeated to see whether the value is used, so its load counts");
}

void check_load(abi::Thread* thread, const Shadows& shadows, std::uint32_t site) {
  std::size_t index = shadows.next_undefined();
  if (index == shadows.size()) return shadows.define();  // So that the quick checks pass next time.
  BlockRun& block = BlockRun::of(thread);
  Launch::State& launch = launch_of(block);
  const abi::Site& info = launch.report.site(SiteId{site});
  const check::Actor actor = block.actor(thread, site);
  const auto find_first = [&](auto is_wanted) {
    return check::find_uninitialized(info, shadows.size(), !shadows.are_global(),
                                     [&](std::uint64_t at) { return !is_wanted(shadows.at(at)); });
  };
  if (options().enabled(Kind::uninitialized_load))
    if (const auto fresh = find_first([](ByteShadow shadow) { return shadow.is_fresh(); }))
      check::report_load(launch.report, Kind::uninitialized_load, shadows.load_from(*fresh, actor));

  while (index < shadows.size() && is_padding(info, index)) index = shadows.next_undefined(index + 1);
  if (!launch.plan.follows_values || index == shadows.size() ||
      (info.flags & (access::passes_values | access::widened)) != 0)
    return;
  if ((info.flags & access::uses_values) != 0)
    launch_resources().origins.report_use(launch.report, actor, shadows.origin_at(index, actor),
                                          abi::Use::operand);
  else if (can_follow_loads(thread))
    ++thread->block->undefined_loads;
  else if (const auto first = find_first([](ByteShadow shadow) { return shadow.bits != 0; }))
    report_unfollowed(thread, shadows, *first, site);
}

void __warpsan_met_poison(abi::Thread* thread, void* address, std::uint64_t size, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  const Shadows shadows(block, address, size);
  const std::uint32_t flags = launch_of(block).report.site(SiteId{site}).flags;
  if ((flags & access::reads) != 0) check_load(thread, shadows, site);
  if ((flags & access::writes) != 0) shadows.define();
}

std::uint64_t __warpsan_load_shadow(abi::Thread* thread, const void* address, std::uint64_t size) {
  BlockRun& block = BlockRun::of(thread);
  if (!launch_of(block).plan.follows_values) return 0;
  const Shadows shadows(block, address, size);
  std::uint64_t bits = 0;
  for (std::size_t n = shadows.next_undefined(); n < shadows.size(); ++n)
    bits |= std::uint64_t{shadows.at(n).bits} << 8 * n;
  return bits;
}

std::uint32_t __warpsan_find_origin(abi::Thread* thread, const void* address, std::uint64_t size,
                                    std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  const Shadows shadows(block, address, size);
  const std::size_t first = shadows.next_undefined();
  if (first == shadows.size() || !launch_of(block).plan.follows_values) return 0;
  return static_cast<std::uint32_t>(shadows.origin_at(first, block.actor(thread, site)));
}

void __warpsan_store_shadow(abi::Thread* thread, const void* address, std::uint64_t size, const void* start,
                            std::uint64_t bits, std::uint32_t origin, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  if (bits == 0 || !launch_of(block).plan.follows_values) return Shadows(block, address, size).define();
  const OriginId id = launch_resources().origins.named(launch_of(block).report, block.engine->id(), origin);
  store_shadows(thread, address, size, start, site, [&](std::size_t n) {
    return ByteShadow{.bits = static_cast<std::uint8_t>(bits >> n % 8 * 8), .origin = id};
  });
}

void __warpsan_copy_shadow(abi::Thread* thread, const void* address, std::uint64_t size, const void* start,
                           const void* source, std::uint32_t site_of_source, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  const Shadows from(block, source, size), to(block, address, size);
  // That may not return, so it comes before anything that has to be freed.
  if (to.are_global() && launch_of(block).plan.follows_values && !from.are_defined())
    can_follow_loads(thread);
  const std::vector<ByteShadow> loaded = from.load(block.actor(thread, site_of_source));
  store_shadows(thread, address, size, start, site,
                [&](std::size_t n) { return n < loaded.size() ? loaded[n] : ByteShadow{}; });
}

void __warpsan_used_undefined(abi::Thread* thread, std::uint32_t origin, abi::Use use, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  if (!launch_of(block).plan.follows_values) return;
  check::Origins& origins = launch_resources().origins;
  check::LaunchReport& report = launch_of(block).report;
  origins.report_use(report, block.actor(thread, site), origins.named(report, block.engine->id(), origin),
                     use);
}

}  // namespace warpsan
