#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "explore leaves the files as one run does") {
  write("a.c", R"(#include <stdio.h>
    #include <stdlib.h>
    #include <sys/stat.h>
    static void put(const char* name, const char* mode, int c) { FILE* f = fopen(name, mode); fputc(c, f); fclose(f); }
    int main(void) {
      const int c = getchar();
      put("log", "a", c);
      if (mkdir("out", 0777) || remove("old") || fopen("old", "r") || system("mkdir -p x/y && echo z >> x/y/z")) abort();
      put("out/draft", "w", c);
      if (rename("out/draft", "out/final")) abort();
      printf("%c\n", fgetc(fopen("out/final", "r")));
      return 7;
    })");
  write("log", "-");
  write("old", "");
  const Reply reply = shell("yes | warpsan explore a.c");
  CHECK(reply.err == "warpsan: no findings in 8 schedules\n");
  CHECK(reply.out == "y\n");
  CHECK(reply.status == 7);
  CHECK(read("log") == "-y");
  CHECK(read("x/y/z") == "z\n");
  CHECK(read("out/final") == "y");
  CHECK_FALSE(read("old"));
}

TEST_CASE_METHOD(Workspace, "explore names the launch and the order that decide a file") {
  write("a.cu", R"(#include <chrono>
    #include <cstdio>
    __device__ int count, list[8], winner;
    __global__ void append() { list[atomicAdd(&count, 1)] = blockIdx.x; }
    __global__ void claim() { if (blockIdx.x == 2 || blockIdx.x == 5) atomicCAS(&winner, 0, blockIdx.x); }
    int main(int argc, char**) {
      append<<<8, 1>>>();
      claim<<<8, 1>>>();
      int got;
      cudaMemcpyFromSymbol(&got, winner, sizeof got);
      std::printf("%p %ld\n", &got, long(std::chrono::steady_clock::now().time_since_epoch().count()));
      std::fprintf(std::fopen("result", "w"), "%d\n", argc > 1 ? got : got > 0);
    })");
  CHECK(shell("warpsan explore a.cu").status == 0);

  const Reply reply = shell("warpsan explore --json found.json a.cu -- show");
  CHECK_THAT(
      reply.err,
      ContainsSubstring(
          "line 1 of the file result is \"2\" in index order, but \"5\" with block 5 before block 2") &&
          ContainsSubstring("winner"));
  CHECK(reply.status == 66);
  const Entry entry = report().entries().at(0);
  CHECK(entry.finding.kind == Kind::order_dependence);
  CHECK(entry.finding.locations.at(0).line == 5);
  CHECK(shell(entry.replays.at(0) + " >/dev/null; cat result").out == "2\n");
  CHECK(shell(entry.replays.at(1) + " >/dev/null; cat result").out == "5\n");
}

TEST_CASE_METHOD(Workspace, "explore sees past rounding and the order of printf") {
  write("a.cu", R"(#include <cstdio>
    __managed__ float sum;
    __managed__ int last;
    __global__ void greet() { printf("block %d\n", blockIdx.x); }
    __global__ void add() { atomicAdd(&sum, 1.0f / (1 + blockIdx.x)); }
    __global__ void overwrite() { atomicExch(&last, blockIdx.x); }
    int main(int argc, char**) {
      greet<<<4, 1>>>();
      add<<<500, 1>>>();
      overwrite<<<4, 1>>>();
      cudaDeviceSynchronize();
      if (argc > 1) std::printf("%.9f\n%d\n", sum, last);
    })");
  CHECK(shell("warpsan explore --strict a.cu").status == 0);
  CHECK(shell("warpsan explore --json found.json a.cu -- show").status == 66);
  const Report found = report();
  REQUIRE(found.entries().size() == 2);
  CHECK(found.entries()[0].finding.kind == Kind::float_order);
  CHECK(found.entries()[1].finding.kind == Kind::order_dependence);
}

TEST_CASE_METHOD(Workspace, "explore blames a race and not the order") {
  write("a.cu",
        "__managed__ int last;\n__global__ void k() { last = blockIdx.x; }\n"
        "int main() { k<<<4, 1>>>(); cudaDeviceSynchronize(); printf(\"%d\\n\", last); }\n");
  CHECK(shell("warpsan explore --json found.json a.cu").status == 66);
  REQUIRE(report().entries().size() == 1);
  CHECK(report().entries()[0].finding.kind == Kind::data_race);
}
