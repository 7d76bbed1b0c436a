// NCCL's collectives, sends and receives: the checks that can be made at the call.
#include <thread>

#include "api/library/device_scope.h"
#include "api/library/operands.h"
#include "api/nccl/calls.h"
#include "api/nccl/reductions.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"

namespace warpsan::api::nccl {
namespace {

constexpr std::size_t most_elements = std::size_t{1} << 48;

// A collective call outside any group.
struct LoneCall {
  std::thread::id thread;
  int rank;
  Actor actor;
};

struct LoneCalls {
  std::map<std::uint64_t, LoneCall> latest;  // By communicator.
};

// Such a call may block until all ranks have made it, so one thread cannot make it for two.
void check_grouping(const Operation& operation) {
  const Communicator& own = *operation.communicator;
  auto& latest = context().state_of<LoneCalls>().latest;
  if (is_in_group() || !own.is_blocking) {
    latest.erase(own.id);
    return;
  }
  const LoneCall call{std::this_thread::get_id(), own.rank, operation.actor};
  const LoneCall before = std::exchange(latest.try_emplace(own.id, call).first->second, call);
  if (before.thread != call.thread || before.rank == call.rank) return;
  Finding finding{Kind::deadlock,
                  fmt::format("one thread calls {} for NCCL's ranks {} and {}, outside a group",
                              call.actor.name, before.rank, call.rank)};
  finding.why = "the first call may block until every rank has made it; here it has not, and the run goes on";
  finding.fix = "put the calls for all ranks between ncclGroupStart() and ncclGroupEnd()";
  findings().report(std::move(finding.at(call.actor.site, "call")));
}

// Whether a buffer is live and long enough is known only when the operation runs.
void check_buffers(const Operation& operation) {
  const Extent extent = extent_of(operation);
  const int device = operation.communicator->device;
  for (const auto& [buffer, elements, name] :
       {std::tuple{operation.from, extent.read, "the send buffer"},
        std::tuple{static_cast<const void*>(operation.to), extent.written, "the receive buffer"}}) {
    const Allocation* allocation = elements > 0 ? find_usable(buffer) : nullptr;
    if (allocation == nullptr || is_accessible(*allocation, device)) continue;
    report(Kind::invalid_pointer, operation.actor, name,
           fmt::format("is in {} on device {}, but the communicator is on device {}", allocation->describe(),
                       allocation->device, device));
  }
  const auto size = static_cast<std::ptrdiff_t>(size_of(operation.call.type));
  const auto distance =
      reinterpret_cast<std::intptr_t>(operation.from) - reinterpret_cast<std::intptr_t>(operation.to);
  const bool overlap = extent.read > 0 && extent.written > 0 &&
                       std::cmp_less(distance, extent.written * size) &&
                       std::cmp_less(-distance, extent.read * size);
  if (overlap && distance != extent.in_place * size) {
    report(Kind::api_error, operation.actor, "the buffers",
           fmt::format("overlap, and the send buffer starts {} bytes from the receive buffer; in place, rank "
                       "{} needs {}",
                       distance, operation.communicator->rank, extent.in_place * size));
  }
}

// `root` is the peer of a send or a receive.
ncclResult_t transfer(Action action, const void* from, void* to, std::size_t count, ncclDataType_t type,
                      ncclRedOp_t op, int root, ncclComm_t handle, cudaStream_t stream,
                      const char* name = __builtin_FUNCTION()) {
  const auto body = [&] {
    const std::shared_ptr<Communicator> own = ready(handle);
    require_or(ncclInvalidUsage, !own->is_finalized, "the communicator has been finalized");
    require_enumerator(type, ncclNumTypes - 1, "ncclDataType_t");
    require_enumerator(op, ncclAvg, "ncclRedOp_t");
    require(root >= 0 && root < own->size(), "there is no rank {} among {}", root, own->size());
    require(count < most_elements, "{} elements cannot be in memory", count);
    if (action <= Action::reduce_scatter && type >= ncclFloat8e4m3) unsupported("reductions of 8-bit floats");
    Operation operation = operation_here({action, count, type, op, root}, own);
    operation.from = from;
    operation.to = to;
    const DeviceScope scope(own->device);
    std::shared_ptr<StreamState> queue = stream_of(stream);
    require_or(ncclUnhandledCudaError, queue->queue.name().device == own->device,
               "the stream is on device {}, and the communicator on device {}", queue->queue.name().device,
               own->device);
    // NCCL drops an empty collective without a word to the other ranks.
    if (count == 0 && operation.is_collective()) return;
    if (operation.is_collective()) check_grouping(operation);
    check_buffers(operation);
    issue(std::move(operation), std::move(queue));
  };
  return nccl_call(body, name);
}

}  // namespace
}  // namespace warpsan::api::nccl

using namespace warpsan::api::nccl;

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type, ncclRedOp_t op,
                           ncclComm_t comm, cudaStream_t stream) {
  return transfer(Action::all_reduce, from, to, count, type, op, 0, comm, stream);
}

ncclResult_t ncclReduce(const void* from, void* to, size_t count, ncclDataType_t type, ncclRedOp_t op,
                        int root, ncclComm_t comm, cudaStream_t stream) {
  return transfer(Action::reduce, from, to, count, type, op, root, comm, stream);
}

ncclResult_t ncclReduceScatter(const void* from, void* to, size_t count, ncclDataType_t type, ncclRedOp_t op,
                               ncclComm_t comm, cudaStream_t stream) {
  return transfer(Action::reduce_scatter, from, to, count, type, op, 0, comm, stream);
}

ncclResult_t ncclBroadcast(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream) {
  return transfer(Action::broadcast, from, to, count, type, ncclSum, root, comm, stream);
}

ncclResult_t ncclBcast(void* buffer, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream) {
  return transfer(Action::broadcast, buffer, buffer, count, type, ncclSum, root, comm, stream);
}

ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type, ncclComm_t comm,
                           cudaStream_t stream) {
  return transfer(Action::all_gather, from, to, count, type, ncclSum, 0, comm, stream);
}

ncclResult_t ncclAlltoAll(const void* from, void* to, size_t count, ncclDataType_t type, ncclComm_t comm,
                          cudaStream_t stream) {
  return transfer(Action::all_to_all, from, to, count, type, ncclSum, 0, comm, stream);
}

ncclResult_t ncclGather(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                        ncclComm_t comm, cudaStream_t stream) {
  return transfer(Action::gather, from, to, count, type, ncclSum, root, comm, stream);
}

ncclResult_t ncclScatter(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                         ncclComm_t comm, cudaStream_t stream) {
  return transfer(Action::scatter, from, to, count, type, ncclSum, root, comm, stream);
}

ncclResult_t ncclSend(const void* from, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return transfer(Action::send, from, nullptr, count, type, ncclSum, peer, comm, stream);
}

ncclResult_t ncclRecv(void* to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return transfer(Action::receive, nullptr, to, count, type, ncclSum, peer, comm, stream);
}
