// One call of PyTorch's CPU kernel, for arguments that are on the device.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <functional>
#include <map>

#include "device.h"

namespace warpsan::pytorch {

using Values = std::vector<c10::IValue>;

// A tensor on the device, among an operator's arguments.
struct Operand {
  Tensor tensor;
  bool reads;
  bool writes;
};

// The value, with `change` applied to each tensor in it.
c10::IValue map_tensors(const c10::IValue& value, const std::function<Tensor(const Tensor&)>& change);

// The same elements in another storage.
Tensor tensor_over(c10::Storage storage, const Tensor& like);

// The device's memory, as the CPU's. An operator may replace it by a larger one of its own.
c10::Storage alias_on_cpu(const c10::Storage& storage);

class CpuCall {
 public:
  // `storage_for` gives the CPU's stand-in for a storage of the device. A trial draws the same random numbers
  // as the call after it.
  CpuCall(const c10::OperatorHandle& op, const Values& arguments,
          const std::function<c10::Storage(const Tensor&)>& storage_for, bool is_trial);

  // All on the CPU: the operands that it has written, and then the tensors that it has made.
  [[nodiscard]] std::vector<Tensor> outputs(const std::vector<Operand>& operands) const;

  Values results;
  std::vector<std::pair<Tensor, Tensor>> stand_ins;  // As given, and as the kernel saw it.
  std::map<c10::StorageImpl*, c10::Storage> storages;
};

// False for a view and its like.
bool touches_elements(const c10::FunctionSchema& schema);

// Runs an operator as work of the current stream. It is a boxed kernel.
void run_on_cpu(const c10::OperatorHandle& op, Values* stack);

}  // namespace warpsan::pytorch
