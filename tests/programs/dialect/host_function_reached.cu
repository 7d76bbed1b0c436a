// A kernel calls a host function through a __host__ __device__ template, which nvcc only warns about.
// expect: unsupported
// says: on_host_only
// seeds: 1
int on_host_only() { return 1; }

template <class T>
__host__ __device__ T either_side(T x) {
  return x < 0 ? on_host_only() : x;  // <- here
}

__global__ void kernel(int* out, int value) { *out = either_side(value); }

int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  kernel<<<1, 1>>>(out, -1);
  return cudaDeviceSynchronize();
}
