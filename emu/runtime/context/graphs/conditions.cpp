#include "runtime/context/graphs/conditions.h"

#include <cstring>

#include "runtime/context/context.h"
#include "runtime/context/graphs/nodes.h"

namespace warpsan::runtime {
namespace {

GraphState& outermost(cudaGraph_t graph) {
  GraphState& own = *graphs()[graph];
  return own.parent ? outermost(own.parent) : own;
}

}  // namespace

Condition::Condition()
    : memory_(
          &allocate(sizeof(unsigned), MemoryKind::device, {.origin = AllocationNotes::Origin::internal})) {
  set(0);
}

std::optional<unsigned> Condition::value_at(const Position& position) const {
  context().scheduler.wait(position.clock, {});
  if (memory_.is_freed() || context().scheduler.sticky_error() != 0) return std::nullopt;
  unsigned value = 0;
  std::memcpy(&value, memory_.get()->data, sizeof value);
  return value;
}

void Condition::set(unsigned value) const {
  memory_.get()->prepare_to_write(0, sizeof value);
  std::memcpy(memory_.get()->data, &value, sizeof value);
}

NodeAction conditional_action(cudaGraph_t owner, cudaConditionalNodeParams& parameters) {
  const cudaGraphConditionalNodeType type = parameters.type;
  require_enumerator(type, cudaGraphCondTypeSwitch, "cudaGraphConditionalNodeType");
  const unsigned most = type == cudaGraphCondTypeIf ? 2 : type == cudaGraphCondTypeWhile ? 1 : UINT_MAX;
  require(parameters.size > 0 && parameters.size <= most, "a node of this type cannot have {} bodies",
          parameters.size);
  graphs()[owner];
  const auto entry = context().unused_conditions.extract(parameters.handle);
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

void create_condition(cudaGraphConditionalHandle* handle, cudaGraph_t graph, unsigned initial,
                      unsigned flags) {
  cudaGraphConditionalHandle& result = deref(handle);
  require_flags(flags, cudaGraphCondAssignDefault);
  GraphState& launched = outermost(graph);
  const auto condition = std::make_shared<Condition>();
  result = condition->handle();
  context().unused_conditions[result] = condition;
  if (flags == 0) return;
  launched.preparations.emplace_back([condition, initial](const Position& position) {
    if (condition->value_at(position)) condition->set(initial);
  });
}

}  // namespace warpsan::runtime
