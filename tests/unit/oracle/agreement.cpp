// The product's detector, with its quick checks, against the oracle.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <sstream>

#include "catch.h"
#include "check/shadow/race_detector.h"
#include "compiler/analysis/traits.h"
#include "oracle.h"

namespace warpsan::oracle {
namespace {

Scope scope_of(const Step& step) {
  return (step.flags & abi::access::block_scope) != 0 ? Scope::block : Scope::device;
}

// The traits switch checks off, so they come from the compiler's own rules.
std::uint64_t traits_of(const Program& program) {
  compiler::Traits traits;
  for (const Step& step : program) {
    switch (step.kind) {
      case Step::Kind::access:
        traits.add_access(step.flags, step.shared, !step.shared);
        break;
      case Step::Kind::fence:
        traits.add_release(scope_of(step));
        break;
      case Step::Kind::block_barrier:
      case Step::Kind::arrive:
      case Step::Kind::counted_barrier:
        traits.add_barrier(step.kind == Step::Kind::block_barrier);
        break;
      case Step::Kind::warp_barrier:
        traits.add_warp_barrier(step.mask == ~0U);
        break;
      case Step::Kind::lockstep:
        traits.add_lockstep();
        break;
      case Step::Kind::exit:
        // The one departure from the compiler, which adds nothing for an exit. Two readers then stand for a
        // third that returns early, and its race is lost: docs/reference/limits.md lists that.
        traits.add(abi::trait::syncs_threads);
    }
  }
  return traits.of_kernel();
}

struct Memory {
  alignas(16) std::array<std::byte, memory_bytes> bytes{};
  std::array<abi::Cell, memory_bytes / 4> cells{};
  std::array<abi::Cell, memory_bytes / 4> second_cells{};
  check::HistoryPool pool;
};

class Replay final : check::RaceSink {
 public:
  // With few `tick_bits`, later accesses have no epoch.
  Replay(const Program& program, unsigned tick_bits, bool screens = false)
      : detector_(table_, traits_of(program), {5, block_count << tick_bits, tick_bits}, false, *this, {},
                  screens) {
    // Cells that an earlier launch left behind.
    global_.cells.fill(abi::make_cell(4, 1, 1, abi::CellState::write));
    for (unsigned index = 0; index < block_count; ++index) start(blocks_[index], BlockId{index});
    for (const Step& step : program) run(step);
  }

  Verdict verdict;
  bool has_doubt = false;

 private:
  struct Block {
    abi::Block state{};
    std::array<abi::Thread, block_threads> threads{};
    BlockMask live{~0U, ~0U, ~0U};
    Memory shared;
    check::HappensBefore order;
  };

  void start(Block& block, BlockId id) const {
    for (unsigned linear = 0; linear < block_threads; ++linear) {
      block.threads[linear].block = &block.state;
      block.threads[linear].linear = linear;
    }
    block.state.shared = block.shared.bytes.data();
    block.state.shared_cells = block.shared.cells.data();
    block.state.second_shared_cells = block.shared.second_cells.data();
    block.order.start(id, block.state, block.threads);
    detector_.prepare(block.state, id);
  }

  void run(const Step& step) {
    Block& block = blocks_[step.block];
    const ThreadId thread{static_cast<std::uint16_t>(step.thread)};
    const unsigned warp = warp_of(thread);
    if ((block.live[warp] & lane_bit(thread)) == 0) return;
    // As the runtime does for a screened launch.
    const bool is_of_whole_warp =
        step.kind == Step::Kind::warp_barrier && (step.mask & acting(block, warp)) == all_actors(warp);
    if (block.state.screens && !is_of_whole_warp && step.kind != Step::Kind::access &&
        step.kind != Step::Kind::block_barrier && step.kind != Step::Kind::exit)
      return;
    BlockMask waiting{};
    switch (step.kind) {
      case Step::Kind::access:
        return access(step, block);
      case Step::Kind::fence:
        return block.order.on_fence(thread, step.order, scope_of(step), {});
      case Step::Kind::block_barrier:
        return block.order.on_block_barrier(block.live, {});
      case Step::Kind::arrive:
        return block.order.on_barrier_arrival(1, warp, acting(block, warp));
      case Step::Kind::counted_barrier:
        for_each_lane(step.mask, [&](unsigned each) { waiting[each] = acting(block, each); });
        return block.order.on_counted_barrier(1, waiting);
      case Step::Kind::warp_barrier:
        return block.order.on_warp_barrier(warp, step.mask & acting(block, warp));
      case Step::Kind::lockstep:
        return block.order.on_lockstep(warp, step.mask & acting(block, warp));
      case Step::Kind::exit:
        block.live[warp] &= ~lane_bit(thread);
    }
  }

  static LaneMask all_actors(unsigned warp) {
    LaneMask lanes = 0;
    for (const unsigned thread : actors) lanes |= thread / 32 == warp ? 1U << thread % 32 : 0;
    return lanes;
  }
  static LaneMask acting(const Block& block, unsigned warp) { return all_actors(warp) & block.live[warp]; }

