// The hooks for bulk and tensor copies, and for asynchronous stores. See abi/async.h.
//
// A copy passes on which of its bytes are uninitialised, and is no finding for that: a box often includes
// padding.
#include <fmt/core.h>

#include <cstring>

#include "abi/hooks.h"
#include "exec/async/elements.h"
#include "exec/async/tensor_copy.h"
#include "runtime/hooks/async.h"
#include "runtime/hooks/values.h"
#include "runtime/modules/modules.h"

namespace warpsan {
namespace {

using abi::Route;
using check::AsyncAccess;
using check::AsyncWork;
using exec::CopyLayout;

// A copy has these two sites in a row.
enum CopySite : std::uint8_t { reading, writing };

std::byte* pointer_to(std::uintptr_t address) { return reinterpret_cast<std::byte*>(address); }

void fill(std::byte* first, std::uint32_t bytes, const CopyLayout& layout) {
  // The NaN of every floating-point type is this pattern, repeated.
  for (std::uint32_t at = 0; at < bytes; ++at)
    first[at] = std::byte(!layout.fills_with_nan ? 0 : at % 2 == 0 ? 0xf7 : 0x7f);
}

void round_to_tf32(std::byte* first, std::uint32_t bytes) {
  for (std::uint32_t word = 0, at = 0; at < bytes; at += 4) {
    std::memcpy(&word, first + at, 4);
    word = (word & 0x7fffffff) > 0x7f800000 ? 0x7fffe000 : (word + 0xfff + (word >> 13 & 1)) & ~0x1fffU;
    std::memcpy(first + at, &word, 4);
  }
}

// `reader` is the issuing thread, at the site of the copy's read.
void load(const CopyLayout& layout, const Allocation* source, BlockRun& target, std::uint32_t start,
          const check::Actor& reader) {
  std::byte* window = target.engine->state().shared;
  layout.for_each_piece(
      start, [&](std::uint32_t offset, std::uintptr_t address, std::uint32_t inside, std::uint32_t outside) {
        if (inside > 0) std::memcpy(window + offset, pointer_to(address), inside);
        if (layout.element >= abi::Element::tf32) round_to_tf32(window + offset, inside);
        fill(window + offset + inside, outside, layout);
        target.shared.mark_written(offset, inside + outside);
        if (inside > 0 && !source->wholly_written)
          Shadows(target, window + offset, inside)
              .store(Shadows(target, pointer_to(address), inside).load(reader));
      });
}

void write(abi::CopyForm form, abi::Element element, std::byte* target, const std::byte* source,
           std::uint32_t bytes) {
  const auto operation = static_cast<AtomicOp>(form.operation);
  operation == AtomicOp::store ? void(std::memmove(target, source, bytes))
                               : exec::reduce(operation, element, target, source, bytes);
}

void store(const CopyLayout& layout, abi::CopyForm form, BlockRun& source, std::uint32_t start,
           const Allocation* target, const check::Actor& reader) {
  const std::byte* window = source.engine->state().shared;
  const bool reduces = static_cast<AtomicOp>(form.operation) != AtomicOp::store;
  layout.for_each_piece(
      start, [&](std::uint32_t offset, std::uintptr_t address, std::uint32_t inside, std::uint32_t) {
        if (inside == 0) return;
        const Shadows to(source, pointer_to(address), inside);
        std::vector<ByteShadow> shadows = Shadows(source, window + offset, inside).load(reader);
        if (reduces && shadows.empty()) shadows = to.load(reader);
        for (ByteShadow& shadow : shadows) {
          shadow.is_result = true;
          shadow.stored_at = reader.site;
        }
        if (target->region.needs_saving(address, inside)) source.save(target->region, address, inside);
        write(form, layout.element, pointer_to(address), window + offset, inside);
        to.store(shadows);
      });
}

class Issue {
 public:
  Issue(abi::Thread* thread, const abi::BulkCopy& copy, std::uint32_t site)
      : thread_(thread),
        copy_(copy),
        form_(copy.form),
        site_(site),
        block_(BlockRun::of(thread)),
        launch_(*block_.launch.load()),
        issuers_{block_.order, id_of(*thread)} {}

