// `warpsan compare`. The GPU is a mock: a driver that only has a name, and an nvcc that writes a shell
// script.
#include "cli/compare/difference.h"
#include "workspace.h"

namespace warpsan {
namespace {

// "place: why" of the first difference, or nothing.
std::string difference(const std::string& gpu, const std::string& emulator, const Leeway& leeway = {}) {
  const auto found = compare_runs({.output = gpu}, {.output = emulator}, leeway).difference;
  return found ? found->place + ": " + found->why : "";
}

template <class T>
Recording with_file(Elements elements, const std::vector<T>& values) {
  return {.files = {{{"out", elements},
                     std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T))}}};
}

constexpr std::string_view mock_driver = R"(
#include <stdlib.h>
#include <string.h>
int cuInit(unsigned flags) { return getenv("NO_GPU") ? 100 : 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = 0; }
int cuDeviceGetName(char* name, int size, int device) { return strcpy(name, "Mock H100"), 0; }
int cuDeviceGetAttribute(int* value, int attribute, int device) { return *value = attribute == 75 ? 9 : 0, 0; }
)";

constexpr std::string_view program = R"(#include <cstdio>
__global__ void sum(float* out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__ / 3.0f;
#endif
}
int main(int argc, char** argv) {
  float* out;
  cudaMallocManaged(&out, 4);
  sum<<<getenv("RACE") ? 2 : 1, 1>>>(out);
  if (getenv("RACE")) out[0] = 0;
  cudaDeviceSynchronize();
  printf("%s: sum %f\n", argv[1], *out);
  if (!getenv("NO_FILE")) fwrite(out, 4, 1, fopen("out.bin", "w"));
}
)";

}  // namespace

TEST_CASE("compare holds integers exactly and floats within a bound") {
  CHECK(difference("n 7\nx =  1.000001\t2.5e+00\r\n", "n 7\nx = 1.000002\t2.500001\n").empty());
  CHECK(difference("-nan 0.0 1.5-2.500001i 1e+06", "nan -0.0 1.5-2.5i 999999").empty());
  CHECK(difference("a\n1000000\n", "a\n1000001\n") == "line 2 of stdout: '1000001' is not '1000000'");
  CHECK_FALSE(difference("18446744073709551615", "18446744073709551614").empty());
  CHECK_FALSE(difference("12345678e1", "12345679e1").empty());
  CHECK_FALSE(difference("1.0 nan", "1.0 2.0").empty());
  CHECK_FALSE(difference("inf", "1e+308").empty());
  CHECK_FALSE(difference("a b", "a").empty());
  CHECK(difference("a\n", "a\nb\n") == "line 2 of stdout: ");
  CHECK(difference("1.00", "1.01") ==
        "line 1 of stdout: 1.01 is not 1.00: they differ by 0.01, which is 0.0099 of the larger; --tolerance "
        "is 1e-05");
  CHECK(difference("1.00", "1.01", {.relative = 0.01}).empty());
  CHECK(difference("1e-09", "-3e-09", {.absolute = 1e-8}).empty());
}

TEST_CASE("compare leaves out times and what it is told to") {
  CHECK(difference("took 3.1 ms, sum 4", "took 950 ms, sum 4").empty());
  CHECK_FALSE(difference("took 3.1 ms", "took 950 ms", {.compares_times = true}).empty());
  CHECK(difference("Device: H100\n1", "Device: A100\nDevice 2\n1", {.ignored_lines = {"^Device"}}).empty());
  CHECK_THAT(difference("a\nb\n", "b\na\n"), ContainsSubstring("--any-order"));
  CHECK(difference("a\nb\n", "b\na\n", {.any_order = true}).empty());
  CHECK_FALSE(difference("a\nb\nb\n", "b\na\na\n", {.any_order = true}).empty());
}

TEST_CASE("compare reads files as their type says") {
  const auto place = [](const Recording& gpu, const Recording& emulator) {
    return compare_runs(gpu, emulator, {}).difference.value_or(Difference{}).place;
  };
  const std::vector<double> values{0, 1, 2};
  CHECK(place(with_file(Elements::f64, values), with_file<double>(Elements::f64, {0, 1 + 1e-9, 2.1})) ==
        "element 2 of the file out");
  CHECK(place(with_file(Elements::f64, values), with_file<double>(Elements::f64, {0, 1})) ==
        "the end of the file out");
  CHECK(place(with_file<char>(Elements::bytes, {0, 1, 2}), with_file<char>(Elements::bytes, {0, 1, 3})) ==
        "byte 2 of the file out");
  CHECK(place({.status = 0}, {.status = 3}) == "the exit status");
}

