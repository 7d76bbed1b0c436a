#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "an untouched Makefile builds with libraries and g++") {
  write("race.cu", "#include \"race.h\"\n" + std::string(racy_kernel));
  write("race.h", "void run_race();\n");
  write("main.cpp",
        "#include <cuda_runtime.h>\n#include \"race.h\"\nint main() { run_race(); return cudaGetLastError(); "
        "}\n");
  write("Makefile",
        "CUDA := $(dir $(shell which nvcc))..\n"
        "all: by_nvcc by_gxx\n"
        "race.o: race.cu\n\tnvcc -O3 -arch=sm_60 -lineinfo -Xcompiler -Wall,-fPIC -MMD -MP -c $<\n"
        "main.o: main.cpp\n\tg++ -I$(CUDA)/include -c $<\n"
        "librace.so: race.o\n\tnvcc -shared -o $@ $<\n"
        "archive.a: race.o\n\tnvcc -lib -o $@ $<\n"
        "by_nvcc: main.o librace.so\n\tnvcc -o $@ $< -L. -lrace -Xlinker -rpath,$(CURDIR)\n"
        "by_gxx: main.o archive.a\n\tg++ -o $@ $^ -L$(CUDA)/lib64 -lcudart\n");
  REQUIRE(shell("PATH=$(warpsan toolkit)/bin:$PATH make").status == 0);
  CHECK(read("race.d") == "race.o: \\\n  race.cu \\\n  race.h\n\nrace.h:\n");
  CHECK_THAT(shell("WARPSAN_OPTIONS='--seed 7' ./by_gxx x").err,
             ContainsSubstring("replay: warpsan run --seed 7 ./by_gxx -- x\n"));
  CHECK(shell("warpsan run by_nvcc").status == 66);
  CHECK(shell("warpsan run main.o archive.a").status == 66);
}

TEST_CASE_METHOD(Workspace, "an untouched CMake project builds with separate compilation") {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    project(example LANGUAGES CXX CUDA)
    find_package(CUDAToolkit REQUIRED)
    add_executable(example main.cu twice.cu)
    set_target_properties(example PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "75;90" CUDA_STANDARD 17)
    target_link_libraries(example PRIVATE CUDA::cudart))");
  write("twice.cu", "__device__ int factor = 2;\n__device__ int twice(int x) { return factor * x; }\n");
  write("main.cu", R"(extern __device__ int factor;
    __device__ int twice(int);
    __global__ void k(int* p) { *p = twice(20) + factor; }
    int main() { int* p; cudaMallocManaged(&p, 4); k<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p; })");
  REQUIRE(shell("cmake -B build -DCMAKE_CUDA_COMPILER=$(warpsan toolkit)/bin/nvcc && cmake --build build")
              .status == 0);
  CHECK(shell("build/example").status == 42);
}

TEST_CASE_METHOD(Workspace, "a build may name or copy the toolkit's folders of CCCL") {
  write("a.cu", "#include <cuda/std/limits>\nint main() { return cuda::std::numeric_limits<int>::digits; }");
  REQUIRE(shell("cp -r $(warpsan toolkit)/include/cccl/{cub,cuda,nv,thrust} .").status == 0);
  CHECK(shell("warpsan run -I. -I$(warpsan toolkit)/include/cccl a.cu").status == 31);
}

TEST_CASE_METHOD(Workspace, "a program that was built without checks does not pass for clean") {
  write("a.cu", std::string(racy_kernel) + "int main() { run_race(); }");
  const Reply reply = shell("warpsan cc --warpsan-no-checks a.cu -o a && ./a");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.err, ContainsSubstring("compiled without checks"));
  CHECK(shell("WARPSAN_OPTIONS='--checks none' ./a").err.empty());
}

TEST_CASE_METHOD(Workspace, "the host compiler answers a build system's questions") {
  const std::string question = "-dumpfullversion -dumpversion";
  CHECK(shell("warpsan cc .c -Xcompiler '" + question + "'").out == shell("g++ " + question).out);
  write("a.cpp", "int main() {}");
  CHECK_THAT(shell("warpsan cc -Xcompiler -v a.cpp").err,
             ContainsSubstring("#include <...> search starts here") && ContainsSubstring("crt1.o"));
}

TEST_CASE_METHOD(Workspace, "the host compiler's warnings stay out of device code") {
  write("a.cu", R"(static __device__ int never_called(int quiet_a) { int quiet_b; return quiet_b; }
    template <class T> __global__ void k(T* p) { T quiet_c; if (*p < 0U) *p = 0; }
    __host__ __device__ void both() { int loud_a; }
    int main() { int loud_b; k<int><<<1, 1>>>(nullptr); })");
  write("first", "-Xcompiler -Wall");
  write("second", "-Xcompiler -Wextra -c");
  const Reply reply = shell("warpsan cc -optf first,second a.cu");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.err, ContainsSubstring("'loud_a'") && ContainsSubstring("'loud_b'") &&
                            !ContainsSubstring("a.cu:1:") && !ContainsSubstring("a.cu:2:"));
}

