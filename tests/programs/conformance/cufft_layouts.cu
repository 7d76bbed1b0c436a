// Where cuFFT reads and writes in each layout, and the statuses of misuse.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90 -lcufft
// seeds: 1
#include <cuda_fp16.h>
#include <cufftXt.h>

#include "library_data.h"

using C = cufftComplex;
using Z = cufftDoubleComplex;

int main() {
  cufftHandle plan;
  float *in = filled<float>(200), *out = filled<float>(200, 1);
  MUST(cufftPlan1d(&plan, 5, CUFFT_C2C, 2));
  MUST(cufftExecC2C(plan, (C*)in, (C*)out, CUFFT_FORWARD));
  show<float>("forward", out, 22);
  MUST(cufftExecC2C(plan, (C*)out, (C*)out, CUFFT_INVERSE));
  show<float>("inverse, in place", out, 22);
  STATUS(cufftExecC2C(plan, (C*)in, (C*)out, 0));
  MUST(cufftDestroy(plan));
  STATUS(cufftExecC2C(plan, (C*)in, (C*)out, CUFFT_FORWARD));
  STATUS(cufftDestroy(plan));

  out = filled<float>(200, 1);
  MUST(cufftPlan2d(&plan, 3, 5, CUFFT_R2C));
  MUST(cufftExecR2C(plan, in, (C*)out));
  show<float>("real", out, 20);
  MUST(cufftExecR2C(plan, in, (C*)in));
  show<float>("real, in place", in, 20);
  MUST(cufftPlan2d(&plan, 3, 5, CUFFT_C2R));
  MUST(cufftExecC2R(plan, (C*)out, in + 100));
  show<float>("back", in + 100, 16);
  MUST(cufftExecC2R(plan, (C*)in, in));
  show<float>("back in place, last row", in + 12, 5);

  double *wide = filled<double>(200), *result = filled<double>(200, 2);
  MUST(cufftPlan3d(&plan, 2, 3, 4, CUFFT_D2Z));
  MUST(cufftExecD2Z(plan, wide, (Z*)result));
  show<double>("three dimensions", result, 38);
  MUST(cufftPlan3d(&plan, 2, 3, 4, CUFFT_Z2D));
  MUST(cufftExecZ2D(plan, (Z*)result, wide + 100));
  show<double>("back", wide + 100, 25);

  int sizes[] = {2, 3}, outer[] = {2, 4}, narrow[] = {2, 2};
  result = filled<double>(200, 2);
  MUST(cufftPlanMany(&plan, 2, sizes, outer, 2, 1, sizes, 1, 7, CUFFT_Z2Z, 2));
  MUST(cufftExecZ2Z(plan, (Z*)wide, (Z*)result, CUFFT_INVERSE));
  show<double>("interleaved", result, 28);
  result = filled<double>(200, 2);
  MUST(cufftPlanMany(&plan, 2, sizes, outer, 1, 9, narrow, 2, 1, CUFFT_D2Z, 2));
  MUST(cufftExecD2Z(plan, wide, (Z*)result));
  show<double>("real, interleaved", result, 18);
  for (int* embedding : {(int*)nullptr, outer}) {  // With only one embedding, both calls fail.
    result = filled<double>(200, 2);
    MUST(cufftPlanMany(&plan, 2, sizes, embedding, 2, 20, embedding ? nullptr : outer, 2, 20, CUFFT_Z2Z, 2));
    MUST(cufftExecZ2Z(plan, (Z*)wide, (Z*)result, CUFFT_FORWARD));
    show<double>("one embedding", result, 16);
  }

  long long four = 4, six = 6;
  size_t bytes = 0;
  void* area;
  __half* halves = filled<__half>(16);
  MUST(cufftCreate(&plan));
  STATUS(cufftExecC2C(plan, (C*)in, (C*)out, CUFFT_FORWARD));
  MUST(cufftXtMakePlanMany(plan, 1, &four, nullptr, 1, 1, CUDA_C_16F, nullptr, 1, 1, CUDA_C_16F, 2, &bytes, CUDA_C_16F));
  MUST(cufftXtExec(plan, halves, halves, CUFFT_FORWARD));
  show<__half>("halves", halves, 16);
  STATUS(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &bytes));
  MUST(cufftCreate(&plan));
  STATUS(cufftXtMakePlanMany(plan, 1, &six, nullptr, 1, 1, CUDA_C_16F, nullptr, 1, 1, CUDA_C_16F, 1, &bytes, CUDA_C_16F));
  MUST(cufftCreate(&plan));
  STATUS(cufftXtMakePlanMany(plan, 1, &six, nullptr, 1, 1, CUDA_C_32F, nullptr, 1, 1, CUDA_C_64F, 1, &bytes, CUDA_C_32F));

  constexpr int prime = 100003;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  wide = filled<double>(2 * prime);
  MUST(cufftCreate(&plan));
  MUST(cufftSetAutoAllocation(plan, 0));
  MUST(cufftMakePlan1d(plan, prime, CUFFT_Z2Z, 1, &bytes));
  cudaMalloc(&area, bytes);
  MUST(cufftSetWorkArea(plan, area));
  MUST(cufftSetStream(plan, stream));
  MUST(cufftExecZ2Z(plan, (Z*)wide, (Z*)wide, CUFFT_FORWARD));
  show<double>("own work area", wide, 6);

  STATUS(cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  STATUS(cufftPlan1d(&plan, 4, CUFFT_C2C, 0));
  STATUS(cufftPlan1d(&plan, 4, cufftType(7), 1));
  STATUS(cufftPlan1d(nullptr, 4, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 0, sizes, nullptr, 1, 1, nullptr, 1, 1, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, narrow, 1, 6, sizes, 1, 6, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, sizes, 0, 6, sizes, 1, 6, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, sizes, 1, 0, sizes, 1, 0, CUFFT_C2C, 1));
  STATUS(cufftPlanMany(&plan, 2, sizes, nullptr, 0, 0, nullptr, 0, 0, CUFFT_C2C, 2));
  cufftHandle real;
  MUST(cufftPlan2d(&real, 3, 5, CUFFT_R2C));
  MUST(cufftCreate(&plan));
  MUST(cufftSetAutoAllocation(plan, 0));
  MUST(cufftMakePlan1d(plan, prime, CUFFT_Z2Z, 1, &bytes));
  STATUS(cufftExecR2C(real, in + 1, (C*)out));
  STATUS(cufftExecZ2Z(plan, (Z*)wide, (Z*)wide, CUFFT_FORWARD));
}
