// Device printf from a single thread: the documented conversions, flags, widths and sizes.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <cstdlib>
#include <climits>
#include <cmath>

#define CHECK(call) \
  do { \
    cudaError_t e_ = (call); \
    if (e_ != cudaSuccess) { printf("line %d: %s\n", __LINE__, cudaGetErrorName(e_)); exit(1); } \
  } while (0)

__device__ char globalText[] = "global";
__constant__ char constantText[] = "constant";

__global__ void integers(int n, long long wide) {
  printf("plain text\n");
  printf("percent [%%] [%d%%]\n", n);
  printf("d [%d] [%i] [%d] [%d]\n", n, -n, INT_MAX, INT_MIN);
  printf("u [%u] [%u]\n", (unsigned)n, (unsigned)-n);
  printf("x [%x] [%X] [%#x] [%#x]\n", 0xbeefu, 0xbeefu, 255u, 0u);
  printf("o [%o] [%#o]\n", (unsigned)n, (unsigned)n);
  printf("width [%6d] [%-6d] [%06d] [%1d]\n", n, n, -n, n);
  printf("sign [%+d] [%+d] [% d] [%+05d]\n", n, -n, n, n);
  printf("precision [%.5d] [%8.4d] [%.0d]\n", n, -n, 0);
  printf("h [%hd] [%hu] [%hx]\n", (short)-n, (unsigned short)65535, (unsigned short)0xabcd);
  printf("l [%ld] [%lu] [%lx]\n", (long)-wide, ULONG_MAX, (unsigned long)wide);
  printf("ll [%lld] [%llu] [%016llX]\n", LLONG_MIN, ULLONG_MAX, (unsigned long long)wide);
  printf("promoted [%d] [%d] [%d]\n", (signed char)-5, (unsigned char)250, n > 0);
  printf("c [%c] [%3c] [%-3c]\n", 'A', 'a' + n % 26, '!');
  printf("p [%p]\n", (void *)(size_t)0x1234abcd);
}

__global__ void floats(float third, double pi, double inf) {
  printf("f [%f] [%f] [%f]\n", third, pi, -0.0);
  printf("f.precision [%.0f] [%.0f] [%#.0f] [%.12f]\n", 0.5, 1.5, 2.0, third);
  printf("f.width [%10.3f] [%-10.3f] [%+010.2f]\n", pi, pi, pi);
  printf("f.large [%.1f]\n", 1e22);
  printf("e [%e] [%.2E] [%e]\n", pi, pi * 1024, 5e-324);
  printf("g [%g] [%g] [%g] [%G] [%#g]\n", 100000.0, 1000000.0, 0.0001, 0.00001, 1.0);
  printf("g.precision [%.17g] [%.9g]\n", pi, third);
  printf("a [%a] [%A] [%.2a]\n", 1.0, third, pi);
  printf("inf [%f] [%e] [%G] [%6f]\n", inf, -inf, inf, inf);
  printf("nan [%f] [%G]\n", __longlong_as_double(0x7ff8000000000000ll),
         __longlong_as_double(0x7ff8000000000000ll));
}

__global__ void strings(const char *uploaded, int n) {
  printf("s [%s] [%8s] [%-8s] [%.3s] [%s]\n", "text", "text", "text", "text", "");
  printf("s.spaces [%s] [%s] [%s]\n", globalText, constantText, uploaded);
  printf("s.percent [%s]\n", "%d %s");
  printf(n > 0 ? "format.chosen [%d]\n" : "format.other [%d]\n", n);
  printf("packing [%c] [%f] [%d] [%lld] [%hd] [%s] [%g]\n", 'x', 1.5f, n, 1ll << 40, (short)3,
         "y", 2.5);
  printf("many %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d %d\n", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
         11, 12, 13, 14, 15, 16);
  printf("pieces");
  for (int i = 0; i < 3; i++) printf(" %d", i);
  printf("\n");
  // The result counts arguments, not characters.
  int none = printf("result.none\n");
  int three = printf("result.three %d %s %f\n", 1, "two", 3.0);
  printf("result [%d] [%d]\n", none, three);
  printf("star [%*d]\n", 6, n);
}

__global__ void oneOfMany(int launch) {
  if (blockIdx.x == 1 && threadIdx.x == 2 && threadIdx.y == 3)
    printf("launch %d grid %u block %ux%u\n", launch, gridDim.x, blockDim.x, blockDim.y);
}

int main() {
  char *text;
  CHECK(cudaMalloc(&text, sizeof "uploaded"));
  CHECK(cudaMemcpy(text, "uploaded", sizeof "uploaded", cudaMemcpyHostToDevice));
  printf("host before\n");
  fflush(stdout);
  integers<<<1, 1>>>(42, 0x123456789abcll);
  CHECK(cudaDeviceSynchronize());
  floats<<<1, 1>>>(1.0f / 3, 3.141592653589793, INFINITY);
  CHECK(cudaDeviceSynchronize());
  strings<<<1, 1>>>(text, 42);
  CHECK(cudaDeviceSynchronize());
  for (int launch = 0; launch < 2; launch++) oneOfMany<<<2, dim3(4, 5)>>>(launch);
  CHECK(cudaDeviceSynchronize());
  printf("host after\n");
  CHECK(cudaFree(text));
  return 0;
}
