// PyTorch's own operators, as work of the current stream whose operands are checked.
#include <c10/cuda/CUDAGuard.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "undefined.h"

namespace warpsan::pytorch {
namespace {

// Whether it sets every element of this argument without reading any.
bool only_writes(const c10::FunctionSchema& schema, const c10::Argument& argument) {
  static const std::set<std::string_view> filling{
      "aten::copy_",      "aten::fill_",        "aten::zero_",      "aten::normal_",
      "aten::uniform_",   "aten::random_",      "aten::bernoulli_", "aten::cauchy_",
      "aten::geometric_", "aten::exponential_", "aten::log_normal_"};
  return argument.is_out() || filling.contains(schema.name());
}

// A GPU's operators take these on the CPU.
bool may_be_on_cpu(const c10::Argument& argument, const Tensor& tensor, bool is_written) {
  const std::string& name = argument.name();
  return (tensor.dim() == 0 && !is_written) ||
         (name == "indices" && argument.type()->cast<c10::ListType>()) || name.ends_with("lengths");
}

class DeviceCall {
 public:
  DeviceCall(const c10::OperatorHandle& op, Values arguments) : op_(op), arguments_(std::move(arguments)) {
    const c10::FunctionSchema& schema = op.schema();
    const auto is_tensor = [](const c10::Argument& result) {
      return result.type()->isSubtypeOf(*c10::TensorType::get()) ||
             result.type()->isSubtypeOf(*c10::ListType::ofTensors());
    };
    gives_host_a_value_ = !std::ranges::all_of(schema.returns(), is_tensor);
    synchronizes_ =
        gives_host_a_value_ || (op.hasTag(at::Tag::dynamic_output_shape) && schema.name() != "aten::index");
    for (std::size_t n = 0; n < arguments_.size(); ++n) {
      if (arguments_[n].isDevice()) require_device(arguments_[n].toDevice());
      map_tensors(arguments_[n], [&](const Tensor& tensor) {
        add(schema.arguments()[n], tensor);
        return tensor;
      });
    }
  }

  Values run() {
    const c10::cuda::OptionalCUDAGuard guard(device_);
    const c10::cuda::CUDAStream stream = c10::cuda::getCurrentCUDAStream();
    std::vector<WarpsanOperand> runs = bytes_of_operands();
    check(__warpsan_operator_begin(name(), stream.stream(), runs.data(), runs.size(), &origin_));
    std::optional<UndefinedInputs> undefined;
    if (origin_ != 0) undefined.emplace(op_, arguments_, operands_);

    const CpuCall call = call_cpu();
    const auto states = undefined ? undefined->states_of(call.outputs(operands_)) : std::nullopt;
    Values results = bring_to_device(call);
    runs = bytes_of_operands();
    for (const c10::Storage& storage : new_storages_)
      if (storage.nbytes() > 0) runs.push_back({storage.mutable_data(), storage.nbytes(), false, true});
    check(__warpsan_operator_end(name(), stream.stream(), runs.data(), runs.size()));

    if (undefined && (!states || gives_host_a_value_))
      __warpsan_use_undefined(name(), origin_);
    else if (undefined)
      for (std::size_t n = 0; n < outputs_.size(); ++n) set_undefined(outputs_[n], states->at(n), origin_);
    if (synchronizes_) stream.synchronize();
    return results;
  }

 private:
  [[nodiscard]] const char* name() const { return op_.schema().name().c_str(); }

  void require_device(c10::Device device) {
    if (!device_ || !device_->has_index()) device_ = device;
    TORCH_CHECK(device == device_,
                "Expected all tensors to be on the same device, but found at least two devices, ", *device_,
                " and ", device, "! (in ", name(), ")");
  }

  void add(const c10::Argument& argument, const Tensor& tensor) {
    const bool writes = argument.alias_info() != nullptr && argument.alias_info()->isWrite();
    if (tensor.is_cuda() || !may_be_on_cpu(argument, tensor, writes)) require_device(tensor.device());
    if (tensor.is_cuda())
      operands_.push_back({tensor, !writes || !only_writes(op_.schema(), argument), writes});
    // On a GPU the host waits for a copy of the indices, or to count those of a mask.
    synchronizes_ |= argument.name() == "indices" && (tensor.is_cpu() || tensor.scalar_type() == c10::kBool);
  }

  [[nodiscard]] std::vector<WarpsanOperand> bytes_of_operands() const {
    std::vector<WarpsanOperand> runs;
    for (const auto& [tensor, reads, writes] : operands_) add_bytes_of(tensor, reads, writes, runs);
    return runs;
  }

