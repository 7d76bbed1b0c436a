// Shared libraries with device code, which a program opens and closes while it runs.
#include "workspace.h"

namespace warpsan {
namespace {

// `start` queues a kernel with a race on line 2, and does not wait for it.
constexpr std::string_view library = R"(__device__ int calls;
__global__ void race(int* p) { *p = threadIdx.x; }
__global__ void count(int* out) { *out = ++calls; }
extern "C" void start(int* word, int* out) {
  race<<<1, 2>>>(word);
  count<<<1, 1>>>(out);
}
)";

constexpr std::string_view program = R"(#include <dlfcn.h>
#include <cstdio>
int main() {
  int *word, *out;
  cudaMalloc(&word, 4);
  cudaMallocManaged(&out, 4);
  for (int round = 0; round < 3; ++round) {
    void* library = dlopen("./librace.so", RTLD_NOW);
    reinterpret_cast<void (*)(int*, int*)>(dlsym(library, "start"))(word, out);
    dlclose(library);
    if (dlopen("./librace.so", RTLD_NOW | RTLD_NOLOAD) != nullptr) return 3;
    cudaDeviceSynchronize();
    printf("%d", *out);
  }
}
)";

TEST_CASE("a library can be closed with its kernels queued, and opened afresh") {
  const Workspace here;
  here.write("race.cu", library);
  here.write("main.cu", program);
  const std::string lowering = GENERATE("compile", "launch");
  REQUIRE(here.shell("WARPSAN_LOWERING=" + lowering + " warpsan cc -shared race.cu -o librace.so").status ==
          0);

  const Reply reply = here.shell("warpsan run --json found.json main.cu");
  CHECK(reply.status == 66);
  CHECK(reply.out == "111");
  const Report report = here.report();
  REQUIRE(report.entries().size() == 1);
  const Finding& race = report.entries().front().finding;
  CHECK(race.kernel == "race");
  CHECK(race.locations.at(0).line == 2);
}

}  // namespace
}  // namespace warpsan