TEST_CASE("a recording keeps any bytes") {
  const TemporaryFolder work;
  const std::string path = work / "recording", awkward("\xff\0\"\n", 4);
  Recording stored = with_file<float>(Elements::f32, {1, 2});
  stored.arguments = {"", "two words", awkward};
  stored.output = GENERATE_COPY(std::string("µ\r\n\nno end"), std::string(), awkward);
  write_file(path, render_recording(stored));
  const Recording read = read_recording(path);
  CHECK(read.output == stored.output);
  CHECK(read.arguments == stored.arguments);
  CHECK(read.files.at(0).bytes == stored.files[0].bytes);
  CHECK(read.files[0].file.elements == Elements::f32);

  write_file(path, render_recording(stored).substr(0, 60));
  CHECK_THROWS_WITH(read_recording(path), ContainsSubstring("at line 4"));
  write_file(path, R"({"format": "warpsan-recording", "version": 2})");
  CHECK_THROWS_WITH(read_recording(path), ContainsSubstring("it has version 2"));
}

TEST_CASE("compare records on a GPU and replays on the emulator") {
  const Workspace here;
  here.write("driver.c", mock_driver);
  here.write("sum.cu", program);
  here.write("cuda/bin/nvcc", "#!/bin/sh\necho \"$@\" >nvcc.log; cp gpu.sh \"$2\"\n");
  here.write("gpu.sh", "#!/bin/bash\necho \"$1: sum 300.0001\"; printf '\\0\\0\\x96\\x43' >out.bin\n");
  REQUIRE(here.shell("cc -shared -fPIC driver.c -o libcuda.so.1 && chmod +x cuda/bin/nvcc gpu.sh").status ==
          0);
  const auto expect = [&](const std::string& line, int status, const std::string& text) {
    const Reply reply = here.shell("export LD_LIBRARY_PATH=$PWD CUDA_HOME=$PWD/cuda; " + line);
    CHECK(reply.status == status);
    CHECK_THAT(reply.err, ContainsSubstring(text));
  };

  expect("warpsan compare --record gpu.json --file out.bin:f32 -DX sum.cu -- 'a b'", 0, "Mock H100 (sm_90)");
  CHECK_THAT(here.read("nvcc.log").value(), ContainsSubstring("-arch=sm_90 -DX sum.cu"));
  const std::string recorded = here.read("gpu.json").value();

  const std::string against = "warpsan compare --against gpu.json sum.cu ";
  expect(against, 0, "the same as on Mock H100");
  expect(against + "--tolerance 1e-8", 1, "line 1 of stdout differs");
  expect(against + "-- other", 1, "with other arguments: 'a b'");
  expect("NO_FILE=1 " + against, 1, "(not written)");
  expect("RACE=1 " + against, 66, "stream-race");
  expect("./gpu.sh x >plain.txt; warpsan compare --against plain.txt -arch=sm_90 sum.cu -- x", 0, "the same");

  expect("NO_GPU=1 warpsan compare --record gpu.json sum.cu", 2, "needs a GPU, but cuInit fails");
  expect("warpsan compare --record gpu.json --file other sum.cu", 2, "did not write 'other'");
  expect("warpsan compare --record sum.cu driver.c", 2, "is not a recording");
  expect("warpsan compare --record gpu.json --seed 3 sum.cu", 2, "none of the emulator's options");
  expect("warpsan cc sum.cu && warpsan compare --record gpu.json a.out", 2, "would not run on the GPU");
  expect("warpsan compare --against none.json sum.cu", 2, "cannot read the recording 'none.json'");
  expect(against + "--ignore '('", 2, "regular expression");
  expect("warpsan compare sum.cu", 2, "needs --record");
  CHECK(here.read("gpu.json") == recorded);
  CHECK(here.read("sum.cu") == program);
}

}  // namespace warpsan