  [[nodiscard]] CpuCall call_cpu() const try {
    return {op_, arguments_, [](const Tensor& tensor) { return alias_on_cpu(tensor.storage()); }, false};
  } catch (const c10::IndexError&) {
    if (origin_ != 0) __warpsan_use_undefined(name(), origin_);
    throw;
  }

  static c10::DataPtr copy_to_device(const c10::Storage& storage) {
    c10::DataPtr copy = device_allocator()->allocate(storage.nbytes());
    if (storage.nbytes() > 0) std::memcpy(copy.get(), storage.data(), storage.nbytes());
    return copy;
  }

  // Passes on what the kernel did to the shapes and storages of its operands, and returns its results.
  Values bring_to_device(const CpuCall& call) {
    for (const auto& [given, seen] : call.stand_ins) {
      if (!given.is_cuda()) continue;
      const c10::Storage& storage = given.storage();
      const c10::Storage& alias = call.storages.at(storage.unsafeGetStorageImpl());
      const bool has_grown = alias.nbytes() != storage.nbytes();
      if (has_grown) {
        storage.set_data_ptr_noswap(copy_to_device(alias));
        storage.set_nbytes(alias.nbytes());
        new_storages_.push_back(storage);
      }
      if (given.sizes() != seen.sizes() || given.strides() != seen.strides())
        given.unsafeGetTensorImpl()->set_sizes_and_strides(seen.sizes(), seen.strides(),
                                                           seen.storage_offset());
      if (has_grown) name_storage_of(given);
    }
    for (const Operand& operand : operands_)
      if (operand.writes) outputs_.push_back(operand.tensor);
    Values results;
    for (const c10::IValue& result : call.results)
      results.push_back(map_tensors(result, [&](const Tensor& made) { return on_device(made, call); }));
    return results;
  }

  Tensor on_device(const Tensor& made, const CpuCall& call) {
    for (const auto& [given, seen] : call.stand_ins)
      if (seen.is_same(made)) return given;
    TORCH_CHECK_NOT_IMPLEMENTED(made.layout() == c10::kStrided && !made.is_quantized(), "warpsan cannot run ",
                                name(), ", whose result is no dense tensor");
    for (const auto& [storage, alias] : call.storages)
      if (alias.is_alias_of(made.storage()))
        return outputs_.emplace_back(
            tensor_over(c10::intrusive_ptr<c10::StorageImpl>::reclaim_copy(storage), made));
    new_storages_.emplace_back(c10::Storage::use_byte_size_t(), made.storage().nbytes(),
                               copy_to_device(made.storage()), device_allocator(), true);
    name_storage_of(outputs_.emplace_back(tensor_over(new_storages_.back(), made)));
    return outputs_.back();
  }

  const c10::OperatorHandle& op_;
  const Values arguments_;
  std::vector<Operand> operands_;
  std::optional<c10::Device> device_;
  bool gives_host_a_value_;
  bool synchronizes_;
  std::uint32_t origin_ = 0;
  std::vector<c10::Storage> new_storages_;
  std::vector<Tensor> outputs_;  // In the order of CpuCall::outputs.
};

}  // namespace

void add_bytes_of(const Tensor& tensor, bool reads, bool writes, std::vector<WarpsanOperand>& runs) {
  if (tensor.numel() == 0) return;
  std::vector<std::pair<std::size_t, std::size_t>> axes;  // The stride in bytes, and the size.
  for (std::int64_t axis = 0; axis < tensor.dim(); ++axis)
    if (tensor.size(axis) > 1) axes.emplace_back(tensor.stride(axis) * tensor.itemsize(), tensor.size(axis));
  std::ranges::sort(axes);
  const std::size_t first = runs.size();
  runs.push_back({const_cast<void*>(tensor.const_data_ptr()), tensor.itemsize(), reads, writes});
  for (const auto& [stride, size] : axes) {
    const std::size_t count = runs.size() - first;
    if (count == 1 && stride <= runs[first].size) {
      runs[first].size += stride * (size - 1);
      continue;
    }
    for (std::size_t n = 0; n < count * (size - 1); ++n) {
      WarpsanOperand next = runs[first + n];
      next.first = static_cast<std::byte*>(next.first) + stride;
      runs.push_back(next);
    }
  }
}

void run_on_cpu(const c10::OperatorHandle& op, Values* stack) {
  const auto first = stack->end() - std::ssize(op.schema().arguments());
  const Values results = DeviceCall(op, {first, stack->end()}).run();
  stack->erase(first, stack->end());
  stack->insert(stack->end(), results.begin(), results.end());
}

}  // namespace warpsan::pytorch