TEST_CASE_METHOD(Workspace, "a finding in a dependency points at the user's call") {
  write("lib/lib.h", R"(void prepare();
    __device__ inline void put(int* word) { *word = threadIdx.x; }
    template <class Body> __global__ void each(Body body, int* own) { body(); *own = threadIdx.x; }
    template <class Body> void for_each(Body body, int* own) { prepare(); each<<<1, 2>>>(body, own); })");
  write("a.cu", R"(#include <lib.h>
    void prepare() { cudaDeviceSynchronize(); }
    int main() {
      int* p; cudaMalloc(&p, 8);
      for_each([=] __device__ { put(p); }, p + 1);
    })");
  shell("warpsan run --json found.json -isystem lib a.cu");
  const Report found = report();
  REQUIRE(found.entries().size() == 2);
  for (const Entry& entry : found.entries()) {
    CHECK_THAT(entry.finding.context, ContainsSubstring("launched at a.cu:5"));
    const Location& at = entry.finding.locations.at(0);
    // The second race is all the dependency's own.
    CHECK(at.line == (at.file == "a.cu" ? 5 : 3));
    CHECK(at.inside.size() == (at.file == "a.cu" ? 1 : 0));
  }
  write("lib.supp", "at=each\nat=put other=elsewhere\noptional\nat=nowhere");
  const Reply reply = shell("warpsan run --suppress lib.supp -isystem lib a.cu");
  CHECK_THAT(reply.err, ContainsSubstring("inside put, at lib/lib.h:2") && ContainsSubstring("1 error") &&
                            ContainsSubstring("lib.supp:2: unused") && !ContainsSubstring("nowhere"));
  write("lib.supp", "at=each\nfunction=put other=put");
  const Reply quiet = shell(
      "warpsan run --suppress lib.supp -isystem lib a.cu"
      " $(printf -- '--suppress %s ' \"$(warpsan toolkit)\"/share/suppressions/*.supp)");
  CHECK(quiet.status == 0);
  CHECK_THAT(quiet.err, !ContainsSubstring("unused"));
}

TEST_CASE_METHOD(Workspace, "host code may use OpenMP") {
  write("a.cu", R"(#include <omp.h>
    int main() {
      int sum = 0;
    #pragma omp parallel num_threads(4) reduction(+ : sum)
      sum += omp_get_thread_num();
      return sum;
    })");
  CHECK(shell("warpsan run -Xcompiler -fopenmp a.cu -lgomp").status == 6);
}

TEST_CASE_METHOD(Workspace, "an installed copy works after its prefix has moved") {
  REQUIRE(shell("cmake --install \"$BUILD\" --prefix first >/dev/null && mv first 'the second'").status == 0);
  const Reply reply = shell("'the second/bin/warpsan' run -v \"$SOURCE/kernels/histogram_broken.cu\"");
  CHECK_THAT(reply.err, ContainsSubstring("[data-race]") && !ContainsSubstring(BUILD_DIR));
  CHECK(reply.status == 66);

  write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    project(user NONE)
    find_package(warpsan 0.1 REQUIRED)
    enable_testing()
    add_test(NAME version COMMAND warpsan::warpsan --version)
    add_test(NAME nvcc COMMAND ${WARPSAN_NVCC} --version))");
  CHECK(shell("cmake -S user -B build \"-DCMAKE_PREFIX_PATH=$PWD/the second\" && ctest --test-dir build "
              "--no-tests=error")
            .status == 0);
}

TEST_CASE_METHOD(Workspace,
                 "a project that fetches warpsan gets its target and functions, and none of its tests") {
  write("user/checks.cu", "int main() {}");
  write("user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(user CXX)
    include(FetchContent)
    FetchContent_Declare(warpsan SOURCE_DIR "$ENV{SOURCE}")
    FetchContent_MakeAvailable(warpsan)
    enable_testing()
    add_test(NAME version COMMAND warpsan::warpsan --version)
    warpsan_add_test(checks SOURCES checks.cu NO_CATCH2 ONLY emulator))");
  const Reply reply = shell("cmake -S user -B build >/dev/null && ctest --test-dir build --show-only");
  CHECK_THAT(reply.out, ContainsSubstring("checks/emulator") && ContainsSubstring("Total Tests: 2\n"));
  CHECK(reply.status == 0);
}

TEST_CASE_METHOD(Workspace,
                 "a barrier in another file's function is not run with checks that assume there is none") {
  write("turns.cu", R"(using Function = void (*)(int*);
    void launch(const Function& symbol);
    __device__ void store_in_turns(int* word) {
      if (threadIdx.x == 0) *word = 0;
      __syncwarp();
      if (threadIdx.x == 1) *word = 1;
    }
    __device__ Function function = store_in_turns;
    int main() { launch(function); })");
  const std::string files = " turns.cu \"$SOURCE/tests/programs/races/parts/apply.cu\"";
  const Reply reply = shell("warpsan run" + files);
  CHECK(reply.status == 66);
  CHECK_THAT(reply.err, ContainsSubstring("compile both files with -rdc=true"));
  CHECK(shell("warpsan run -rdc=true" + files).status == 0);
}
