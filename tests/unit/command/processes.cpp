// Programs that fork, start others, exit early or have side effects, and the files around a run that can go
// wrong.
#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "the findings of child processes reach the parent's status and report") {
  write("family.cu", std::string(racy_kernel) + R"(#include <sys/wait.h>
    #include <unistd.h>
    #include <string>
    int main(int, char** argv) {
      const std::string role = argv[1];
      if (role == "child") return run_race(), 0;
      if (fork() == 0) {
        if (role == "exec") execl("/proc/self/exe", "family", "child", nullptr);
        run_race();
        _exit(0);
      }
      wait(nullptr);
    })");
  for (const std::string role : {"fork", "exec"}) {
    CHECK(shell("warpsan run --json found.json family.cu -- " + role).status == 66);
    const Report found = report();
    REQUIRE(found.entries().size() == 1);
    CHECK(found.entries().front().finding.kernel == "race");
  }
}

TEST_CASE_METHOD(Workspace, "exit ends a run while another thread waits for an endless kernel") {
  write("endless.cu", R"(#include <unistd.h>
    #include <thread>
    int started;
    __global__ void forever(int* flag) { for (unsigned i = 1;; i = i % 100 + 1) *flag = i; }
    int main() {
      cudaHostRegister(&started, sizeof started, 0);
      std::thread([] { while (*(volatile int*)&started == 0) usleep(1000); exit(7); }).detach();
      forever<<<1, 1>>>(&started);
      cudaDeviceSynchronize();
    })");
  const Reply reply = shell("warpsan run endless.cu");
  CHECK(reply.status == 7);
  CHECK_THAT(reply.err, ContainsSubstring("the program exited during a launch"));
}

TEST_CASE_METHOD(Workspace, "the host's sanitizers see host code, beside the checks of kernels") {
  write("overflow.cu",
        std::string(racy_kernel) +
            "int main(int n, char**) { run_race(); volatile int* p = new int[4]; p[3 + n] = 1; }\n");
  const Reply reply = shell("warpsan run -Xcompiler -fsanitize=address overflow.cu");
  CHECK_THAT(reply.err, ContainsSubstring("[data-race]"));
  CHECK_THAT(reply.err, ContainsSubstring("heap-buffer-overflow"));
}

TEST_CASE_METHOD(Workspace, "a damaged cache is rebuilt") {
  write("race.cu", std::string(racy_kernel) + "int main() { run_race(); }\n");
  REQUIRE(shell("warpsan run race.cu").status == 66);
  CHECK(shell("find \"$WARPSAN_CACHE\" -type f -size +2k -exec truncate -s 0 {} + && warpsan run race.cu")
            .status == 66);
}

TEST_CASE_METHOD(Workspace, "bad surroundings get a message that names the cause") {
  write("empty.cu", "int main() {}\n");
  write("old.supp", "# From an old editor.\rkind=data-race\r");
  write("deep.json", std::string(100000, '['));
  const auto [command, cause] = GENERATE(table<std::string, std::string>(
      {{"TMPDIR=/no/such/folder warpsan run empty.cu", "TMPDIR is '/no/such/folder'"},
       {"warpsan run --suppress old.supp empty.cu", "old.supp:1: its lines end in CR alone"},
       {"warpsan merge deep.json", "'deep.json': it nests deeper than 64 levels"},
       {"mkfifo pipe && warpsan explore empty.cu -- pipe", "'pipe' is a named pipe"}}));
  const Reply reply = shell(command);
  CHECK(reply.status == 2);
  CHECK_THAT(reply.err, ContainsSubstring(cause));
}

