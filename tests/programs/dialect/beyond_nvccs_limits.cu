// Too much constant memory, too many parameters, and too much static shared memory.
// compile-error: and nvcc allows
__constant__ char table[70000];  // <- here

struct Large {
  char bytes[40000];
};

__global__ void constants(char* p) { *p = table[*p]; }

__global__ void parameters(Large large, char* p) { *p = large.bytes[*p]; }  // <- here

__global__ void shared(char* p) {  // <- here
  __shared__ char tile[50000];
  tile[*p] = 1;
  __syncthreads();
  *p = tile[*p];
}

int main() {}
