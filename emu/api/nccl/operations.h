// NCCL's operations: who sends what to whom, and the work that carries them out in a stream.
//
// When an operation's turn comes, it reads its buffer and posts a message to every rank that takes part, with
// or without data. It ends when it has a message from each and all agree. That is the strictest reading of
// NCCL's manual: a collective waits for all ranks, and a send for its receive.
//
// Invariant: a rank follows only those from which it has taken data, as far as the stream checker is told.
#pragma once

#include <functional>

#include "api/nccl/communicator.h"
#include "streams/work.h"

namespace warpsan::api::nccl {

struct Operation {
  Call call;
  std::shared_ptr<Communicator> communicator;
  Actor actor;
  const void* from = nullptr;
  void* to = nullptr;
  std::shared_ptr<Communicator> makes{};                      // What a join or a split sets up.
  std::function<void(std::span<const Call>)> on_agreement{};  // Gets the calls of all ranks.

  [[nodiscard]] bool is_setup() const { return call.action >= Action::join; }
  [[nodiscard]] bool is_collective() const { return call.action < Action::send; }
};

// The elements of this rank's buffers that an operation uses, and where they are when it runs in place.
struct Extent {
  std::size_t read, written;
  std::ptrdiff_t in_place;  // `from` minus `to`, in elements.
};
Extent extent_of(const Operation& operation);

// The operations all make progress together, as those of a group do.
Work work_for(std::vector<Operation> operations);

}  // namespace warpsan::api::nccl
