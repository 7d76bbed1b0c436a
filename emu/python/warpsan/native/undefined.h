// Which elements of an operator's outputs are undefined, when some of its inputs are.
//
// For an operator such as `x + y`, they are those at the places of undefined inputs. Any other is also run on
// two copies of its inputs, one with zeros in the undefined bytes and one with ones, and an element is
// undefined if it comes out differently. So `x[indices]` and `torch.where` pass on only what they pick.
#pragma once

#include <optional>

#include "cpu_call.h"

namespace warpsan::pytorch {

class UndefinedInputs {
 public:
  // Comes before the real call, which may change the operands.
  UndefinedInputs(const c10::OperatorHandle& op, const Values& arguments,
                  const std::vector<Operand>& operands);

  // For each output, the WarpsanByteState of each element. Empty if the undefined values decide more than
  // that, such as a shape.
  [[nodiscard]] std::optional<std::vector<Tensor>> states_of(const std::vector<Tensor>& outputs) const;

 private:
  const Tensor& states_in(const Tensor& operand);
  [[nodiscard]] Tensor compare(const Tensor& real, const Tensor& of_zeros, const Tensor& of_ones) const;

  std::map<c10::StorageImpl*, Tensor> byte_states_;
  bool has_results_ = false;  // Beside bytes that nothing wrote.
  Tensor at_same_places_;
  std::vector<std::vector<Tensor>> trials_;
};

// `states` has one for each element of a tensor on the device.
void set_undefined(const Tensor& tensor, const Tensor& states, std::uint32_t origin);

}  // namespace warpsan::pytorch
