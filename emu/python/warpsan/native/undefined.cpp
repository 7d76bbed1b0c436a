#include "undefined.h"

#include <ATen/ExpandUtils.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <array>

namespace warpsan::pytorch {
namespace {

// Bytes of the `storage`, laid out like the tensor, with one more axis for those of an element.
Tensor bytes_like(const Tensor& tensor, const c10::Storage& storage) {
  c10::DimVector sizes(tensor.sizes()), strides(tensor.strides());
  for (std::int64_t& stride : strides) stride *= tensor.element_size();
  sizes.push_back(tensor.element_size());
  strides.push_back(1);
  return at::empty({0}, c10::kByte)
      .set_(storage, tensor.storage_offset() * tensor.element_size(), sizes, strides);
}

Tensor all_bytes(const c10::Storage& storage) { return at::empty({0}, c10::kByte).set_(storage); }

int ones_for(const Tensor& tensor) { return tensor.scalar_type() == c10::kBool ? 1 : 0xff; }

bool uses_each_element(const c10::OperatorHandle& op) {
  const std::string& name = op.schema().name();
  const auto is_named = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  return op.hasTag(at::Tag::pointwise) &&
         std::ranges::none_of(std::array{"where", "masked_fill", "_and", "_or", "copy"}, is_named);
}

}  // namespace

UndefinedInputs::UndefinedInputs(const c10::OperatorHandle& op, const Values& arguments,
                                 const std::vector<Operand>& operands) {
  const bool is_pointwise = uses_each_element(op);
  for (const auto& [tensor, reads, writes] : operands) {
    if (!reads || tensor.numel() == 0) continue;
    const Tensor own = bytes_like(tensor, states_in(tensor).storage());
    has_results_ |= own.eq(int{warpsan_undefined_result}).any().item<bool>();
    if (!is_pointwise) continue;
    const Tensor is_undefined = own.ne(0).any(-1);
    at_same_places_ = at_same_places_.defined() ? at_same_places_.logical_or(is_undefined) : is_undefined;
  }
  if (is_pointwise) return;
  for (const bool with_ones : {false, true}) {
    const auto filled = [&](const Tensor& tensor) {
      return all_bytes(alias_on_cpu(tensor.storage()))
          .masked_fill(states_in(tensor).ne(0), with_ones ? ones_for(tensor) : 0)
          .storage();
    };
    try {
      trials_.push_back(CpuCall(op, arguments, filled, true).outputs(operands));
    } catch (const c10::Error&) {
      return;  // As for an index that is out of range.
    }
  }
}

const Tensor& UndefinedInputs::states_in(const Tensor& operand) {
  const c10::Storage& storage = operand.storage();
  Tensor& states = byte_states_[storage.unsafeGetStorageImpl()];
  if (states.defined()) return states;
  states = at::empty({static_cast<std::int64_t>(storage.nbytes())}, c10::kByte);
  if (storage.nbytes() > 0)
    __warpsan_get_byte_states(storage.data(), storage.nbytes(), states.data_ptr<std::uint8_t>());
  return states;
}

std::optional<std::vector<Tensor>> UndefinedInputs::states_of(const std::vector<Tensor>& outputs) const {
  std::vector<Tensor> states;
  for (std::size_t n = 0; n < outputs.size(); ++n) {
    const auto agrees = [&](const std::vector<Tensor>& trial) {
      return trial.size() == outputs.size() && trial[n].sizes() == outputs[n].sizes();
    };
    if (at_same_places_.defined() && at::is_expandable_to(at_same_places_.sizes(), outputs[n].sizes()))
      states.push_back(
          at_same_places_.expand(outputs[n].sizes()).to(c10::kByte).mul(int{warpsan_undefined_result}));
    else if (trials_.size() == 2 && std::ranges::all_of(trials_, agrees))
      states.push_back(compare(outputs[n], trials_[0][n], trials_[1][n]));
    else
      return std::nullopt;
  }
  return states;
}

Tensor UndefinedInputs::compare(const Tensor& real, const Tensor& of_zeros, const Tensor& of_ones) const {
  const Tensor zeros = bytes_like(of_zeros, of_zeros.storage()),
               ones = bytes_like(of_ones, of_ones.storage());
  const Tensor differs = zeros.ne(ones).logical_or(zeros.ne(bytes_like(real, real.storage()))).any(-1);
  const Tensor states = differs.to(c10::kByte).mul(int{warpsan_undefined_result});
  // An element that was only left alone or moved is still one that nothing wrote.
  const Tensor is_filling = zeros.eq(0).logical_and(ones.eq(ones_for(real))).all(-1);
  return has_results_ ? states : states.masked_fill(is_filling, int{warpsan_unwritten});
}

void set_undefined(const Tensor& tensor, const Tensor& states, std::uint32_t origin) {
  if (tensor.numel() == 0) return;
  const c10::Storage& storage = tensor.storage();
  const Tensor all = at::zeros({static_cast<std::int64_t>(storage.nbytes())}, c10::kByte);
  bytes_like(tensor, all.storage()).copy_(states.unsqueeze(-1));
  __warpsan_set_undefined(storage.mutable_data(), storage.nbytes(), all.data_ptr<std::uint8_t>(), origin);
}

}  // namespace warpsan::pytorch
