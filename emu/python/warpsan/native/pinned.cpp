// The host's accesses to pinned tensors, which race with a `non_blocking` copy that nothing has waited for.
#include <ATen/record_function.h>

#include <mutex>

#include "cpu_call.h"

namespace warpsan::pytorch {
namespace {

// An operator that is made of others leaves the check to them.
bool runs_a_cpu_kernel(const c10::FunctionSchema& schema) {
  const auto op = c10::Dispatcher::singleton().findSchema(schema.operator_name());
  return touches_elements(schema) &&
         (schema.name() == "aten::copy_" || (op && op->hasKernelForDispatchKey(c10::DispatchKey::CPU)));
}

std::unique_ptr<at::ObserverContext> check_pinned_operands(const at::RecordFunction& call) {
  std::vector<std::pair<std::size_t, Tensor>> pinned;
  bool is_on_device = false;
  for (std::size_t n = 0; n < call.inputs().size(); ++n)
    map_tensors(call.inputs()[n], [&](const Tensor& tensor) {
      is_on_device |= tensor.is_cuda();
      if (is_pinned(tensor)) pinned.emplace_back(n, tensor);
      return tensor;
    });
  const auto schema = pinned.empty() || is_on_device ? std::nullopt : call.operator_schema();
  if (!schema || !runs_a_cpu_kernel(*schema)) return nullptr;
  std::vector<WarpsanOperand> runs;
  for (const auto& [n, tensor] : pinned) {
    const bool writes = schema->is_mutable({c10::SchemaArgType::input, n});
    add_bytes_of(tensor, !writes, writes, runs);
  }
  __warpsan_host_touches(runs.data(), runs.size());
  return nullptr;
}

}  // namespace

void watch_pinned_tensors() {
  static std::once_flag once;
  std::call_once(once, [] {
    at::addGlobalCallback(at::RecordFunctionCallback(check_pinned_operands)
                              .needsInputs(true)
                              .scopes({at::RecordScope::FUNCTION}));
  });
}

}  // namespace warpsan::pytorch

extern "C" void warpsan_torch_host_reads(c10::TensorImpl* given) {
  using namespace warpsan::pytorch;
  const Tensor tensor(c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>::reclaim_copy(given));
  if (!is_pinned(tensor)) return;
  std::vector<WarpsanOperand> runs;
  add_bytes_of(tensor, true, false, runs);
  __warpsan_host_touches(runs.data(), runs.size());
}