  void run() {
    form_.dimensions > 0 ? describe_box() : describe_run();
    if (form_.route == Route::shared_to_global) return start_store();
    if (!form_.multicasts) return start_load(copy_.target, copy_.mbarrier);

    const std::vector<BlockRun*>& blocks = block_.cluster->blocks;
    if (copy_.blocks >> blocks.size() != 0)
      refuse(Kind::invalid_pointer, fmt::format("its mask {:#x} names a block that a cluster of {} lacks",
                                                copy_.blocks, blocks.size()));
    for_each_lane(static_cast<LaneMask>(copy_.blocks), [&](unsigned rank) {
      const auto there = [&](std::uintptr_t address) {
        return reinterpret_cast<std::uintptr_t>(blocks[rank]->engine->state().shared) +
               block_.shared.offset_of(pointer_to(address)) % (1U << abi::cluster_rank_shift);
      };
      start_load(there(copy_.target), there(copy_.mbarrier));
    });
  }

 private:
  [[noreturn]] void refuse(Kind kind, const std::string& problem) {
    fail(thread_, site_, kind, Fault::illegal_instruction, "a GPU would fault at this copy: " + problem);
  }

  [[nodiscard]] std::uintptr_t other_side() const {
    return form_.route == Route::shared_to_global ? copy_.target : copy_.source;
  }

  void describe_run() {
    const auto size = static_cast<std::uint32_t>(copy_.size);
    if (form_.route != Route::registers_to_cluster && size % exec::piece_bytes != 0)
      refuse(Kind::misaligned, fmt::format("its size, {} bytes, is no multiple of 16", size));
    *layout_ = {{{other_side(), 0, size}}, size, size, 0, form_.element};
    origin_ = other_side();
  }

  void describe_box() {
    std::byte* address = pointer_to(other_side());
    abi::TensorMap map{};
    if (reinterpret_cast<std::uintptr_t>(address) % 64 != 0)
      refuse(Kind::misaligned, "its tensor map is not aligned to 64 bytes");
    if (!block_.engine->on_own_stack(address, sizeof map)) check_map_in_memory(other_side());
    std::memcpy(&map, address, sizeof map);
    if (const std::string fault = exec::find_fault(map, copy_); !fault.empty())
      refuse(fault.find("multiple of 16") != std::string::npos ? Kind::misaligned : Kind::invalid_pointer,
             fault);
    if (map.interleave != 0)
      __warpsan_reached_unsupported(thread_, "a tensor map with an interleaved layout", site_);
    *layout_ = exec::layout_of(map, copy_);
    origin_ = map.address;
  }

  void check_map_in_memory(std::uintptr_t address) {
    const abi::Region& region = global_region(address, address, sizeof(abi::TensorMap), CopySite::reading);
    if (block_.worker->footprint != nullptr)
      block_.footprint_of(id_of(*thread_)).add(SiteId{site_}, address, sizeof(abi::TensorMap));
    if (!region.may_race) return;
    check::ByteSet bytes;
    bytes.add(address, sizeof(abi::TensorMap));
    check::check_against_ordinary(*access(new_work(0), CopySite::reading), bytes, issuers_,
                                  {launch_.detector, region, false, true, async_sink(block_)},
                                  check::Part::maps_acquired);
  }

  // Ends the launch unless the bytes lie in the allocation of `origin`.
  const abi::Region& global_region(std::uintptr_t origin, std::uintptr_t address, std::uint64_t size,
                                   CopySite side) {
    Allocation* allocation = arena().origin_of(origin);
    if (allocation == nullptr) allocation = arena().find(address);
    if (allocation == nullptr) refuse(Kind::invalid_pointer, "it needs an address in global memory");
    const abi::Region& region = launch_.region_of(*allocation);
    if (allocation->freed || !allocation->contains(address, size) || address % exec::piece_bytes != 0 ||
        (side == CopySite::writing && region.read_only))
      __warpsan_bad_access(thread_, pointer_to(address), size, exec::piece_bytes, allocation->data,
                           region.size, site_ + side);
    return region;
  }

