#include "runtime/context/graphs/nodes.h"

#include <span>
#include <utility>

#include "runtime/context/context.h"

namespace warpsan::runtime {
namespace {

struct KernelArguments {
  std::vector<std::byte> bytes;
  std::vector<void*> pointers{};
};

}  // namespace

NodeAction::NodeAction(cudaGraphNodeType type, Work work)
    : NodeAction(type, [work = std::move(work)](const auto&, Position& position, const StreamName& name) {
        Work copy = work;
        copy.actor.stream = name;
        context().scheduler.submit(std::move(copy), position);
      }) {}

std::span<const cudaGraph_t> NodeAction::bodies() const {
  if (type() == cudaGraphNodeTypeGraph) return {&parameters.graph.graph, 1};
  if (type() != cudaGraphNodeTypeConditional) return {};
  return {parameters.conditional.phGraph_out, parameters.conditional.size};
}

NodeAction kernel_action(const LaunchRequest& request) {
  const LaunchConfig config = accept(request);
  const auto arguments = std::make_shared<KernelArguments>(KernelArguments{config.parameters});
  for (const abi::Parameter& parameter : config.kernel->parameters)
    arguments->pointers.push_back(arguments->bytes.data() + parameter.offset);

  NodeAction action(cudaGraphNodeTypeKernel, launch_work(config));
  action.parameters.kernel = {const_cast<void*>(request.function),
                              request.grid,
                              request.block,
                              static_cast<unsigned>(request.shared_bytes),
                              arguments->pointers.data(),
                              nullptr};
  action.storage = arguments;
  action.is_cooperative = request.cooperative;
  return action;
}

NodeAction copy_action(const Copy& copy) {
  const auto pitched = [&](const Rows& rows) {
    return cudaPitchedPtr{const_cast<void*>(rows.first), rows.pitch, copy.extent.width,
                          rows.slice_pitch != 0 ? rows.slice_pitch / rows.pitch : copy.extent.height};
  };
  NodeAction action(cudaGraphNodeTypeMemcpy, work_for(copy));
  action.parameters.memcpy.copyParams = {nullptr,          {},          pitched(copy.from), nullptr, {},
                                         pitched(copy.to), copy.extent, copy.kind};
  return action;
}

NodeAction fill_action(const Fill& fill) {
  NodeAction action(cudaGraphNodeTypeMemset, work_for(fill));
  action.parameters.memset = {const_cast<void*>(fill.to.first),
                              fill.to.pitch,
                              fill.value,
                              fill.value_size,
                              fill.extent.width / fill.value_size,
                              fill.extent.height * fill.extent.depth};
  return action;
}

NodeAction host_action(const cudaHostNodeParams& parameters) {
  NodeAction action(cudaGraphNodeTypeHost, host_function_work(parameters.fn, parameters.userData));
  action.parameters.host = parameters;
  return action;
}

NodeAction record_action(cudaEvent_t handle) {
  NodeAction action(cudaGraphNodeTypeEventRecord,
                    [event = context().events[handle]](const auto&, Position& position, const StreamName&) {
                      event->record(position);
                    });
  action.parameters.eventRecord.event = handle;
  return action;
}

NodeAction wait_action(cudaEvent_t handle) {
  NodeAction action(cudaGraphNodeTypeWaitEvent,
                    [event = context().events[handle]](const auto&, Position& position, const StreamName&) {
                      position.clock.join(event->clock);
                    });
  action.parameters.eventWait.event = handle;
  return action;
}

NodeAction kernel_action(const cudaKernelNodeParams& p, bool is_cooperative) {
  if (p.extra) unsupported("arguments passed through `extra`");
  return kernel_action(
      LaunchRequest{p.func, p.gridDim, p.blockDim, p.kernelParams, p.sharedMemBytes, is_cooperative});
}

NodeAction copy_action(const cudaMemcpy3DParms& parameters) {
  NodeAction action = copy_action(copy_of(parameters));
  action.parameters.memcpy.copyParams = parameters;
  return action;
}

NodeAction fill_action(const cudaMemsetParams& p) {
  require(p.elementSize == 1 || p.elementSize == 2 || p.elementSize == 4, "elementSize is {}, not 1, 2 or 4",
          p.elementSize);
  return fill_action(Fill{{p.dst, p.pitch}, {p.width * p.elementSize, p.height, 1}, p.value, p.elementSize});
}

NodeAction child_action(cudaGraph_t child) {
  NodeAction action(cudaGraphNodeTypeGraph,
                    [](const std::vector<Graph>& bodies, Position& position, const StreamName& name) {
                      bodies.front().submit(position, name);
                    });
  action.parameters.graph.graph = child;
  return action;
}

NodeAction changeable_action(const cudaGraphNodeParams& p) {
  switch (p.type) {
    case cudaGraphNodeTypeKernel:
      return kernel_action(p.kernel);
    case cudaGraphNodeTypeMemcpy:
      return copy_action(p.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_action(p.memset);
    case cudaGraphNodeTypeHost:
      return host_action(p.host);
    case cudaGraphNodeTypeGraph:
      return child_action(p.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return NodeAction(cudaGraphNodeTypeEmpty);
    case cudaGraphNodeTypeWaitEvent:
      return wait_action(p.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return record_action(p.eventRecord.event);
    default:
      unsupported(fmt::format("nodes of type {}", static_cast<int>(p.type)));
  }
}

NodeAction action_of(cudaGraph_t owner, cudaGraphNodeParams& p) {
  if (p.type == cudaGraphNodeTypeConditional) return conditional_action(owner, p.conditional);
  if (p.type == cudaGraphNodeTypeMemAlloc) return allocation_action(p.alloc);
  return p.type == cudaGraphNodeTypeMemFree ? free_action(p.free.dptr) : changeable_action(p);
}

}  // namespace warpsan::runtime
