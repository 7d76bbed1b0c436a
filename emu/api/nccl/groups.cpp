// Puts operations into streams, one at a time or as a group.
#include <algorithm>
#include <utility>

#include "api/nccl/calls.h"
#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"

namespace warpsan::api::nccl {
namespace {

// A GPU queues about a thousand launches, so one that lies so far back has finished when a call returns. Each
// operation that the host has not waited for costs the stream checker time at every later one.
constexpr std::size_t works_between_milestones = 1024;

struct Issued {
  Operation operation;
  std::shared_ptr<StreamState> stream;
};

struct Group {
  int depth = 0;
  ncclResult_t result = ncclSuccess;
  std::vector<Issued> issued;
};

// It is never destroyed, because a static destructor may still call NCCL.
Group& group() {
  thread_local auto* const own = new Group;
  return *own;
}

// Operations that share a communicator or a stream are one work, in the first one's stream.
std::vector<std::vector<Issued>> fuse(std::vector<Issued> all) {
  std::vector<std::vector<Issued>> batches;
  for (Issued& next : all) {
    const auto is_apart = [&](const std::vector<Issued>& batch) {
      return std::ranges::none_of(batch, [&](const Issued& other) {
        return other.stream == next.stream || other.operation.communicator == next.operation.communicator;
      });
    };
    std::vector<Issued> merged;
    for (std::vector<Issued>& batch : batches) {
      if (!is_apart(batch)) std::ranges::move(std::exchange(batch, {}), std::back_inserter(merged));
    }
    std::erase_if(batches, [](const std::vector<Issued>& batch) { return batch.empty(); });
    merged.push_back(std::move(next));
    batches.push_back(std::move(merged));
  }
  return batches;
}

Work work_of(const std::vector<Issued>& batch) {
  std::vector<Operation> operations;
  std::ranges::transform(batch, std::back_inserter(operations), &Issued::operation);
  return work_for(std::move(operations));
}

void capture(const std::vector<Issued>& batch) {
  StreamState& stream = *batch.front().stream;
  for (const Issued& each : batch) {
    require_or(ncclInvalidUsage,
               is_capturing(*each.stream) && each.stream->captured.capture == stream.captured.capture,
               "some streams of the group are in a capture that others are not in");
    const CapturePoint& last = each.operation.communicator->last_captured;
    if (last.capture == stream.captured.capture) add_dependencies(stream.captured, last.after);
    if (each.stream.get() != &stream) add_dependencies(stream.captured, each.stream->captured.after);
  }
  capture_node(stream, {cudaGraphNodeTypeKernel, work_of(batch)});
  for (const Issued& each : batch)
    each.operation.communicator->last_captured = each.stream->captured = stream.captured;
}

// It follows all the streams, and they all follow it.
void submit(const std::vector<Issued>& batch) {
  if (std::ranges::any_of(batch, [](const Issued& each) { return is_capturing(*each.stream); }))
    return capture(batch);
  Stream& stream = batch.front().stream->queue;
  for (const Issued& each : batch) {
    stream.follow(each.stream->queue.end().clock);
    stream.follow(each.operation.communicator->last);
  }
  stream.submit(context().scheduler, work_of(batch));
  ++batch.front().operation.communicator->works_since_milestone;
  for (const Issued& each : batch) {
    each.operation.communicator->last = stream.end().clock;
    each.stream->queue.follow(stream.end().clock);
  }
}

void limit_backlog(Communicator& communicator) {
  if (communicator.works_since_milestone < works_between_milestones) return;
  communicator.works_since_milestone = 0;
  context().scheduler.wait(std::exchange(communicator.milestone, communicator.last));
}

void require_set_up(Communicator& communicator) {
  context().scheduler.wait(communicator.set_up, {});
  if (communicator.has_failed) throw Rejection<ncclResult_t>{ncclInvalidUsage, {}};
}

void flush() {
  std::vector<Issued> in_streams, setups;
  for (Issued& each : std::exchange(group().issued, {}))
    (each.stream ? in_streams : setups).push_back(std::move(each));
  const std::vector<std::vector<Issued>> batches = fuse(std::move(in_streams));
  std::ranges::for_each(batches, submit);
  for (Issued& each : setups) {
    Position position;
    Work work = work_for({each.operation});
    work.actor.type = Actor::Type::message;
    context().scheduler.submit(std::move(work), position);
    each.operation.makes->set_up = position.clock;
  }
  for (const Issued& each : setups) {
    if (each.operation.makes->is_blocking) require_set_up(*each.operation.makes);
  }
  for (const std::vector<Issued>& batch : batches) limit_backlog(*batch.front().operation.communicator);
  if (std::ranges::any_of(setups, [](const Issued& each) { return !each.operation.makes->is_blocking; }))
    throw Rejection<ncclResult_t>{ncclInProgress, {}};
}

template <std::size_t size>
void copy_end(std::string_view text, std::array<char, size>& to) {
  text.substr(text.size() - std::min(text.size(), size - 1)).copy(to.data(), size - 1);
}

}  // namespace

std::shared_ptr<Communicator> ready(ncclComm_t handle) {
  std::shared_ptr<Communicator> communicator = communicators()[handle];
  require_or(ncclInvalidUsage,
             std::ranges::count(group().issued, communicator,
                                [](const Issued& each) { return each.operation.makes; }) == 0,
             "the communicator is not set up until the group ends");
  require_set_up(*communicator);
  return communicator;
}

Operation operation_here(Call call, std::shared_ptr<Communicator> communicator) {
  const Actor actor = call_actor();
  copy_end(actor.name, call.name);
  if (actor.site != nullptr && actor.site->file != nullptr) {
    copy_end(actor.site->file, call.file);
    call.line = actor.site->line;
    call.column = actor.site->column;
  }
  return {call, std::move(communicator), actor};
}

void issue(Operation operation, std::shared_ptr<StreamState> stream) {
  group().issued.push_back({std::move(operation), std::move(stream)});
  if (!is_in_group()) flush();
}

bool is_in_group() { return group().depth > 0; }

ncclResult_t note_result(ncclResult_t result) {
  if (is_in_group() && group().result == ncclSuccess) group().result = result;
  return result;
}

}  // namespace warpsan::api::nccl

using namespace warpsan::api::nccl;

ncclResult_t ncclGroupStart() {
  if (group().depth++ == 0) group().result = ncclSuccess;
  return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
  const bool was_in_group = is_in_group();
  if (was_in_group && --group().depth > 0) return ncclSuccess;
  const ncclResult_t result = nccl_call([&] {
    require_or(ncclInvalidUsage, was_in_group, "no group has been started");
    if (group().result != ncclSuccess) throw Rejection<ncclResult_t>{group().result, {}};
    flush();
  });
  group().issued.clear();
  return result;
}
