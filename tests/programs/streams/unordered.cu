// A kernel races with a copy, a fill, a free and the host, and the host with a copy.
// expect: stream-race
// says: read by cudaMemcpyAsync in non-blocking stream 2 races with the write by `store`
// says: write by `count` in non-blocking stream 2 races with the write by cudaMemset in the default stream
// says: free by cudaFreeAsync in non-blocking stream 2 races with
// says: write by the host races with the read by cudaMemcpyAsync
// says: read by the host races with the write by cudaMemcpyAsync
// says: read by the host races with the write by `store`
#include "../api/check.h"

__global__ void store(int* out) { out[threadIdx.x] = 1; }       // <- here
__global__ void count(int* counter) { atomicAdd(counter, 1); }  // <- here

static void order() {
#ifdef FIXED
  OK(cudaDeviceSynchronize());
#endif
}

int main() {
  const cudaStream_t a = new_stream(), b = new_stream();
  int *data, *pinned, *temporary;
  OK(cudaMalloc(&data, 64));
  OK(cudaMallocHost(&pinned, 64));
  OK(cudaMemset(data, 0, 64));
  OK(cudaDeviceSynchronize());

  store<<<1, 16, 0, a>>>(data);
  order();
  OK(cudaMemcpyAsync(pinned, data, 64, cudaMemcpyDeviceToHost, b));  // <- here
  OK(cudaDeviceSynchronize());

  OK(cudaMemset(data, 0, 4));  // <- here
  order();
  count<<<1, 1, 0, b>>>(data);
  OK(cudaDeviceSynchronize());

  OK(cudaMallocAsync(&temporary, 64, a));
  follow(b, a);
  store<<<1, 16, 0, a>>>(temporary);
  order();
  OK(cudaFreeAsync(temporary, b));  // <- here

  OK(cudaMemcpyAsync(data, pinned, 64, cudaMemcpyHostToDevice, a));  // <- here
  order();
  pinned[15] = 2;  // <- here

  OK(cudaMemcpyAsync(pinned, data, 64, cudaMemcpyDeviceToHost, a));
  order();
  CHECK(fwrite(pinned, 4, 16, tmpfile()) == 16);  // <- here

  store<<<1, 16, 0, a>>>(pinned);
  OK(cudaStreamSynchronize(b));
  order();
  CHECK(pinned[3] == 1);  // <- here
  return report();
}
