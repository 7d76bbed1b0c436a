// Conditional nodes of graphs.
//
// A graph is queued whole at its launch, but which bodies run is known only when the nodes before have run.
// So the launch runs those at once. The program has not waited for them, and it is not ordered after them.
#include <cstring>

#include "api/cudart/graph.h"
#include "api/cudart/memory.h"

namespace warpsan::api {
namespace {

// The handle of a condition is the address of its value, which kernels store to. Queued ones may do so after
// the graph is gone, so the four bytes stay until the device is reset.
class Condition {
 public:
  Condition()
      : memory_(
            &allocate(sizeof(unsigned), MemoryKind::device, {.origin = AllocationNotes::Origin::internal})) {
    set(0);
  }

  [[nodiscard]] cudaGraphConditionalHandle handle() const { return memory_.get()->address(); }

  // Nothing once the device has failed.
  [[nodiscard]] std::optional<unsigned> value_at(const Position& position) const {
    state().scheduler.wait(position.clock, {});
    if (memory_.is_freed() || state().scheduler.sticky_error() != 0) return std::nullopt;
    unsigned value = 0;
    std::memcpy(&value, memory_.get()->data, sizeof value);
    return value;
  }

  void set(unsigned value) const {
    memory_.get()->prepare_to_write(0, sizeof value);
    std::memcpy(memory_.get()->data, &value, sizeof value);
  }

 private:
  Held memory_;
};

// Those that no node uses yet.
std::map<cudaGraphConditionalHandle, std::shared_ptr<Condition>>& unused_conditions() {
  static auto* const table = new std::map<cudaGraphConditionalHandle, std::shared_ptr<Condition>>;
  return *table;
}

GraphState& outermost(cudaGraph_t graph) {
  GraphState& own = *graphs()[graph];
  return own.parent ? outermost(own.parent) : own;
}

}  // namespace

NodeAction conditional_action(cudaGraph_t owner, cudaConditionalNodeParams& parameters) {
  const cudaGraphConditionalNodeType type = parameters.type;
  require_enumerator(type, cudaGraphCondTypeSwitch, "cudaGraphConditionalNodeType");
  const unsigned most = type == cudaGraphCondTypeIf ? 2 : type == cudaGraphCondTypeWhile ? 1 : UINT_MAX;
  require(parameters.size > 0 && parameters.size <= most, "a node of this type cannot have {} bodies",
          parameters.size);
  graphs()[owner];
  const auto entry = unused_conditions().extract(parameters.handle);
  require(!entry.empty(), "the handle was never created, or another node has it");

  const auto handles = std::make_shared<std::vector<cudaGraph_t>>();
  for (unsigned n = 0; n < parameters.size; ++n) handles->push_back(create_graph(owner));
  parameters.phGraph_out = handles->data();

  NodeAction action(cudaGraphNodeTypeConditional, [type, condition = entry.mapped()](
                                                      const std::vector<Graph>& bodies, Position& position,
                                                      const StreamName& name) {
    while (const std::optional<unsigned> value = condition->value_at(position)) {
      const std::size_t chosen = type == cudaGraphCondTypeSwitch ? *value : *value != 0 ? 0 : 1;
      if (chosen >= bodies.size()) return;
      bodies[chosen].submit(position, name);
      if (type != cudaGraphCondTypeWhile) return;
    }
  });
  action.parameters.conditional = parameters;
  action.storage = handles;
  return action;
}

}  // namespace warpsan::api

using namespace warpsan;
using namespace warpsan::api;

cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle* handle, cudaGraph_t graph,
                                             unsigned initial, unsigned flags) {
  return call([&] {
    cudaGraphConditionalHandle& result = deref(handle);
    require_flags(flags, cudaGraphCondAssignDefault);
    GraphState& launched = outermost(graph);
    const auto condition = std::make_shared<Condition>();
    result = condition->handle();
    unused_conditions()[result] = condition;
    if (flags == 0) return;
    launched.preparations.emplace_back([condition, initial](const Position& position) {
      if (condition->value_at(position)) condition->set(initial);
    });
  });
}