  SiteId site_for(const Step& step) {
    // Two sites of each kind, since cells tell some sites apart.
    const auto [entry, is_new] = sites_.try_emplace({step.flags, step.size, step.thread % 2});
    auto& [site, id] = entry->second;
    if (!is_new) return id;
    site.flags = step.flags;
    site.size = step.size;
    return id = *table_.add({&site, 1});
  }

  void access(const Step& step, Block& block) {
    current_ = &step;
    memory_ = step.shared ? &block.shared : &global_;
    std::byte* address = memory_->bytes.data() + step.offset;
    const abi::Thread& thread = block.threads[step.thread];
    const check::Access access{
        thread,    block.order,       memory_->pool, reinterpret_cast<std::uintptr_t>(address),
        step.size, ~std::uint64_t{0}, site_for(step)};
    const abi::Region region{access.address - step.offset,
                             memory_bytes,
                             global_.cells.data(),
                             global_.second_cells.data(),
                             nullptr,
                             false,
                             false};
    // Compiled code screens an atomic at once, and the warp engine may screen any access.
    const bool is_screened =
        block.state.screens && ((step.flags & abi::access::is_atomic) != 0 || step.thread % 2 == 0);
    if (is_screened)
      return step.shared ? detector_.check_shared(access) : detector_.check_global(access, region);
    if (step.shared && !abi::check_shared(thread, address, step.size, step.flags, number(access.site)))
      detector_.check_shared(access);
    if (!step.shared &&
        !abi::check_global(thread, region, address, step.size, step.flags, number(access.site)))
      detector_.check_global(access, region);
  }

  void on_race(const check::Race& race) override {
    const auto first =
        static_cast<unsigned>(byte_of(*current_) - current_->offset +
                              (race.address - reinterpret_cast<std::uintptr_t>(memory_->bytes.data())));
    for (unsigned byte = first; byte < first + race.size; ++byte) {
      verdict.any.insert(byte);
      if (race.kind == Kind::data_race) verdict.data_races.insert(byte);
    }
  }
  void on_doubt() override { has_doubt = true; }
  bool has_data_race(SiteId /*a*/, SiteId /*b*/) override { return false; }

  SiteTable table_;
  std::map<std::array<std::uint32_t, 3>, std::pair<abi::Site, SiteId>> sites_;
  check::RaceDetector detector_;
  Memory global_;
  std::array<Block, block_count> blocks_;
  const Step* current_ = nullptr;
  Memory* memory_ = nullptr;
};

std::set<unsigned> words_of(const std::set<unsigned>& bytes) {
  std::set<unsigned> words;
  for (const unsigned byte : bytes) words.insert(byte / 4);
  return words;
}

TEST_CASE("the detector and the oracle agree on whether each location races") {
  const char* wanted = std::getenv("WARPSAN_ORACLE_PROGRAMS");
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = wanted != nullptr ? std::stoi(wanted) : 2000;
  parameters.maxSize = 80;
  int racy = 0;
  int clean = 0;
  int open = 0;
  int passed_by_screening = 0;

  const auto agree = [&] {
    const Program program = *programs();
    const Verdict found = Replay(program, *rc::gen::element(1U, 12U)).verdict;
    const Verdict most = find_races(program, false);
    const Verdict least = find_races(program, true);
    RC_LOG() << "found " << rc::toString(found.any) << ", the oracle " << rc::toString(least.any) << " to "
             << rc::toString(most.any);
    // The first byte of a word may be enough to show a race of the whole access.
    RC_ASSERT(std::ranges::includes(words_of(found.any), words_of(least.any)));
    RC_ASSERT(std::ranges::includes(most.any, found.any));
    RC_ASSERT(std::ranges::includes(most.data_races, found.data_races));
    RC_ASSERT(found.data_races.empty() == least.data_races.empty() || least.data_races != most.data_races);
    const Replay screened(program, *rc::gen::element(1U, 12U), true);
    const bool passes = !screened.has_doubt && screened.verdict.any.empty();
    RC_ASSERT(!passes || most.any.empty());
    passed_by_screening += passes ? 1 : 0;
    ++(found.any.empty() ? clean : racy);
    open += least.any != most.any ? 1 : 0;
  };
  const rc::detail::TestResult result =
      rc::detail::checkTestable(agree, rc::detail::TestMetadata{}, parameters);
  std::ostringstream account;
  rc::detail::printResultMessage(result, account);
  INFO(account.str());
  REQUIRE(result.is<rc::detail::SuccessResult>());

  // The programs are worth the time only if both answers are common, and PTX decides nearly all.
  CHECK(racy > parameters.maxSuccess / 10);
  CHECK(clean > parameters.maxSuccess / 10);
  CHECK(passed_by_screening > clean / 2);
  CHECK(open < parameters.maxSuccess / 100);
}

}  // namespace
}  // namespace warpsan::oracle
