#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "a wrong call exits 2 and names its cause") {
  write("a.c", "int main(void) { return 0; }\n");
  write("notes.txt", "text\n");
  const auto [line, named] = GENERATE(
      table<std::string, std::string>({{"warpsan", "usage"},
                                       {"warpsan frobnicate", "frobnicate"},
                                       {"warpsan run", "no input file"},
                                       {"warpsan run missing.cu", "missing.cu"},
                                       {"warpsan run .", "folder"},
                                       {"warpsan run notes.txt", "notes.txt"},
                                       {"warpsan run --sede 3 a.c", "--sede"},
                                       {"warpsan run --seed x a.c", "--seed"},
                                       {"warpsan run -c a.c", "warpsan cc"},
                                       {"warpsan run --schedules 3 a.c", "--schedules"},
                                       {"warpsan run --json no/folder.json a.c", "no/folder.json"},
                                       {"warpsan run --json a.c a.c", "source file"},
                                       {"warpsan run /bin/true", "not built by"},
                                       {"warpsan cc a.c -o a.c", "overwrite"},
                                       {"WARPSAN_OPTIONS=--bogus warpsan run a.c", "WARPSAN_OPTIONS"},
                                       {"WARPSAN_CCCL=/no/such warpsan run a.c", "WARPSAN_CCCL"}}));
  const Reply reply = shell(line);
  CHECK_THAT(reply.err, ContainsSubstring(named));
  CHECK(reply.status == 2);
  CHECK(read("a.c"));
}

TEST_CASE_METHOD(Workspace, "a compile error is shown once and leaves no old report") {
  write("a.cu", "__global__ void k() {\n  undeclared = 1;\n}\n");
  write("found.json", "old");
  const Reply reply = shell("warpsan run --json found.json a.cu");
  CHECK(reply.err.starts_with("a.cu:2:3: error:"));
  CHECK(reply.err.find("error") == reply.err.rfind("error"));
  CHECK(reply.status == 2);
  CHECK_FALSE(read("found.json"));
}

TEST_CASE_METHOD(Workspace, "the program keeps its arguments and streams and status") {
  write("main.cu", R"(#include <cstdio>
    extern "C" int from_c();
    int from_cxx();
    int main(int, char** argv) { std::printf("%s %s %c\n", argv[1], argv[2], std::getchar()); return from_c() + from_cxx(); })");
  write("one.c",
        "#include <cuda_runtime.h>\nint from_c(void) { int n; cudaGetDeviceCount(&n); return n > 0; }\n");
  write("two.cpp", "int from_cxx() { return N; }\n");
  const Reply reply = shell("echo x | warpsan run main.cu --seed 2 one.c -DN=4 two.cpp -- --seed 'a b'");
  CHECK(reply.out == "--seed a b x\n");
  CHECK(reply.err.empty());
  CHECK(reply.status == 5);
}

TEST_CASE_METHOD(Workspace, "the cache notices headers and flags and otherwise compiles nothing") {
  write("a.c", "#include \"n.h\"\nint main(void) { return N + M; }\n");
  write("inc/n.h", "#define N 1\n");
  CHECK(shell("warpsan run -Iinc -DM=10 a.c").status == 11);
  CHECK(shell("warpsan run -v -Iinc -DM=10 a.c").err.empty());
  CHECK(shell("warpsan run -Iinc -DM=20 a.c").status == 21);
  write("inc/n.h", "#define N 2\n");
  CHECK(shell("warpsan run -Iinc -DM=20 a.c").status == 22);
  write("n.h", "#define N 3\n");
  CHECK(shell("warpsan run -Iinc -DM=20 a.c").status == 23);
}

TEST_CASE_METHOD(Workspace, "the cache notices a header that only the device reads") {
  write("a.cu", "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#endif\nint main() {}\n");
  write("device.h", "");
  CHECK(shell("warpsan run a.cu").status == 0);
  write("device.h", "#error changed\n");
  CHECK(shell("warpsan run a.cu").status == 2);
}

TEST_CASE_METHOD(Workspace, "runs at the same time share the cache") {
  write("a.c", "#include <stdio.h>\nint main(void) { printf(\"%d\\n\", N); return 0; }\n");
  const Reply reply =
      shell("for n in 1 2 1 2 1 2 1 2; do warpsan run -DN=$n a.c & done | sort | tr -d '\\n'");
  CHECK(reply.out == "11112222");
  CHECK(reply.err.empty());
}