  [[nodiscard]] std::shared_ptr<AsyncWork> new_work(std::uintptr_t mbarrier) const {
    return std::make_shared<AsyncWork>(AsyncWork{
        form_.route == Route::registers_to_cluster ? AsyncWork::Kind::store : AsyncWork::Kind::bulk_copy,
        mbarrier != 0 ? AsyncWork::End::mbarrier : AsyncWork::End::group, mbarrier});
  }

  [[nodiscard]] std::shared_ptr<AsyncAccess> access(const std::shared_ptr<AsyncWork>& work,
                                                    CopySite side) const {
    const bool reduces = static_cast<AtomicOp>(form_.operation) != AtomicOp::store;
    const std::uint32_t flags = side == CopySite::reading
                                    ? abi::access::reads
                                    : abi::access::writes | (reduces ? abi::access::is_atomic : 0);
    return std::make_shared<AsyncAccess>(AsyncAccess{block_.record(thread_, site_ + side, flags), work});
  }

  // Returns the allocation, or null if the box lies wholly outside the tensor.
  const Allocation* check_global(const std::shared_ptr<AsyncAccess>& access, CopySite side) {
    const abi::Region* region = nullptr;
    check::ByteSet bytes;
    for (const auto& [address, begin, end] : layout_->rows) {
      if (begin >= end) continue;
      if (region == nullptr || address + begin < region->begin ||
          address + end > region->begin + region->size)
        region =
            &global_region(region != nullptr ? region->begin : origin_, address + begin, end - begin, side);
      if (block_.worker->footprint != nullptr)
        block_.footprint_of(id_of(*thread_)).add(SiteId{site_ + side}, address + begin, end - begin);
      if (region->may_race) bytes.add(address + begin, end - begin);
    }
    if (region == nullptr) return nullptr;
    const bool may_order_grid = (launch_.config.kernel->traits & abi::trait::syncs_blocks) != 0;
    launch_.async_shadow.check(access, bytes, issuers_,
                               {launch_.detector, *region, false, may_order_grid, async_sink(block_)});
    return static_cast<const Allocation*>(region->allocation);
  }

  BlockRun& check_shared(const std::shared_ptr<AsyncAccess>& access, std::uintptr_t address, CopySite side) {
    const std::uint64_t alignment =
        form_.dimensions > 0
            ? 128
            : std::min(layout_->row_bytes | (layout_->row_bytes == 0 ? 16 : 0), exec::piece_bytes);
    BlockRun& owner = require_shared(thread_, pointer_to(address),
                                     (layout_->rows.size() - 1) * layout_->pitch + layout_->row_bytes,
                                     alignment, site_ + side);
    const auto window = reinterpret_cast<std::uintptr_t>(owner.engine->state().shared);
    check::ByteSet bytes;
    layout_->for_each_piece(
        static_cast<std::uint32_t>(address - window),
        [&](std::uint32_t offset, std::uintptr_t, std::uint32_t inside, std::uint32_t outside) {
          bytes.add(window + offset, inside + (side == CopySite::writing ? outside : 0));
        });
    check_async_shared(block_, owner, access, bytes, issuers_);
    return owner;
  }

  [[nodiscard]] check::Actor reader() const { return block_.actor(thread_, site_ + CopySite::reading); }

  // Seed 0 and half of the others move the bytes as late as they may.
  [[nodiscard]] bool moves_at_once() const {
    return launch_.plan.schedule.seed != 0 && mix(launch_.plan.schedule.seed) % 2 == 0;
  }

