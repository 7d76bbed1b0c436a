#include "runtime/launch/child_launches.h"

#include <algorithm>
#include <utility>

#include "runtime/modules/modules.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

// Launches may go on until the host or another stream says stop, so those get a turn now and then.
constexpr unsigned steps_per_turn = 4096;
// Keeps the choice of members apart from the choices within a launch.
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
  QueuedLaunch& root = members_.emplace_back();
  root.actor = {Actor::Type::launch, config.kernel->name, config.site};
  root.tree = this;
  root.config = std::move(config);
  ready_.push_back(&root);
}

void LaunchTree::queue(QueuedLaunch& parent, QueuedLaunch child, GridQueues::Stream& stream) {
  QueuedLaunch& member = members_.emplace_back(std::move(child));
  member.tree = this;
  member.number = member.config.child_number = members_.size() - 1;
  member.config.serial = members_.front().config.serial;
  member.config.pool_annotations = members_.front().config.pool_annotations;
  member.set_parent(parent);
  member.stream = stream.id;
  for (const auto& [id, number] : stream.ends) {
    if (members_[number].is_complete()) continue;
    members_[number].blocked.push_back(&member);
    ++member.blockers;
  }
  member.after = stream.ends;
  stream.ends[stream.id] = member.number;

  if (member.is_tail && parent.open_tails++ == 0) {
    parent.first_tail = &member;
    ++member.blockers;
  }
  parent.open_before_tails += member.is_tail ? 0 : 1;
  if (member.blockers == 0) ready_.push_back(&member);
}

Launch::Status LaunchTree::resume() {
  ready_.insert(ready_.end(), waiting_.begin(), waiting_.end());
  waiting_.clear();
  bool advanced = false;
  for (unsigned steps = 0; !ready_.empty(); ++steps) {
    if (steps == steps_per_turn) return Launch::Status::paused;
    QueuedLaunch& member = take_ready();
    const Launch::Status status = step(member);
    if (status == Launch::Status::failed) return status;
    advanced |= status != Launch::Status::stalled;
    if (status == Launch::Status::finished)
      end(member);
    else
      waiting_.push_back(&member);
  }
  if (waiting_.empty()) return Launch::Status::finished;
  return advanced ? Launch::Status::paused : Launch::Status::stalled;
}

QueuedLaunch& LaunchTree::take_ready() {
  const std::uint64_t serial = members_.front().config.serial;
  const bool seeded = serial >= options().first_seeded_launch && serial < options().end_seeded_launch;
  if (seeded && options().seed != 0)
    std::swap(ready_.front(),
              options().seed == reverse_order_seed ? ready_.back() : ready_[random_.below(ready_.size())]);
  QueuedLaunch& member = *ready_.front();
  ready_.pop_front();
  return member;
}

Launch::Status LaunchTree::step(QueuedLaunch& member) {
  const bool keeps_footprint = keep_footprint_ || checker_;
  if (member.launch == nullptr) member.started = starts_++;
  if (member.transfer.step) {
    Step step{keeps_footprint};
    member.transfer.step(step);
    record(member, step.touches);
    error_ = step.error;
    return error_ == 0 ? Launch::Status::finished : Launch::Status::failed;
  }

  if (member.launch == nullptr) {
    if (checker_ && can_launch(*member.config.kernel)) member.watcher = &*checker_;
    member.launch = std::make_unique<Launch>(std::move(member.config), member, keeps_footprint);
  }
  const Launch::Status status = member.launch->resume();
  record(member, member.launch->take_footprint());
  if (status == Launch::Status::failed) error_ = member.launch->error();
  return status;
}

void LaunchTree::record(const QueuedLaunch& member, const std::vector<Touch>& touches) {
  if (checker_ && member.watcher == nullptr) checker_->touched(member, touches);
  if (keep_footprint_) footprint_.insert(footprint_.end(), touches.begin(), touches.end());
}

void LaunchTree::unblock(QueuedLaunch& member) {
  if (--member.blockers == 0) ready_.push_back(&member);
}

void LaunchTree::end(QueuedLaunch& member) {
  member.launch.reset();
  member.queues.reset();
  member.transfer = {};
  bool was_tail = false;  // Of what has just closed in `grid`.
  for (QueuedLaunch* grid = &member;;) {
    --(was_tail ? grid->open_tails : grid->open_before_tails);
    if (!was_tail && grid->open_before_tails == 0 && grid->first_tail != nullptr) unblock(*grid->first_tail);
    if (!grid->is_complete() || grid->parent == nullptr) return;

    for (QueuedLaunch* next : std::exchange(grid->blocked, {})) unblock(*next);
    QueuedLaunch& parent = members_[grid->parent->number];
    was_tail = grid->is_tail;
    if (!was_tail && parent.queues != nullptr) --parent.queues->children[grid->block].incomplete;
    grid = &parent;
  }
}

std::vector<Touch> LaunchTree::take_footprint() {
  if (members_.size() > 1) std::ranges::sort(footprint_, {}, &Touch::address);
  return std::exchange(footprint_, {});
}

// A parent that waits does so for its children, so the deepest member is the one to look at.
void LaunchTree::abandon() {
  if (waiting_.empty()) return;
  Launch& launch = *(*std::ranges::max_element(waiting_, {}, &LaunchNode::depth))->launch;
  launch.abandon();
  error_ = launch.error();
}

}  // namespace warpsan