TEST_CASE_METHOD(Workspace, "explore gives a pipe to every run, and makes each side effect once") {
  write("effects.cu", R"(#include <unistd.h>
    #include <cstdio>
    #include <cstdlib>
    __global__ void last(int* a) { atomicExch(a, blockIdx.x); }
    int main(int, char** argv) {
      int blocks = 0, *a;
      fscanf(fopen(argv[1], "r"), "%d", &blocks);
      cudaMallocManaged(&a, sizeof(int));
      if (blocks > 0) last<<<blocks, 1>>>(a);
      cudaDeviceSynchronize();
      printf("%d\n", *a);
      write(3, "descriptor\n", 11);
      FILE* log = freopen(nullptr, "a", fopen("log", "r"));
      fputs("freopen\n", log);
      fclose(log);
      return system("sed -i s/^/x/ edited; env -i /bin/sh -c 'echo env >> log'");
    })");
  write("edited", "1\n");
  write("log", "");
  CHECK(shell("warpsan explore effects.cu -- <(echo 8) 3>>log").status == 66);
  CHECK(read("log") == "descriptor\nfreopen\nenv\n");
  CHECK(read("edited") == "x1\n");
  CHECK(shell("echo *").out == "edited effects.cu log\n");
}

TEST_CASE_METHOD(Workspace, "the summary names what was accepted and not checked") {
  write("threads.cu",
        "#include <thread>\nint main() { cudaFree(0); std::thread([] { cudaFree(0); }).join(); }\n");
  CHECK(shell("warpsan run --json found.json threads.cu").status == 0);
  const Report found = report();
  REQUIRE(found.notes.size() == 1);
  CHECK_THAT(found.notes.front(), ContainsSubstring("several host threads"));
}

TEST_CASE_METHOD(Workspace, "explore says so if the program fails only in its sandbox") {
  write("shy.cu", "#include <cstdlib>\nint main() { return getenv(\"WARPSAN_SANDBOX\") != nullptr; }\n");
  CHECK_THAT(shell("warpsan explore shy.cu").err, ContainsSubstring("status 1 in its private view"));
}

TEST_CASE_METHOD(Workspace, "a racy program gives the same result and findings at any number of jobs") {
  write("append.cu", R"(#include <cstdio>
    __global__ void append(int* count, int* out) { const int i = *count; *count = i + 1; out[i] = 1; }
    int main() {
      int *count, *out;
      cudaMallocManaged(&count, 4);
      cudaMalloc(&out, 4 * 20000);
      *count = 0;
      append<<<20000, 1>>>(count, out);
      cudaDeviceSynchronize();
      printf("%d\n", *count);
    })");
  const Reply alone = shell("warpsan run --seed 3 --jobs 1 append.cu");
  REQUIRE(alone.out == "20000\n");
  for (const std::string jobs : {"2", "3", "8"}) {
    const Reply together = shell("warpsan run --seed 3 --jobs " + jobs + " append.cu");
    CHECK(together.out == alone.out);
    CHECK(together.err.substr(0, together.err.find("replay:")) ==
          alone.err.substr(0, alone.err.find("replay:")));
  }
}

TEST_CASE_METHOD(Workspace, "a build with --coverage counts the lines of host code") {
  write("count.cu",
        "__global__ void k() {}\nint main() {\n  for (int i = 0; i < 3; ++i)\n    k<<<1, 1>>>();\n}\n");
  const Reply reply = shell(
      "warpsan cc -Xcompiler --coverage -c count.cu && warpsan cc -Xcompiler --coverage count.o"
      " && ./a.out && ls count.gcno count.gcda");
  CHECK(reply.status == 0);
}

TEST_CASE_METHOD(Workspace, "no run outlives an explore that is killed") {
  write("sleep.cu", "#include <unistd.h>\nint main() { sleep(600); }\n");
  const Reply reply = shell(R"(warpsan cc sleep.cu -o sleeper && { warpsan explore sleeper & }
    until runs=$(pgrep -P $! sleeper); do sleep 0.05; done
    kill -KILL $!
    for run in $runs; do timeout 20 sh -c "while ps -o stat= -p $run | grep -qv Z; do sleep 0.05; done" || exit; done)");
  CHECK(reply.status == 0);
}
