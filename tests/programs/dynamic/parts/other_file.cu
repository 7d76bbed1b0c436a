__global__ void fill_in_other_file(int* to, int value) { to[threadIdx.x] = value; }

__device__ void launch_in_other_file(int* to, int value) { fill_in_other_file<<<1, 8>>>(to, value); }
