#include "cpu_call.h"

#include <ATen/CPUGeneratorImpl.h>
#include <c10/core/CPUAllocator.h>
#include <c10/util/ScopeExit.h>

#include <algorithm>
#include <set>

namespace warpsan::pytorch {
namespace {

const c10::DispatchKeySet on_cpu(c10::DispatchKey::CPU);

// Computes in float what was asked for in `narrow`.
void call_in_float(const c10::OperatorHandle& op, Values& stack, c10::ScalarType narrow) {
  for (c10::IValue& value : stack)
    value = map_tensors(value,
                        [&](const Tensor& t) { return t.scalar_type() == narrow ? t.to(c10::kFloat) : t; });
  op.redispatchBoxed(on_cpu, &stack);
  for (c10::IValue& value : stack)
    value = map_tensors(value,
                        [&](const Tensor& t) { return t.scalar_type() == c10::kFloat ? t.to(narrow) : t; });
}

// Some CPU kernels lack the narrow floats of a GPU's, or are very slow with them.
void call_kernel(const c10::OperatorHandle& op, Values& stack) {
  static const std::set<std::string_view> products{"aten::mm",          "aten::bmm",
                                                   "aten::addmm",       "aten::baddbmm",
                                                   "aten::convolution", "aten::convolution_backward"};
  const std::string& name = op.schema().name();
  std::set<c10::ScalarType> types;
  for (const c10::IValue& value : stack)
    if (value.isTensor() && value.toTensor().defined()) types.insert(value.toTensor().scalar_type());
  if (op.schema().is_mutable() || types.empty()) return op.redispatchBoxed(on_cpu, &stack);

  const c10::ScalarType type = *types.begin();
  if ((name == "aten::_softmax" || name == "aten::_log_softmax") && stack[2].toBool())
    stack = {stack[0].toTensor().to(c10::kFloat), stack[1], false};
  if (name.ends_with("softmax_backward_data") && stack[3].toScalarType() != type) {
    const c10::ScalarType wanted = std::exchange(stack[3], type).toScalarType();
    op.redispatchBoxed(on_cpu, &stack);
    stack[0] = stack[0].toTensor().to(wanted);
    return;
  }
  if (types.size() > 1 || (type != c10::kHalf && type != c10::kBFloat16))
    return op.redispatchBoxed(on_cpu, &stack);
  if (products.contains(name)) return call_in_float(op, stack, type);
  const Values arguments = stack;
  try {
    op.redispatchBoxed(on_cpu, &stack);
  } catch (const c10::NotImplementedError&) {
    call_in_float(op, stack = arguments, type);
  }
}

// Not every such operator takes a generator, so the CPU's default one borrows the state of the device's.
void call_with_random_numbers(const c10::OperatorHandle& op, Values& stack, bool is_trial) {
  at::Generator source = default_generator(c10::cuda::current_device());
  if (const auto given = std::ranges::find_if(stack, &c10::IValue::isGenerator); given != stack.end())
    source = std::exchange(*given, {}).toGenerator();
  TORCH_CHECK(source.device().is_cuda(), "Expected a 'cuda' device type for generator but found '",
              source.device().type(), "'");
  at::Generator borrower = at::detail::getDefaultCPUGenerator();
  const auto give_back = c10::make_scope_exit([&, own = borrower.get_state()] { borrower.set_state(own); });
  borrower.set_state(source.get_state());
  call_kernel(op, stack);
  if (!is_trial) source.set_state(borrower.get_state());
}

}  // namespace

c10::IValue map_tensors(const c10::IValue& value, const std::function<Tensor(const Tensor&)>& change) {
  if (value.isTensor()) return value.toTensor().defined() ? c10::IValue(change(value.toTensor())) : value;
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  const c10::List<c10::IValue> list = value.toList().copy();
  for (std::size_t n = 0; n < list.size(); ++n) list.set(n, map_tensors(list.get(n), change));
  return list;
}

Tensor tensor_over(c10::Storage storage, const Tensor& like) {
  const c10::DispatchKeySet keys(storage.device().is_cuda() ? c10::DispatchKey::CUDA : c10::DispatchKey::CPU);
  Tensor tensor = at::detail::make_tensor<c10::TensorImpl>(std::move(storage), keys, like.dtype());
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(like.sizes(), like.strides(), like.storage_offset());
  tensor._set_conj(like.is_conj());
  tensor._set_neg(like.is_neg());
  return tensor;
}

c10::Storage alias_on_cpu(const c10::Storage& storage) {
  return {c10::Storage::use_byte_size_t(), storage.nbytes(), c10::DataPtr(storage.mutable_data(), c10::kCPU),
          c10::GetCPUAllocator(), true};
}

CpuCall::CpuCall(const c10::OperatorHandle& op, const Values& arguments,
                 const std::function<c10::Storage(const Tensor&)>& storage_for, bool is_trial) {
  const auto stand_in = [&](const Tensor& given) {
    for (const auto& [known, seen] : stand_ins)
      if (known.is_same(given)) return seen;
    if (!given.is_cuda()) return stand_ins.emplace_back(given, given).second;
    c10::Storage& storage = storages[given.storage().unsafeGetStorageImpl()];
    if (!storage) storage = storage_for(given);
    return stand_ins.emplace_back(given, tensor_over(storage, given)).second;
  };
  for (const c10::IValue& value : arguments)
    results.push_back(value.isDevice() ? c10::Device(c10::kCPU) : map_tensors(value, stand_in));
  op.hasTag(at::Tag::nondeterministic_seeded) ? call_with_random_numbers(op, results, is_trial)
                                              : call_kernel(op, results);
}

std::vector<Tensor> CpuCall::outputs(const std::vector<Operand>& operands) const {
  std::vector<Tensor> found;
  for (const Operand& operand : operands)
    for (const auto& [given, seen] : stand_ins)
      if (operand.writes && given.is_same(operand.tensor)) found.push_back(seen);
  for (const c10::IValue& result : results)
    map_tensors(result, [&](const Tensor& made) {
      if (std::ranges::none_of(stand_ins, [&](const auto& pair) { return pair.second.is_same(made); }))
        found.push_back(made);
      return made;
    });
  return found;
}

}  // namespace warpsan::pytorch
