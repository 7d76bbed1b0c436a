// Kernels that a program compiles while it runs, with libraries that it opens itself.
#include "workspace.h"

namespace warpsan {
namespace {

// It compiles the file that its argument names under another name, and runs the kernel `k` on 64 threads.
constexpr std::string_view program = R"(#include <cuda.h>
#include <dlfcn.h>
#include <nvrtc.h>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#define CALL(library, name) reinterpret_cast<decltype(&name)>(dlsym(dlopen(library, RTLD_NOW), NAME(name)))
#define NAME(name) #name
#define CU(name) CALL("libcuda.so.1", name)
#define RTC(name) CALL("libnvrtc.so.13", name)
int main(int, char** words) {
  std::ostringstream source;
  source << std::ifstream(words[1]).rdbuf();
  const char *header = "__device__ void put(int* p) {\n  *p = threadIdx.x;\n}", *name = "../put.h", *option = "-Iinclude";
  nvrtcProgram program;
  RTC(nvrtcCreateProgram)(&program, source.str().c_str(), "made.cu", 1, &header, &name);
  const bool has_failed = RTC(nvrtcCompileProgram)(program, 1, &option) != NVRTC_SUCCESS;
  size_t size;
  (has_failed ? RTC(nvrtcGetProgramLogSize) : RTC(nvrtcGetPTXSize))(program, &size);
  std::string text(size, ' ');
  (has_failed ? RTC(nvrtcGetProgramLog) : RTC(nvrtcGetPTX))(program, text.data());
  if (has_failed) return printf("%s", text.c_str()), 1;
  CUcontext context;
  CUmodule module;
  CUfunction kernel;
  CUdeviceptr data;
  void* arguments[] = {&data};
  int major, minor;
  CU(cuInit)(0);
  CU(cuCtxCreate)(&context, nullptr, 0, 0);
  CU(cuModuleLoadData)(&module, text.c_str());
  CU(cuModuleGetFunction)(&kernel, module, "k");
  CU(cuModuleGetGlobal)(&data, nullptr, module, "first");
  CU(cuMemsetD32)(data, 0, 1);
  CU(cuMemAlloc)(&data, 4);
  CU(cuLaunchKernel)(kernel, 1, 1, 1, 64, 1, 1, 0, nullptr, arguments, nullptr);
  CU(cuDeviceComputeCapability)(&major, &minor, 0);
  CU(cuCtxDestroy)(context);
  printf("sm_%d%d", major, minor);
}
)";

TEST_CASE("findings name the lines of a source and of headers that were only in memory") {
  const Workspace here;
  here.write("main.cpp", program);
  here.write("include/limit.h", "#define LIMIT 64\n");
  here.write("kernel",
             "#include \"../put.h\"\n#include <limit.h>\nstatic __constant__ int first = 64;\nextern \"C\" "
             "__global__ void k(int* p) {\n  if "
             "(first + threadIdx.x < LIMIT) put(p);\n}\n");

  const Reply racy = here.shell("warpsan run --json found.json main.cpp -- kernel");
  CHECK(racy.status == 66);
  CHECK(racy.out == "sm_80");  // NVRTC's own default is older.
  CHECK(racy.err.find("*p = threadIdx.x;") != std::string::npos);
  const Report report = here.report();
  REQUIRE(report.entries().size() == 1);
  const Location& write = report.entries().front().finding.locations.at(0);
  CHECK((write.file.ends_with("/put.h") && write.line == 2));
  CHECK((write.callers.at(0).file.ends_with("/made.cu") && write.callers.at(0).line == 5));

  // The cache notices a header on disk, and the sandbox of `explore` lets the compiler through.
  here.write("include/limit.h", "#define LIMIT 1\n");
  CHECK(here.shell("warpsan explore --schedules 2 main.cpp -- kernel").status == 0);

  here.write("kernel", "\n__global__ void k() { missing(); }\n");
  const Reply broken = here.shell("warpsan run main.cpp -- kernel");
  CHECK(broken.status == 1);
  CHECK(broken.out.starts_with("made.cu:2:23: error: use of undeclared identifier 'missing'"));
}

}  // namespace
}  // namespace warpsan
