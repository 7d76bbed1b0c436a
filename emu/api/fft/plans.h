// cuFFT's plans, and the frame of its calls.
#pragma once

#include <map>

#include "api/fft/transform.h"
#include "api/library/status.h"
#include "include/libraries/cufftXt.h"

namespace warpsan::api::fft {

struct Plan {
  std::optional<Transform> transform{};  // None between cufftCreate and cufftMakePlan.
  cudaStream_t stream = nullptr;
  bool allocates_work_area = true;
  void* work_area = nullptr;   // The program's own.
  std::vector<int> devices{};  // From cufftXtSetGPUs.
  std::map<cufftProperty, long long> properties{};

  // Fails if there is none yet.
  [[nodiscard]] const Transform& made() const;
};

Plan& plan_of(cufftHandle handle);
cufftResult status_of(cudaError_t error);
void require_direction(int direction);

template <class Body>
cufftResult fft_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return call_with_status(status_of, body, name);
}

}  // namespace warpsan::api::fft
