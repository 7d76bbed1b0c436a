#include "exec/grid/interleaved_grid.h"

#include <algorithm>
#include <utility>

#include "model/options.h"

namespace warpsan::exec {
namespace {

// A launch that keeps changing memory still lets other work run now and then.
constexpr unsigned sweeps_per_turn = 64;
// Loops that count their attempts never prove that they wait. After this many sweeps they are taken to.
constexpr unsigned sweeps_that_suggest_waiting = 8;
constexpr std::size_t starts_between_polls = 8;
// A launch with so many atomics has had its chances to interleave. From then on, few of them offer a turn.
constexpr std::uint64_t offers_at_every_atomic = 1 << 16;
constexpr std::uint32_t atomics_between_later_offers = 61;

bool can_outgrow_gpu(const LaunchConfig& launch) {
  return (launch.kernel->traits & abi::trait::spins) != 0 && launch.grid.volume() > launch.resident_blocks;
}

std::vector<std::uint64_t> clusters_of(std::vector<std::uint64_t> blocks, const Clusters& clusters) {
  std::unordered_set<std::uint64_t> seen;
  for (std::uint64_t& each : blocks) each = clusters.of(BlockId{each});
  std::erase_if(blocks, [&](std::uint64_t cluster) { return !seen.insert(cluster).second; });
  return blocks;
}

}  // namespace

InterleavedGrid::InterleavedGrid(const LaunchConfig& launch, const Schedule& schedule, BlockSource& source)
    : source_(source),
      clusters_(launch),
      keeps_turns_(clusters_.size() > 1 || (launch.kernel->traits & abi::trait::asynchronous) != 0),
      seed_(schedule.seed),
      blocks_(launch.grid.volume() / clusters_.size()),
      capacity_(std::max(1U, launch.resident_blocks / clusters_.size())),
      ordered_blocks_(blocks_ - (can_outgrow_gpu(launch) ? 1 : 0)),
      order_(schedule.first_blocks
                 ? BlockOrder(ordered_blocks_, clusters_of(*schedule.first_blocks, clusters_))
                 : BlockOrder(ordered_blocks_, schedule.seed, launch.serial, 1)),
      policy_(policy_for(schedule)),
      random_(schedule.seed, ~launch.serial) {}

InterleavedGrid::~InterleavedGrid() {
  active_.insert(active_.end(), demoted_.begin(), demoted_.end());
  active_.insert(active_.end(), waiting_.begin(), waiting_.end());
  for (const Cluster* cluster : active_)
    for (Block* block : cluster->blocks()) {
      block->abandon();
      source_.end_block(0, *block);
    }
}

InterleavedGrid::Policy InterleavedGrid::policy_for(const Schedule& schedule) {
  if (schedule.seed == 0 || schedule.seed == reverse_order_seed) return {};
  switch (schedule.seed % 4) {
    case 1:  // Mostly whole blocks, in random order.
      return {.width = 2, .preemption = {.thread = 64, .block = 64}};
    case 2:  // Closely interleaved.
      return {.width = 8, .preemption = {.thread = 3, .block = 2}};
      // The earliest block to start always runs, but is demoted at a few random points. That is probabilistic
    // concurrency testing (PCT), which finds bugs that need only a few switches at the right places.
    case 3:
      return {.width = 1, .preemption = {.thread = 16, .block = 4U << schedule.seed / 4 % 8}, .demotions = 3};
    default:  // The first blocks to reach an atomic are starved.
      return {.width = 1,
              .preemption = {.thread = 8, .block = 2},
              .demotions = 1 + unsigned(schedule.seed / 4 % 8)};
  }
}

Grid::Outcome InterleavedGrid::run() {
  sweeps_this_turn_ = 0;
  changed_this_turn_ = false;
  for (;;) {
    if (source_.is_called_off()) return Outcome::failed;
    if (started_ >= next_poll_ && !poll_waiting_blocks()) return Outcome::failed;
    while (active_.size() < policy_.width && start_next_block()) {
    }
    if (active_.empty() && !demoted_.empty()) {
      active_.push_back(demoted_.front());
      demoted_.pop_front();
    }
    if (!active_.empty()) {
      std::swap(active_[random_.below(active_.size())], active_.back());
      Cluster& cluster = *active_.back();
      active_.pop_back();
      if (!run_one(cluster)) return Outcome::failed;
    } else if (waiting_.empty()) {
      return Outcome::finished;
    } else if (const std::optional<Outcome> outcome = sweep()) {
      return *outcome;
    }
  }
}

void InterleavedGrid::take_turn(unsigned /*worker*/, Block& block) {
  if (++offers_ > offers_at_every_atomic) block.state().turns_to_skip = atomics_between_later_offers;
  block.offer_turn();
}

bool InterleavedGrid::stands_still() const {
  return sweeps_without_change_ > 4 * sweeps_that_suggest_waiting;
}

bool InterleavedGrid::start_next_block() {
  if (started_ == blocks_) return false;
  std::optional<BlockId> id;
  if (in_index_order_)
    id = next_in_index_order();
  else if (residents_.size() < capacity_)
    id = started_ < ordered_blocks_ ? order_[started_] : BlockId{started_};
  if (!id) return false;
  std::vector<Block*> blocks(clusters_.size());
  for (unsigned rank = 0; rank < blocks.size(); ++rank)
    blocks[rank] = &source_.start_block(0, clusters_.block_at(number(*id), rank),
                                        started_ * blocks.size() + rank, policy_.preemption);
  const unsigned first = blocks.size() == 1 || seed_ == 0 ? 0 : random_.below(blocks.size());
  active_.push_back(
      &residents_.try_emplace(number(*id), number(*id), started_++, std::move(blocks), first, keeps_turns_)
           .first->second);
  return true;
}

std::optional<BlockId> InterleavedGrid::next_in_index_order() {
  for (; started_ahead_.erase(BlockId{next_index_}) != 0; ++next_index_)
    resident_ahead_.erase(BlockId{next_index_});
  if (residents_.size() - resident_ahead_.size() >= capacity_) return std::nullopt;
  return BlockId{next_index_++};
}

// Gives the block one turn and files it by the outcome. Returns false if it failed.
bool InterleavedGrid::run_one(Cluster& cluster) {
  const Block::Outcome outcome = cluster.run();
  changed_ |= cluster.changed_memory() || outcome == Block::Outcome::finished;
  if (outcome == Block::Outcome::finished) {
    end(cluster);
  } else if (outcome != Block::Outcome::preempted) {
    waiting_.push_back(&cluster);
  } else if (policy_.demotions > 0) {
    --policy_.demotions;
    demoted_.push_back(&cluster);
  } else {
    active_.push_back(&cluster);
  }
  return outcome != Block::Outcome::failed;
}

// Gives every waiting block a turn. Blocks mostly wait for those with a lower index or those that started
// earlier, so rounds go by turns in index order and in the order of the starts.
InterleavedGrid::Round InterleavedGrid::give_turns() {
  round_by_index_ = !round_by_index_;
  std::vector<std::pair<std::uint64_t, Cluster*>> turns;
  for (Cluster* cluster : std::exchange(waiting_, {}))
    turns.emplace_back(round_by_index_ ? cluster->id() : cluster->position(), cluster);
  std::ranges::sort(turns);
  std::vector<Cluster*> others = std::exchange(active_, {});
  Round round;
  for (const auto& [key, cluster] : turns) {
    // It runs on through preemptions, or the blocks that wait for it would each need another sweep.
    bool intact = run_one(*cluster);
    for (round.worked |= cluster->worked(); intact && !active_.empty(); active_.erase(active_.begin()))
      intact = run_one(*active_.front());
    round.failed |= !intact;
  }
  active_.insert(active_.end(), others.begin(), others.end());
  return round;
}

// Lets blocks end whose wait is over, before a chain of thousands forms behind them. Returns false on a
// failure.
bool InterleavedGrid::poll_waiting_blocks() {
  for (std::size_t before = SIZE_MAX; !waiting_.empty() && waiting_.size() < before;) {
    before = waiting_.size();
    if (give_turns().failed) return false;
  }
  next_poll_ = started_ + std::max(starts_between_polls, waiting_.size());
  return true;
}

// Returns what `run` should, or nothing if the launch can go on.
std::optional<Grid::Outcome> InterleavedGrid::sweep() {
  const auto [worked, failed] = give_turns();
  if (failed) return Outcome::failed;

  changed_this_turn_ |= changed_;
  sweeps_without_change_ = std::exchange(changed_, false) ? 0 : sweeps_without_change_ + 1;
  const bool all_idle = !worked;
  if ((all_idle || sweeps_without_change_ >= sweeps_that_suggest_waiting) && started_ < blocks_ &&
      !in_index_order_) {
    if (all_idle) before_index_order_ = standstill();
    in_index_order_ = true;
    for (std::uint64_t position = 0; position < started_; ++position) started_ahead_.insert(order_[position]);
    for (const Cluster* cluster : waiting_) resident_ahead_.insert(BlockId{cluster->id()});
    for (const Cluster* cluster : demoted_) resident_ahead_.insert(BlockId{cluster->id()});
    return std::nullopt;
  }
  if (all_idle) {
    before_index_order_.reset();  // Index order has not helped, so the order was not the cause.
    // What it wrote on the way may let another launch go on, which may answer.
    return changed_this_turn_ ? Outcome::paused : Outcome::stalled;
  }
  if (sweeps_without_change_ > 0 || ++sweeps_this_turn_ >= sweeps_per_turn) return Outcome::paused;
  return std::nullopt;
}

void InterleavedGrid::end(Cluster& cluster) {
  const std::uint64_t id = cluster.id();
  resident_ahead_.erase(BlockId{id});
  source_.finish_cluster(cluster.blocks());
  for (Block* block : cluster.blocks()) source_.end_block(0, *block);
  residents_.erase(id);
}

Standstill InterleavedGrid::standstill() const {
  Standstill standstill;
  for (const Cluster* cluster : waiting_)
    for (Block* block : cluster->blocks())
      if (block->live_warps() > 0) add_places(*block, standstill);
  // As a GPU that starts blocks in index order would have it.
  standstill.waiting_blocks -=
      std::min<std::uint64_t>(standstill.waiting_blocks, resident_ahead_.size() * clusters_.size());
  standstill.unstarted_blocks = (blocks_ - started_ + started_ahead_.size()) * clusters_.size();
  for (std::uint64_t position = started_; !in_index_order_ && position < ordered_blocks_; ++position)
    standstill.first_unstarted =
        std::min(standstill.first_unstarted.value_or(order_[position]), order_[position]);
  if (standstill.first_unstarted)
    standstill.first_unstarted = clusters_.block_at(number(*standstill.first_unstarted), 0);
  return standstill;
}

}  // namespace warpsan::exec
