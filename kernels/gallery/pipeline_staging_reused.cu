// The host refills a pinned staging buffer while the upload of its last chunk may still be reading it.
// expect: stream-race
#include "gallery.cuh"

constexpr int kChunk = 256, kChunks = 6, kStreams = 2;

__global__ void add_up(const int* chunk, int* total) { atomicAdd(total, chunk[threadIdx.x]); }

int main() {
  cudaStream_t streams[kStreams];
  int *staging[kStreams], *chunks[kStreams];
  for (int lane = 0; lane < kStreams; ++lane) {
    cudaStreamCreate(&streams[lane]);
    cudaMallocHost(&staging[lane], kChunk * sizeof(int));
    cudaMalloc(&chunks[lane], kChunk * sizeof(int));
  }
  int* total = managed<int>(1);

  for (int chunk = 0; chunk < kChunks; ++chunk) {
    const int lane = chunk % kStreams;
    const cudaStream_t stream = streams[lane];
#ifdef FIXED
    cudaStreamSynchronize(stream);
#endif
    for (int i = 0; i < kChunk; ++i) staging[lane][i] = chunk;  // <- here
    cudaMemcpyAsync(chunks[lane], staging[lane], kChunk * sizeof(int), cudaMemcpyHostToDevice, stream);
    add_up<<<1, kChunk, 0, stream>>>(chunks[lane], total);
  }
  cudaDeviceSynchronize();
  return conclude(*total == kChunk * kChunks * (kChunks - 1) / 2);
}