TEST_CASE_METHOD(Workspace, "encodings and odd paths change no finding") {
  const std::string name = "my f\xC3\xBCles + $x/\xD0\xB3\xCF it's.cu";
  write(name,
        "\xEF\xBB\xBF// \xCF\xF0\xE8\xE2\xE5\xF2 \x83\x4A\x81\x5B\x83\x6C\x83\x8B\r\n"
        "__global__ void race(int* p) { *p = threadIdx.x; }  // \xE3\xEE\xED\xEA\xE0\r\n"
        "int main() { int* p; cudaMalloc(&p, 4); race<<<1, 2>>>(p); }\r\n");
  const Reply reply = shell("warpsan run --json found.json " + join_words({name}));
  CHECK_THAT(reply.err,
             ContainsSubstring("  2 | __global__ void race(int* p) { *p = threadIdx.x; }  // ?????\n"));
  CHECK(reply.status == 66);
  CHECK(report().entries().at(0).finding.locations.at(0).line == 2);

  const std::size_t replay = reply.err.find("replay: ") + 8;
  CHECK(shell(reply.err.substr(replay, reply.err.find('\n', replay) - replay)).err == reply.err);
}

TEST_CASE_METHOD(Workspace, "the report is written however the program ends") {
  write("a.cu", std::string(racy_kernel) + R"(
    #include <signal.h>
    #include <unistd.h>
    #include <string>
    __global__ void endless(unsigned* n) { for (;;) atomicAdd(n, 1); }
    int deep(volatile char* p) { volatile char pad[999]; return deep(pad) + *p; }
    int main(int argc, char** argv) {
      const std::string how = argv[1];
      if (argc > 2) run_race();
      if (how == "exit") exit(3);
      if (how == "_exit") _exit(3);
      if (how == "abort") abort();
      if (how == "segfault") return *(volatile int*)8;
      if (how == "overflow") return deep(argv[0]);
      if (how == "kill") raise(SIGKILL);
      if (how == "interrupt") { kill(getpid(), SIGTERM); for (;;) pause(); }
      if (how == "cpu_limit") { kill(getpid(), SIGXCPU); for (;;) pause(); }
      unsigned* n;
      cudaMalloc(&n, 4);
      cudaMemset(n, 0, 4);
      endless<<<1, 1>>>(n);
      return cudaDeviceSynchronize();
    })");
  struct Case {
    std::string how;
    Ending ending;
    int status;
  };
  for (const Case& end : {Case{"exit", Ending::exited, 3},
                          {"_exit", Ending::exited, 3},
                          {"abort", Ending::crashed, 134},
                          {"segfault", Ending::crashed, 139},
                          {"overflow", Ending::crashed, 139},
                          {"interrupt", Ending::interrupted, 143},
                          {"cpu_limit", Ending::interrupted, 152}}) {
    CHECK(shell("ulimit -c 0; warpsan run --json found.json a.cu -- " + end.how).status == end.status);
    CHECK(report().ending == end.ending);
    CHECK(shell("warpsan run --json found.json a.cu -- " + end.how + " racy").status == 66);
    CHECK(report().entries().size() == 1);
  }

  CHECK(shell("warpsan run --json found.json a.cu -- kill racy").status == 137);
  CHECK(report().ending == Ending::running);
  CHECK(report().entries().size() == 1);

  const Reply timed = shell("warpsan run --timeout 2 --json found.json a.cu -- spin");
  CHECK_THAT(timed.err, ContainsSubstring("timed out after 2 s") && ContainsSubstring("endless"));
  CHECK(timed.status == 124);
  CHECK(report().ending == Ending::timed_out);

  const Reply interrupted = shell("timeout --preserve-status -s INT 2 warpsan run a.cu -- spin racy");
  CHECK_THAT(interrupted.err, ContainsSubstring("[data-race]") && ContainsSubstring("interrupted") &&
                                  ContainsSubstring("endless"));
  CHECK(interrupted.status == 66);
}

TEST_CASE_METHOD(Workspace, "checks and strict decide what counts") {
  write("a.cu",
        "__global__ void k(int* p) { *p = 1; }\nint main() { int* p; cudaMalloc(&p, 4); k<<<1, 2>>>(p); }\n");
  const Reply warned = shell("warpsan run a.cu");
  CHECK_THAT(warned.err, ContainsSubstring("[same-value-race]") && ContainsSubstring("warpsan: 1 warning\n"));
  CHECK(warned.status == 0);
  CHECK(shell("warpsan run --strict a.cu").status == 66);
  CHECK(shell("warpsan run --strict --checks no-same-value-race a.cu").status == 0);
  CHECK_THAT(shell("warpsan run --checks leak a.cu").err, ContainsSubstring("[leak]"));
  CHECK(shell("warpsan run --checks none a.cu").err.empty());
}
