// The device generators give cuRAND's numbers. The expected ones come from CUDA 13.0.
// expect: clean
#include <curand_kernel.h>

#include "../expect.h"

struct Draws {
  unsigned word;
  float uniform;
  double uniform_double;
  float normal;
  double normal_double;
  float spare_normal;
};

template <class State>
__global__ void draw(Draws expected) {
  State state, stepped;
  curand_init(1234, 5, 3, &state);
  EXPECT(curand(&state) == expected.word);
  EXPECT(curand_uniform(&state) == expected.uniform);
  EXPECT(curand_uniform_double(&state) == expected.uniform_double);
  EXPECT(fabsf(curand_normal(&state) - expected.normal) < 1e-4F);
  EXPECT(fabs(curand_normal_double(&state) - expected.normal_double) < 1e-10);
  EXPECT(fabsf(curand_normal(&state) - expected.spare_normal) < 1e-4F);

  stepped = state;
  for (int step = 0; step < 1001; ++step) curand(&stepped);
  skipahead(1001ULL, &state);
  EXPECT(curand(&state) == curand(&stepped));
}

int main() {
  draw<curandState>
      <<<1, 1>>>({1633321130, 0x1.450438p-2F, 0x1.6066be0bb89e6p-1, -0.5824F, -0.18734859954, 0.3963F});
  draw<curandStatePhilox4_32_10_t>
      <<<1, 1>>>({3180702920, 0x1.7173dcp-2F, 0x1.fe0672c8p-3, 0.5754F, -0.52350031690, -1.7078F});
  draw<curandStateMRG32k3a>
      <<<1, 1>>>({1764926452, 0x1.1a774ep-2F, 0x1.e43af2f754206p-1, 0.1630F, 1.76777114997, -1.4107F});
  return finish();
}
