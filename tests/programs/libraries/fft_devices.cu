// A transform over three devices leaves its columns spread among them, and the inverse gives the rows back.
// expect: clean
// flags: --devices 3 -lcufft
// seeds: 1
#include <cufftXt.h>

#include "../expect.h"

int main() {
  constexpr int kRows = 5, kColumns = 4;
  int devices[] = {2, 0, 1};
  size_t work_sizes[3];
  cufftHandle plan;
  cudaLibXtDesc* array;
  cufftCreate(&plan);
  cufftXtSetGPUs(plan, 3, devices);
  cufftMakePlan2d(plan, kRows, kColumns, CUFFT_C2C, work_sizes);
  cufftXtMalloc(plan, &array, CUFFT_XT_FORMAT_INPLACE);

  // An impulse in column 1, whose spectrum is 1, -i, -1, i in every row.
  cufftComplex host[kRows][kColumns] = {{{0, 0}, {1, 0}}}, slab[kRows];
  cufftXtMemcpy(plan, array, host, CUFFT_COPY_HOST_TO_DEVICE);
  cufftXtExecDescriptorC2C(plan, array, array, CUFFT_FORWARD);
  EXPECT(array->subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED && array->descriptor->GPUs[2] == 1);
  cudaSetDevice(1);
  cudaMemcpy(slab, array->descriptor->data[2], sizeof slab, cudaMemcpyDeviceToHost);
  for (const cufftComplex& element : slab) EXPECT(fabsf(element.x) < 1e-6f && fabsf(element.y - 1) < 1e-6f);

  cufftXtExecDescriptorC2C(plan, array, array, CUFFT_INVERSE);
  cufftXtMemcpy(plan, host, array, CUFFT_COPY_DEVICE_TO_HOST);
  for (int i = 0; i < kRows * kColumns; ++i)
    EXPECT(fabsf(host[i / kColumns][i % kColumns].x - (i == 1 ? kRows * kColumns : 0)) < 1e-5f);
  EXPECT(cufftXtFree(array) == CUFFT_SUCCESS);
  return finish();
}
