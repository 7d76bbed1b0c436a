// Separate compilation gives hidden symbols, and static variables that the host uses, a treatment of their own.
static __device__ int bias;

__global__ void fill_in_other_file(int* to, int value) { to[threadIdx.x] = value + bias; }

template <class T>
__attribute__((visibility("hidden"))) __global__ void fill_hidden(T* to, T value) {
  __shared__ T copies[8];
  copies[threadIdx.x] = value;
  to[threadIdx.x] = copies[threadIdx.x];
}

__device__ void launch_in_other_file(int* to, int value) { fill_hidden<<<1, 8>>>(to, value); }

void set_bias(int value) { cudaMemcpyToSymbol(bias, &value, sizeof value); }
