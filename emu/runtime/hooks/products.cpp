// The hooks for mma and wgmma. See abi/async.h.
//
// A wgmma is one piece of work for its warpgroup, so any of its threads that waits for it knows it complete.
// CUTLASS relies on that.
#include <bit>

#include "abi/hooks.h"
#include "exec/async/tensor_copy.h"
#include "runtime/hooks/async.h"
#include "runtime/hooks/product_values.h"

namespace warpsan {
namespace {

using abi::ProductForm;
using check::AsyncAccess;
using exec::SharedOperand;

constexpr unsigned warps_in_group = abi::warpgroup_size / abi::warp_size;
constexpr std::size_t products_kept = 256;  // For the words of findings.

Warpgroup& warpgroup_of(abi::Thread* thread) {
  return BlockRun::of(thread).async_state().warpgroups[thread->linear / abi::warpgroup_size];
}

void check_bounds(abi::Thread* thread, const SharedOperand& operand, std::uint32_t site) {
  const auto [first, last] = std::ranges::minmax(operand.pieces);
  require_shared(thread, thread->block->shared + first, last - first + exec::piece_bytes, exec::piece_bytes,
                 site);
}

// Each warp reads its own 16 rows of A, and all of B.
void check_reads(abi::Thread* thread, const std::shared_ptr<AsyncAccess>& access, const SharedOperand* a,
                 const SharedOperand& b) {
  BlockRun& block = BlockRun::of(thread);
  const unsigned first_warp = thread->linear / abi::warpgroup_size * warps_in_group;
  const auto window = reinterpret_cast<std::uintptr_t>(thread->block->shared);
  std::array<check::ByteSet, warps_in_group> of_warps;
  for (std::size_t n = 0; a != nullptr && n < a->pieces.size(); ++n)
    of_warps[a->is_transposed ? n % 8 / 2 : n / 32].add(window + a->pieces[n], exec::piece_bytes);
  for (unsigned warp = 0; a != nullptr && warp < warps_in_group; ++warp)
    check_async_shared(block, block, access, of_warps[warp],
                       {block.order, thread_at(first_warp + warp, 0), 1});
  check::ByteSet of_all;
  for (const std::uint32_t piece : b.pieces) of_all.add(window + piece, exec::piece_bytes);
  check_async_shared(block, block, access, of_all, {block.order, thread_at(first_warp, 0), warps_in_group});
}

void issue(abi::Thread* thread, ProductForm form, std::uint64_t a_descriptor, std::uint64_t b_descriptor,
           bool accumulates, std::uint32_t ticket, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  Warpgroup& group = warpgroup_of(thread);
  const SharedOperand b(b_descriptor, form.column_groups * 8, (form.flags & ProductForm::transposes_b) != 0);
  std::optional<SharedOperand> a;
  if ((form.flags & ProductForm::has_a_in_registers) == 0)
    a.emplace(a_descriptor, form.rows, (form.flags & ProductForm::transposes_a) != 0);
  if (a) check_bounds(thread, *a, site);
  check_bounds(thread, b, site);
  follow_product(thread, form, group.registers, a ? &*a : nullptr, b, accumulates, site);

  if (group.key == 0) group.key = block.launch.load()->new_key();
  auto access = std::make_shared<AsyncAccess>(
      AsyncAccess{block.record(thread, site, abi::access::reads),
                  std::make_shared<check::AsyncWork>(
                      check::AsyncWork{check::AsyncWork::Kind::product, check::AsyncWork::End::group}),
                  {group.key, ticket}});
  access->record.thread = ThreadId(thread->linear / abi::warpgroup_size * abi::warpgroup_size);
  check_reads(thread, access, a ? &*a : nullptr, b);
  group.products.push_back(std::move(access));
  if (group.products.size() > products_kept) group.products.pop_front();
  exec::multiply(form, group.registers, thread->block->shared, a ? &*a : nullptr, b, accumulates);
  block.engine->note_change();
}

// Tells the products that are still pending what this commit or wait has done to them.
void note_for_reports(Warpgroup& group, abi::GroupOp op, std::uint32_t last, ThreadId thread, SiteId site) {
  for (auto product = group.products.rbegin();
       product != group.products.rend() && (*product)->work->ending_wait == SiteId{}; ++product) {
    check::AsyncWork& work = *(*product)->work;
    if (op == abi::GroupOp::commit && std::exchange(work.is_committed, true)) return;
    if (op == abi::GroupOp::wait)
      ((*product)->completion.count <= last ? work.ending_wait : work.passed_wait) = site;
    work.waiter = thread;
  }
}

}  // namespace

std::uint32_t __warpsan_start_product(abi::Thread* thread, std::uint32_t* registers, std::uint64_t form,
                                      std::uint64_t a, std::uint64_t b, std::uint32_t accumulates,
                                      std::uint32_t ticket, std::uint32_t site) {
  require_async_checks(thread, site);
  AsyncThread& state = BlockRun::of(thread).async_state().threads[thread->linear];
  if (!state.has_fenced_products && (state.products.issued == 0 || (ticket == 0 && accumulates != 0)))
    report_at(thread, site, Kind::data_race, "wgmma races with the instructions that set its registers",
              "a wgmma.fence must come before a warpgroup's first wgmma, and between ordinary code and a "
              "wgmma that use the same registers");
  warpgroup_of(thread).registers[thread->linear % abi::warpgroup_size] = registers;
  ++state.products.issued;
  thread->site = site;
  state.is_in_warpgroup_meeting = true;
  if (exec::ThreadEngine::of(*thread).meet_warpgroup())
    issue(thread, std::bit_cast<ProductForm>(form), a, b, accumulates != 0, state.products.issued, site);
  if (BlockRun::of(thread).launch.load()->starts_over)
    BlockRun::of(thread).engine->fail_thread(id_of(*thread));
  state.is_in_warpgroup_meeting = false;
  return state.products.issued;
}

void __warpsan_order_products(abi::Thread* thread, abi::GroupOp op, std::uint32_t keep, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  AsyncThread& state = block.async_state().threads[thread->linear];
  if (op == abi::GroupOp::fence) return void(state.has_fenced_products = true);
  Warpgroup& group = warpgroup_of(thread);
  op == abi::GroupOp::commit ? state.products.ends.push_back(state.products.issued)
                             : state.products.wait(keep);
  note_for_reports(group, op, state.products.awaited, id_of(*thread), SiteId{site});
  if (op == abi::GroupOp::commit || state.products.awaited == 0) return;
  if (group.latest_wait.count != state.products.awaited) {
    group.latest_wait = {group.key, state.products.awaited};
    group.latest_wait_clock = group.latest_wait.clock();
  }
  block.order.learn(id_of(*thread), group.latest_wait_clock);
}

void __warpsan_use_accumulator(abi::Thread* thread, std::uint32_t ticket, std::uint32_t site) {
  if (ticket == 0) return;
  BlockRun& block = BlockRun::of(thread);
  AsyncThread& state = block.async->threads[thread->linear];
  state.has_fenced_products = false;
  if (ticket <= state.products.awaited) return;
  const auto& products = warpgroup_of(thread).products;
  const std::size_t age =
      std::min<std::size_t>(products.back()->completion.count - ticket, products.size() - 1);
  check::report_early_use(block.launch.load()->report, block.actor(thread, site),
                          *products[products.size() - 1 - age]);
}

void __warpsan_give_fragments(abi::Thread* thread, std::uint64_t a_low, std::uint64_t a_high, std::uint64_t b,
                              std::uint64_t c_low, std::uint64_t c_high) {
  std::vector<WarpProduct>& warps = BlockRun::of(thread).warp_products;
  const ThreadId id = id_of(*thread);
  if (warps.size() <= warp_of(id)) warps.resize(warp_of(id) + 1);
  WarpProduct& product = warps[warp_of(id)];
  product.fragments[lane_of(id)] =
      std::bit_cast<exec::Fragments>(std::array{a_low, a_high, b, c_low, c_high});
  // A lane may give its next fragments before the others have taken their sums.
  ++product.given;
}

std::uint64_t __warpsan_take_fragment(abi::Thread* thread, std::uint64_t form, std::uint32_t word,
                                      std::uint32_t lanes, std::uint32_t site) {
  const ThreadId id = id_of(*thread);
  WarpProduct& product = BlockRun::of(thread).warp_products[warp_of(id)];
  if (lanes != ~LaneMask{0})
    report_at(thread, site, Kind::warp_mask, "only some lanes of a warp execute this mma",
              "all 32 hold parts of its matrices");
  if (product.given >= static_cast<unsigned>(std::popcount(lanes))) {
    exec::multiply(std::bit_cast<ProductForm>(form), product.fragments, product.sums);
    product.given = 0;
  }
  return std::bit_cast<std::array<std::uint64_t, 2>>(product.sums[lane_of(id)])[word];
}

}  // namespace warpsan
