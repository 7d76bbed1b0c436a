// One warp fills the stages of a cuda::pipeline while another drains them.
// expect: clean
#include <cooperative_groups.h>

#include <cuda/pipeline>

#include "../expect.h"

constexpr int stages = 2, batches = 5;

__global__ void fill(int* numbers) { numbers[threadIdx.x] = threadIdx.x; }

__global__ void produce_and_consume(const int* numbers) {
  __shared__ int staged[stages][32];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, stages> state;
  const bool produces = threadIdx.x < 32;
  const int lane = threadIdx.x % 32;
  auto pipeline =
      cuda::make_pipeline(cooperative_groups::this_thread_block(), &state,
                          produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int batch = 0; batch < batches; ++batch) {
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&staged[batch % stages][lane], numbers + batch * 32 + lane, sizeof(int), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      EXPECT(staged[batch % stages][31 - lane] == batch * 32 + 31 - lane);
      pipeline.consumer_release();
    }
  }
}

int main() {
  int* numbers;
  cudaMalloc(&numbers, batches * 32 * sizeof(int));
  fill<<<1, batches * 32>>>(numbers);
  produce_and_consume<<<2, 64>>>(numbers);
  return finish();
}