  void start_load(std::uintptr_t target, std::uintptr_t mbarrier) {
    Mbarrier& barrier = mbarrier_at(thread_, pointer_to(mbarrier), site_);
    const std::shared_ptr<AsyncWork> work = new_work(mbarrier);
    PendingWork pending{
        form_.route != Route::registers_to_cluster ? access(work, CopySite::reading) : nullptr,
        access(work, CopySite::writing)};
    BlockRun& owner = check_shared(pending.write, target, CopySite::writing);
    if (block_.owner_of(pointer_to(mbarrier)) != &owner)
      refuse(Kind::invalid_pointer, "its mbarrier and its target are in different blocks");
    const auto start = static_cast<std::uint32_t>(owner.shared.offset_of(pointer_to(target)));
    if (form_.route == Route::global_to_shared) {
      pending.move_bytes = [layout = layout_, source = check_global(pending.read, CopySite::reading), &owner,
                            start, reader = reader()] { load(*layout, source, owner, start, reader); };
    } else {
      if (pending.read != nullptr) check_shared(pending.read, copy_.source, CopySite::reading);
      pending.move_bytes = [copy = copy_, &owner, reader = reader()] {
        const auto* source = copy.form.route == Route::shared_to_cluster
                                 ? pointer_to(copy.source)
                                 : reinterpret_cast<const std::byte*>(copy.registers.data());
        write(copy.form, copy.form.element, pointer_to(copy.target), source,
              static_cast<std::uint32_t>(copy.size));
        Shadows(owner, pointer_to(copy.target), copy.size)
            .store(Shadows(owner, source, copy.size).load(reader));
      };
    }
    pending.bytes = layout_->bytes();
    pending.known = block_.order.knowledge_of(id_of(*thread_)).only_parts();
    barrier.copies.push_back(std::move(pending));
    while (moves_at_once() && !barrier.copies.empty()) barrier.land_copy();
    block_.engine->note_change();
  }

  void start_store() {
    BulkGroups& own = block_.async_state().bulk_groups[id_of(*thread_)];
    if (own.groups.issued++ == 0) own.read_key = launch_.new_key(), own.write_key = launch_.new_key();
    const std::shared_ptr<AsyncWork> work = new_work(0);
    PendingWork pending{access(work, CopySite::reading), access(work, CopySite::writing)};
    pending.read->completion = {own.read_key, own.groups.issued};
    pending.write->completion = {own.write_key, own.groups.issued};
    BlockRun& owner = check_shared(pending.read, copy_.source, CopySite::reading);
    pending.move_bytes =
        [layout = layout_, form = form_, target = check_global(pending.write, CopySite::writing), &owner,
         start = static_cast<std::uint32_t>(owner.shared.offset_of(pointer_to(copy_.source))),
         reader = reader()] { store(*layout, form, owner, start, target, reader); };
    if (moves_at_once()) std::exchange(pending.move_bytes, {})();
    own.copies.push_back(std::move(pending));
  }

  abi::Thread* thread_;
  const abi::BulkCopy& copy_;
  const abi::CopyForm form_;
  const std::uint32_t site_;
  BlockRun& block_;
  Launch::State& launch_;
  const check::Issuers issuers_;
  const std::shared_ptr<CopyLayout> layout_ = std::make_shared<CopyLayout>();
  std::uintptr_t origin_ = 0;  // The pointer that its global addresses are derived from.
};

}  // namespace

void __warpsan_start_bulk_copy(abi::Thread* thread, const abi::BulkCopy* copy, std::uint32_t site) {
  require_async_checks(thread, site);
  Issue(thread, *copy, site).run();
}

void __warpsan_order_bulk_copies(abi::Thread* thread, abi::GroupOp op, std::uint32_t keep,
                                 std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  const ThreadId id = id_of(*thread);
  const auto found = block.async_state().bulk_groups.find(id);
  if (found == block.async->bulk_groups.end()) return;
  auto& [groups, read_key, write_key, copies, moved] = found->second;
  if (op == abi::GroupOp::commit) {
    for (std::size_t n = groups.covered_by_wait(0) - groups.awaited; n < copies.size(); ++n)
      copies[n].read->work->is_committed = true;
    return groups.ends.push_back(groups.issued);
  }

  const std::uint32_t last = groups.covered_by_wait(keep);
  for (std::size_t n = copies.size(); n-- > 0;) {
    AsyncWork& work = *copies[n].read->work;
    if (work.ending_wait != SiteId{}) break;
    (groups.awaited + n < last ? work.ending_wait : work.passed_wait) = SiteId{site};
    work.waiter = id;
  }
  for (; moved < last; ++moved)
    if (auto& move = copies[moved - groups.awaited].move_bytes) std::exchange(move, {})();
  block.order.learn(id, check::Completion{read_key, last}.clock());
  if (op == abi::GroupOp::wait_for_reads) return;
  block.order.learn(id, check::Completion{write_key, last}.clock());
  copies.erase(copies.begin(), copies.begin() + (last - groups.awaited));
  groups.wait(keep);
  block.engine->note_change();
}

}  // namespace warpsan
