// Linked into each test for the GPU. Under CTest, on a machine without one, it ends the test as skipped.
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

namespace {

constexpr int no_device = 100, stub_library = 34;  // Values of CUresult. Any other failure is the test's.

[[gnu::constructor]] void skip_without_gpu() {
  if (std::getenv("WARPSAN_SKIP_WITHOUT_GPU") == nullptr) return;
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  const int status =
      driver == nullptr ? no_device : reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(0);
  if (status != no_device && status != stub_library) return;
  std::puts("warpsan: skipped: this machine has no GPU");
  std::exit(EXIT_SUCCESS);
}

}  // namespace
