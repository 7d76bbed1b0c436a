#include "runtime/launch/child_launches.h"

#include <algorithm>
#include <utility>

#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

// Launches may go on until the host or another stream says stop, so those get a turn now and then.
constexpr unsigned steps_per_turn = 4096;
// Any constant that keeps the choice of nodes apart from the choices within a launch. Seeds depend on it.
constexpr std::uint64_t random_stream = 0x66616d696c79;

}  // namespace

// A call into another file may do anything, but not in a program that never uses the device runtime.
bool can_launch(const abi::Kernel& kernel) {
  return (kernel.traits & abi::trait::launches) != 0 && modules().uses_device_runtime();
}

LaunchTree::LaunchTree(LaunchConfig config, int device, bool keep_footprint)
    : device_(device),
      keep_footprint_(keep_footprint),
      random_(options().seed, random_stream + config.serial) {
  if (can_launch(*config.kernel) && options().enabled(Kind::stream_race))
    checker_.emplace(arena(), findings());
  QueuedLaunch& root = nodes_.emplace_back();
  root.actor = {Actor::Type::launch, config.kernel->name, config.site};
  root.tree = this;
  root.config = std::move(config);
  ready_.push_back(&root);
}

void LaunchTree::queue(QueuedLaunch& parent, QueuedLaunch child, GridQueues::Stream& stream) {
  QueuedLaunch& node = nodes_.emplace_back(std::move(child));
  node.tree = this;
  node.number = node.config.child_number = nodes_.size() - 1;
  node.config.serial = nodes_.front().config.serial;
  node.config.pool_annotations = nodes_.front().config.pool_annotations;
  node.set_parent(parent);
  node.stream = stream.id;
  for (const auto& [id, number] : stream.ends) {
    if (nodes_[number].is_complete()) continue;
    nodes_[number].blocked.push_back(&node);
    ++node.blockers;
  }
  node.after = stream.ends;
  stream.ends[stream.id] = node.number;

  if (node.is_tail && parent.pending_tails++ == 0) {
    parent.first_tail = &node;
    ++node.blockers;
  }
  parent.pending_before_tails += node.is_tail ? 0 : 1;
  if (node.blockers == 0) ready_.push_back(&node);
}

Launch::Status LaunchTree::resume() {
  ready_.insert(ready_.end(), waiting_.begin(), waiting_.end());
  waiting_.clear();
  bool advanced = false;
  for (unsigned steps = 0; !ready_.empty(); ++steps) {
    if (steps == steps_per_turn) return Launch::Status::paused;
    QueuedLaunch& node = take_ready();
    const Launch::Status status = step(node);
    if (status == Launch::Status::failed) return status;
    advanced |= status != Launch::Status::stalled;
    if (status == Launch::Status::finished)
      end(node);
    else
      waiting_.push_back(&node);
  }
  if (waiting_.empty()) return Launch::Status::finished;
  return advanced ? Launch::Status::paused : Launch::Status::stalled;
}

QueuedLaunch& LaunchTree::take_ready() {
  const std::uint64_t serial = nodes_.front().config.serial;
  const bool seeded = serial >= options().first_seeded_launch && serial < options().end_seeded_launch;
  if (seeded && options().seed != 0)
    std::swap(ready_.front(),
              options().seed == reverse_order_seed ? ready_.back() : ready_[random_.below(ready_.size())]);
  QueuedLaunch& node = *ready_.front();
  ready_.pop_front();
  return node;
}

Launch::Status LaunchTree::step(QueuedLaunch& node) {
  const bool keeps_footprint = keep_footprint_ || checker_;
  if (node.launch == nullptr) node.started = starts_++;
  if (node.transfer.step) {
    Step step{keeps_footprint};
    node.transfer.step(step);
    record(node, step.touches);
    error_ = step.error;
    return error_ == 0 ? Launch::Status::finished : Launch::Status::failed;
  }

  if (node.launch == nullptr) {
    if (checker_ && can_launch(*node.config.kernel)) node.access_checker = &*checker_;
    node.launch = std::make_unique<Launch>(std::move(node.config), node, keeps_footprint);
  }
  const Launch::Status status = node.launch->resume();
  record(node, node.launch->take_footprint());
  if (status == Launch::Status::failed) error_ = node.launch->error();
  return status;
}

void LaunchTree::record(const QueuedLaunch& node, const std::vector<Touch>& touches) {
  if (checker_ && node.access_checker == nullptr) checker_->touched(node, touches);
  if (keep_footprint_) footprint_.insert(footprint_.end(), touches.begin(), touches.end());
}

void LaunchTree::unblock(QueuedLaunch& node) {
  if (--node.blockers == 0) ready_.push_back(&node);
}

// Goes up the tree for as long as this completes a node, and lets those start that waited for it.
void LaunchTree::end(QueuedLaunch& node) {
  node.launch.reset();
  node.queues.reset();
  node.transfer = {};
  bool was_tail = false;  // Whether what has just ended or completed in `grid` was a tail launch.
  for (QueuedLaunch* grid = &node;;) {
    --(was_tail ? grid->pending_tails : grid->pending_before_tails);
    if (!was_tail && grid->pending_before_tails == 0 && grid->first_tail != nullptr)
      unblock(*grid->first_tail);
    if (!grid->is_complete() || grid->parent == nullptr) return;

    for (QueuedLaunch* next : std::exchange(grid->blocked, {})) unblock(*next);
    QueuedLaunch& parent = nodes_[grid->parent->number];
    was_tail = grid->is_tail;
    if (!was_tail && parent.queues != nullptr) --parent.queues->children[grid->block].incomplete;
    grid = &parent;
  }
}

std::vector<Touch> LaunchTree::take_footprint() {
  if (nodes_.size() > 1) std::ranges::sort(footprint_, {}, &Touch::address);
  return std::exchange(footprint_, {});
}

// A parent that waits does so for its children, so the deepest node is the one to look at.
void LaunchTree::abandon() {
  if (waiting_.empty()) return;
  Launch& launch = *(*std::ranges::max_element(waiting_, {}, &LaunchNode::depth))->launch;
  launch.abandon();
  error_ = launch.error();
}

}  // namespace warpsan
