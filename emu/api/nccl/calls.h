// The frame of NCCL's calls, its communicators' handles, and its groups.
#pragma once

#include "api/library/status.h"
#include "api/nccl/operations.h"
#include "runtime/context/handles.h"

namespace warpsan::api::nccl {

using namespace library;

Handles<ncclComm_t, Communicator>& communicators();
// Waits until it has been set up, and fails if it could not be.
std::shared_ptr<Communicator> ready(ncclComm_t handle);

// Of the running call.
Operation operation_here(Call call, std::shared_ptr<Communicator> communicator);

// At once, or at the end of the thread's group. An operation that sets up a communicator has no stream. It is
// waited for, unless the communicator that it makes is a non-blocking one.
void issue(Operation operation, std::shared_ptr<StreamState> stream);
bool is_in_group();

ncclResult_t status_of(cudaError_t error);
// A call that fails in a group makes the group fail.
ncclResult_t note_result(ncclResult_t result);

template <class Body>
ncclResult_t nccl_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return note_result(call_with_status(status_of, body, name));
}

}  // namespace warpsan::api::nccl
