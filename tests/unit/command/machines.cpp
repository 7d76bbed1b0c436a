// Machines that have less than the one that built warpsan or the program.
#include "abi/processor.h"
#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "a limit on the address space makes the card smaller") {
  write("a.cu", std::string(racy_kernel) + R"(#include <cstdio>
    int main() {
      void* large;
      std::printf("%s\n", cudaGetErrorName(cudaMalloc(&large, 4ull << 30)));
      std::printf("%s\n", cudaGetErrorName(cudaMalloc(&large, 100 << 20)));
      run_race();
    })");
  const Reply reply = shell("ulimit -v 8000000 && warpsan run a.cu");
  CHECK(reply.out == "cudaErrorMemoryAllocation\ncudaSuccess\n");
  CHECK_THAT(reply.err, ContainsSubstring("[data-race]"));
}

TEST_CASE_METHOD(Workspace, "on an older processor a kernel is compiled again, or refused by name") {
  write("a.cu", std::string(racy_kernel) + "int main() { run_race(); }");
  REQUIRE(shell("warpsan cc a.cu -o plain && warpsan cc -G a.cu -o whole").status == 0);
  CHECK(shell("WARPSAN_X86_LEVEL=1 ./plain").status == 66);

  const Reply whole = shell("WARPSAN_X86_LEVEL=1 ./whole");
  const bool needs_more = abi::processor_level() > 1;
  CHECK(whole.status == (needs_more ? 2 : 66));
  CHECK_THAT(whole.err, ContainsSubstring(needs_more ? "WARPSAN_X86_LEVEL=1" : "[data-race]"));
  CHECK(shell("export WARPSAN_X86_LEVEL=1; warpsan cc -G a.cu -o whole && ./whole").status == 66);
}

TEST_CASE_METHOD(Workspace, "a header that CCCL lacks gets a note with its version") {
  write("a.cu", "#include <cuda/std/of_a_later_version>\n");
  const Reply reply = shell("WARPSAN_CCCL=system warpsan run a.cu");
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, ContainsSubstring("the installed one is ") && ContainsSubstring("conda-forge"));
}

TEST_CASE_METHOD(Workspace, "doctor says what is missing, and fails only without a compiler") {
  const Reply no_gdb = shell("WARPSAN_GDB=/nowhere warpsan doctor");
  CHECK(no_gdb.status == 0);
  CHECK_THAT(no_gdb.out, ContainsSubstring("found    LLVM") && ContainsSubstring("missing  gdb") &&
                             ContainsSubstring("apt install gdb"));

  const Reply no_llvm = shell("WARPSAN_LLVM=/nowhere warpsan doctor");
  CHECK(no_llvm.status == 2);
  CHECK_THAT(no_llvm.out, ContainsSubstring("missing  LLVM"));
}
