// `warpsan fix`, and the words of reports that share its analysis.
#include "workspace.h"

using namespace warpsan;

namespace {

std::string program(const std::string& body, int blocks = 1, int threads = 64) {
  return "__device__ int data, flag, out[128];\n__global__ void kernel() {\n  const int t = threadIdx.x;\n" +
         body + "}\nint main() { kernel<<<" + std::to_string(blocks) + ", " + std::to_string(threads) +
         ">>>(); return cudaDeviceSynchronize(); }\n";
}

const std::string mirror = program(R"(  __shared__ int tile[64];
  tile[t] = t;
  out[t] = tile[63 - t];
)");

const std::string in_a_branch = program(R"(  __shared__ int tile[32];
  if (t < 32) {
    tile[t] = t;
    out[t] = tile[31 - t];
  }
)");

const std::string unrolled = program(R"(  __shared__ volatile int s[64];
  s[t] = s[t + 32] = 1;
  __syncwarp();
  s[t] = s[t] + s[t + 2];
  s[t] = s[t] + s[t + 1];
)",
                                     1, 32);

// The lines that the patch adds, without their indentation.
Words added(const Reply& reply) {
  Words lines;
  for (const std::string& line : split_at(reply.out, '\n'))
    if (line.starts_with("+ ")) lines.push_back(line.substr(line.find_first_not_of("+ ")));
  return lines;
}

}  // namespace

TEST_CASE_METHOD(Workspace, "fix prints the cheapest edits that remove the findings") {
  const auto patch_for = [&](const std::string& source) {
    write("a.cu", source);
    const Reply reply = shell("warpsan fix --schedules 3 a.cu");
    CHECK(reply.status == 0);
    CHECK(read("a.cu") == source);
    return added(reply);
  };
  CHECK(patch_for(in_a_branch) == Words{"__syncwarp();"});
  CHECK(patch_for(unrolled).size() == 3);
  CHECK(patch_for(program(R"(  if (blockIdx.x == 0) {
    data = 1;
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
    out[0] = data;
  }
)",
                          2, 1)) == Words{"__threadfence();", "__threadfence();"});
  CHECK(patch_for(program("  atomicAdd_block(&data, t);\n", 2)) == Words{"atomicAdd(&data, t);"});
  CHECK(patch_for(program("  __shared__ int total;\n  atomicAdd(&total, t);\n  __syncthreads();\n  if (total "
                          "> 0) out[t] = 1;\n")) ==
        Words{"if (threadIdx.x == 0) total = 0;", "__syncthreads();"});
  CHECK(patch_for(program("  out[t] = t;\n")).empty());
}

TEST_CASE_METHOD(Workspace,
                 "fix keeps a file's encoding and line ends, and changes nothing that it may not") {
  std::string source = "\xEF\xBB\xBF// caf\xE9\r\n";
  for (const char c : mirror) source += c == '\n' ? "\r\n" : std::string(1, c);
  std::string mended = source;
  mended.insert(mended.find("  out[t]"), "  __syncthreads();\r\n");
  write("my kernel.cu", source);
  const std::string fix = "warpsan fix --schedules 3 'my kernel.cu' ";

  const Reply refused = shell("chmod a-w *.cu && " + fix + "--apply");
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, ContainsSubstring("read-only"));
  CHECK(read("my kernel.cu") == source);

  CHECK(shell("chmod u+w *.cu && " + fix + "--sarif found.sarif --html found.html | patch -p1").status == 0);
  CHECK(read("my kernel.cu") == mended);
  CHECK_THAT(*read("found.sarif"), ContainsSubstring("insertedContent"));
  CHECK_THAT(*read("found.html"), ContainsSubstring("+  __syncthreads();"));

  write("my kernel.cu", source);
  CHECK(shell(fix + "--apply").status == 0);
  CHECK(read("my kernel.cu") == mended);

  write("broken.cu", "int main() { return missing; }");
  CHECK(shell("warpsan fix --apply broken.cu").status == 2);
  write("beyond.cu", program("  out[t] = out[t + 128];\n"));
  const Reply unmended = shell("warpsan fix --schedules 3 beyond.cu");
  CHECK(unmended.status == 66);
  CHECK(unmended.out.empty());
}

TEST_CASE_METHOD(Workspace, "a report gives one finding for a cause, and only advice that is safe") {
  const auto finding_of = [&](const std::string& source) {
    write("a.cu", source);
    shell("warpsan run --json found.json a.cu");
    const Report found = report();
    REQUIRE(found.entries().size() == 1);
    return found.entries().front().finding;
  };
  CHECK(finding_of(mirror).fix == "put __syncthreads() between line 5 and line 6");
  CHECK_THAT(finding_of(in_a_branch).fix, ContainsSubstring("put __syncwarp() between line 6 and line 7"));
  CHECK(
      finding_of(
          program("  for (int step = 32; step > 0; step /= 2)\n    if (t < step) out[t] += out[t + step];\n"))
          .fix.empty());
  CHECK_THAT(finding_of(program("  data += t;\n")).fix, ContainsSubstring("use an atomic"));
  CHECK(finding_of(unrolled).locations.size() > 2);
  shell("warpsan run --ungrouped --json found.json a.cu");
  CHECK(report().entries().size() > 1);
}

TEST_CASE_METHOD(Workspace,
                 "a program that fails is told where it crashed, and which unwritten bytes it fetched") {
  write("a.cu", R"(int main(int count, char**) {
  int *device, host = 0;
  cudaMalloc(&device, 4);
  cudaMemcpy(&host, device, 4, cudaMemcpyDeviceToHost);
  if (count == 3) *reinterpret_cast<volatile int*>(8) = 1;
  return count - 1;
})");
  CHECK(shell("warpsan run a.cu").err.empty());
  CHECK_THAT(shell("warpsan run a.cu -- 1").err,
             ContainsSubstring("cudaMemcpy at a.cu:4 gave the host bytes that nothing had written"));
  CHECK_THAT(shell("warpsan run a.cu -- 1 2").err, ContainsSubstring("Segmentation fault, at a.cu:5"));
}
