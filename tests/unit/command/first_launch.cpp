// Kernels that are compiled at their first launch, rather than with their file.
#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "a file with more sites than a cell can name runs the kernels that it launches") {
  // 80 kernels of 4,096 stores each.
  write("many.cu", std::string(racy_kernel) + R"(#include <utility>
    template <int depth> __device__ void fill(int* p) {
      if constexpr (depth == 0) *p = 1;
      else fill<depth - 1>(p), fill<depth - 1>(p + (1 << (depth - 1)));
    }
    template <int n> __global__ void large(int* p) { fill<12>(p + n); }
    template <int... n> void all(std::integer_sequence<int, n...>) { (large<n><<<1, 1>>>(nullptr), ...); }
    int main(int count, char**) {
      if (count > 1) all(std::make_integer_sequence<int, 80>());
      run_race();
    })");
  REQUIRE(shell("warpsan cc many.cu -o many").status == 0);
  // The sandbox must let the kernel into the cache, where the next run finds it.
  CHECK(shell("warpsan explore --schedules 2 ./many").status == 66);
  const std::string list = "ls -i \"$WARPSAN_CACHE\"/*";
  const std::string cached = shell(list).out;
  CHECK(shell("warpsan run --json found.json ./many").status == 66);
  CHECK(report().entries().at(0).finding.locations.at(0).line == 1);
  CHECK(shell(list).out == cached);

  const Reply failed = shell("WARPSAN_CACHE=/dev/null ./many");
  CHECK(failed.status == 2);
  CHECK_THAT(failed.err, ContainsSubstring("WARPSAN_CACHE is '/dev/null'"));
  CHECK_THAT(failed.err, ContainsSubstring("cannot compile the kernel `_Z4racePi` for its first launch"));
}

TEST_CASE_METHOD(Workspace, "a kernel that would wait for its launch still gets its compile errors at once") {
  const auto [kernel, message] = GENERATE(table<std::string, std::string>(
      {{R"(__global__ void k() { asm volatile("add.s32 %nowhere, 1"); })", "malformed PTX"},
       {"__global__ void k(int* p) { __shared__ int a[20000]; *p = a[*p]; }", "static shared memory"},
       {"struct S { char c[40000]; }; __global__ void k(S) {}", "bytes of parameters"},
       {"__device__ void elsewhere(); __global__ void k() { elsewhere(); }", "elsewhere"}}));
  write("bad.cu", kernel + "\nint main() {}\n");
  const Reply reply = shell("WARPSAN_LOWERING=launch warpsan cc bad.cu");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, ContainsSubstring(message));
}

TEST_CASE_METHOD(Workspace, "a tree of calls is not copied out") {
  const std::string declared = GENERATE("__device__ __noinline__ void f", "__device__ void f");
  std::string source = "__device__ void f0(int* p) { p[threadIdx.x] += 1; }\n";
  for (int level = 1; level <= 12; ++level) {
    const std::string below = "f" + std::to_string(level - 1);
    source += declared + std::to_string(level) + "(int* p) { ";
    source += below + "(p); ";
    source += below + "(p + 64); }\n";
  }
  write("tree.cu", source + "__global__ void k(int* p) { f12(p); }\n");
  CHECK(shell("WARPSAN_LOWERING=compile warpsan cc -c tree.cu && test $(wc -c <tree.o) -lt 1000000").status ==
        0);
}

TEST_CASE_METHOD(Workspace,
                 "the host side skips the bodies of kernel templates, and misses nothing in them") {
  write("body.cu", R"(static __host__ __device__ int helper(int x) { return x; }
    static const int bias = 1;
    static void forgotten() {}
    template <class T> __global__ void k(T* p) {
    #ifndef __CUDA_ARCH__
      static_assert(sizeof(T) == 0, "instantiated for the host");
    #endif
      *p = helper(*p) + *&bias;
    }
    void launch(int* p) { k<<<1, 1>>>(p); })");
  const Reply reply = shell("warpsan cc -c -Xcompiler -Wall body.cu");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.err,
             ContainsSubstring("forgotten") && !ContainsSubstring("helper") && !ContainsSubstring("bias"));
}
