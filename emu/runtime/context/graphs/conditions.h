// Conditional nodes of graphs.
//
// A graph is queued whole at its launch, but which bodies run is known only when the nodes before have run.
// So the launch runs those at once. The program has not waited for them, and it is not ordered after them.
#pragma once

#include <optional>

#include "runtime/context/memory.h"
#include "streams/scheduler.h"

namespace warpsan::runtime {

// The handle of a condition is the address of its value, which kernels store to. Queued ones may do so after
// the graph is gone, so the four bytes stay until the device is reset.
class Condition {
 public:
  Condition();

  [[nodiscard]] cudaGraphConditionalHandle handle() const { return memory_.get()->address(); }

  // Nothing once the device has failed.
  [[nodiscard]] std::optional<unsigned> value_at(const Position& position) const;
  void set(unsigned value) const;

 private:
  Held memory_;
};

void create_condition(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned initial,
                      unsigned flags);

}  // namespace warpsan::runtime
