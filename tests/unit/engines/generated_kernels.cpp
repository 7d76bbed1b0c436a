// Random kernels must compute the same, and get findings of the same kinds, severities and lines, on both
// engines.
#include <fmt/format.h>

#include <map>
#include <set>

#include "command/workspace.h"
#include "findings.h"
#include "model/random.h"
#include "rounds.h"

namespace warpsan {
namespace {

constexpr int kernels_in_a_round = 14;

constexpr std::string_view prelude = R"(#include <cstdio>
constexpr unsigned size = 4096;
#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* own, unsigned* out, unsigned n)
#define BEGIN __shared__ unsigned s[128], r[128]; __shared__ volatile unsigned v[128]; __shared__ char h[128]; \
  const unsigned threads = blockDim.x * blockDim.y, t = threadIdx.y * blockDim.x + threadIdx.x; \
  const unsigned g = blockIdx.x * threads + t; \
  unsigned a = g, b = in[g], c = n, sum = 0, l[5] = {1, 2, 3, 4, 5}; unsigned long long w = t; float f = t; \
  s[t] = r[t] = v[t] = h[t] = g; __syncthreads();
#define END { out[g] = sum + a + 3 * b + 5 * c + l[0] + l[3] + unsigned(w >> 7) + __float_as_uint(f); return; }
void run(const char* name, void (*kernel)(const unsigned*, unsigned*, unsigned*, unsigned)) {
  unsigned* memory;
  cudaMallocManaged(&memory, size * sizeof(unsigned));
  for (unsigned i = 0; i < size; ++i) memory[i] = i * 2654435761u >> 9;
  for (const dim3 block : {dim3(96), dim3(16, 4), dim3(32, 2), dim3(40)}) {
    unsigned *own, *out, hash = 0;
    cudaMallocManaged(&own, size * sizeof(unsigned));
    cudaMallocManaged(&out, size * sizeof(unsigned));
    for (unsigned i = 0; i < size; ++i) own[i] = out[i] = i;
    kernel<<<3, block>>>(memory, own, out, 3);
    if (cudaDeviceSynchronize() != cudaSuccess) return;
    for (unsigned i = 0; i < size; ++i) hash = hash * 31 + out[i] + own[i];
    printf("%s %u\n", name, hash);
  }
}
)";

// What threads hand to each other goes only into `sum`, so that a race never changes what a thread does.
class KernelWriter {
 public:
  explicit KernelWriter(std::uint64_t seed) : random_(seed), has_warp_operations_(random_.below(3) == 0) {}

  std::string body() { return "{ BEGIN\n" + statements(7, 3, true, false) + "END }\n"; }

 private:
  std::string one_of(std::initializer_list<std::string_view> choices) {
    return std::string(std::data(choices)[random_.below(choices.size())]);
  }

  // Each $ becomes an expression, each # a small number, and each @ a variable.
  std::string fill(std::string_view form, int depth = 2) {
    std::string text;
    for (const char each : form) {
      if (each == '$')
        text += expression(depth - 1);
      else if (each == '#')
        text += std::to_string(1 + random_.below(7));
      else
        text += each == '@' ? one_of({"a", "b", "c"}) : std::string(1, each);
    }
    return text;
  }

  std::string expression(int depth) {
    if (depth == 0)
      return fill(one_of({"@", "@", "t", "g", "n", "#u", "threadIdx.x", "threadIdx.y", "blockIdx.x"}));
    return "(" +
           fill(one_of({"$ + $",
                        "$ - $",
                        "$ * $",
                        "$ ^ $",
                        "$ >> #",
                        "$ / ($ % 9 + 1)",
                        "$ % ($ | 1)",
                        "min($, $)",
                        "unsigned(int($) / int($ % 5 + 1))",
                        "$ < $ ? $ : $",
                        "unsigned(__popc($))",
                        "l[$ % 5]",
                        "in[$ % size]",
                        "in[g + #]",
                        "in[size_t(g) * 2 + n]",
                        "in[threadIdx.y + n]",
                        "0u + ((const unsigned char*)in)[g + #]",
                        "((const uint4*)in)[t].z",
                        "unsigned(w >> #)",
                        "unsigned(int(f * 1e7f))",
                        "unsigned(f)",
                        "$"}),
                depth) +
           ")";
  }

  std::string condition() {
    return fill(one_of({"$ & 1", "$ % 3 == 0", "t < # * 9", "threadIdx.x < 32", "threadIdx.x / 32 == 1",
                        "n > #", "blockIdx.x == 1", "$ % 4 < 2 && $ % 5 != 0", "$ % 7 == 0 || t == #"}));
  }

  std::string statements(int count, int depth, bool together, bool in_loop) {
    std::string text;
    while (count-- > 0) text += statement(depth, together, in_loop) + "\n";
    return text;
  }

  std::string statement(int depth, bool together, bool in_loop) {
    const auto inner = [&](bool still_together, bool loop) {
      return "{\n" + statements(1 + static_cast<int>(random_.below(3)), depth - 1, still_together, loop) +
             "}";
    };
    const std::uint64_t choice = random_.below(depth > 0 ? 16 : 10);
    if (choice < 2 && together) return exchange();
    if (choice == 2 && in_loop && !together) return head("if ({}) ") + one_of({"break;", "continue;"});
    if (choice == 3 && random_.below(4) == 0) return head("if ({}) END");
    if (choice == 4 && has_warp_operations_ && (together || random_.below(6) == 0))
      return fill(one_of({"sum += __shfl_down_sync(~0u, @, #);", "sum += __shfl_xor_sync(~0u, @, #, 16);",
                          "sum += __shfl_sync(~0u, @, $);", "sum += __ballot_sync(~0u, $ & 1);",
                          "sum += __match_any_sync(~0u, $ % 3);", "__syncwarp();",
                          "if (threadIdx.x < 32) sum += __shfl_up_sync(~0u, @, #);"}));
    if (choice == 5 && has_warp_operations_ && together) return beside_barrier();
    if (choice < 10)
      return fill(one_of({"@ = $;", "@ += $;", "l[$ % 5] = $;", "l[n] += $;", "w = w * $ + #;", "w /= $ | 1;",
                          "f = f * 0.5f + float($ % 100);", "f = sqrtf(fabsf(f)) - sinf(f);", "own[g] += $;",
                          "((uint2*)own)[g + 512] = make_uint2($, $);", "((short*)own)[g + 4100] = $;",
                          "atomicAdd(&own[3000 + $ % 8], #);", "sum += r[$ % threads];"}),
                  3);
    std::string text = choice < 12    ? head("if ({}) ")
                       : choice == 12 ? fill("for (unsigned i = 0, end = $ % 4; i < end; ++i, @ += i) ")
                       : choice == 13 ? fill("for (unsigned i = t; i < # * 30; i += threads) ")
                       : choice == 14
                           ? fill("for (unsigned i = 0; i < in[n + #] % 3; ++i) ")
                           : fill("switch ($ % 4) { case 0: @ += 1; case 1: @ ^= $; break; default: ");
    text += inner(together && choice == 14, choice == 15 ? false : in_loop || choice >= 12);
    if (choice == 10) text += " else " + inner(false, in_loop);
    return choice == 15 ? text + "}" : text;
  }

  std::string head(std::string_view form) { return fmt::format(fmt::runtime(form), condition()); }

  // Some lanes meet while the others go on to a barrier. Now and then the mask names those too.
  std::string beside_barrier() {
    const std::string mask = random_.below(8) == 0 ? "~0u" : "0xffu";
    return fill("if (t % 32 < 8) for (unsigned i = 0; i < n; ++i) {" +
                fmt::format(fmt::runtime(one_of(
                                {"sum += __shfl_xor_sync({0}, @, #);", "sum += __ballot_sync({0}, $ & 1);",
                                 "s[t] = $; __syncwarp({0}); sum += s[t ^ #]; __syncwarp({0});"})),
                            mask) +
                "}\n__syncthreads();");
  }

  // Now and then a barrier is missing. Each access has a line of its own, by which findings are told apart.
  std::string exchange() {
    const auto barrier = [&] {
      return random_.below(8) == 0
                 ? "\n"
                 : fill(one_of({"\n__syncthreads();\n", "\nsum += __syncthreads_count($ & 1);\n"}));
    };
    if (random_.below(4) == 0) {
      std::string text = fill(one_of({"v[t] = $;", "v[t] = $;", "h[t] = $;"}));
      text += barrier();
      text += fill(
          one_of({"sum += v[(t + #) % threads] + h[t];", "sum += v[n];", "sum += h[(t + #) % threads];"}));
      return text + barrier();
    }
    const bool global = random_.below(4) == 0;
    std::string text =
        fill(global ? "own[3200 + g] = $;" : one_of({"s[t] = $;", "atomicAdd(&s[$ % threads], #);"}));
    text += barrier();
    text += fill(
        global ? "sum += own[3200 + g - t + (t + #) % threads];"
               : one_of({"sum += s[(t + #) % threads];", "sum += s[n];", "if (t > 7) sum += s[t - #];"}));
    return text + barrier();
  }

  Random random_;
  bool has_warp_operations_;
};

std::string write_program(int round) {
  std::string kernels;
  std::string calls;
  for (int n = 0; n < kernels_in_a_round; ++n) {
    kernels += fmt::format("KERNEL(k{}) {}", n, KernelWriter(round * kernels_in_a_round + n).body());
    calls += fmt::format("run(\"k{0}\", k{0});", n);
  }
  return fmt::format("{}{}int main() {{ {} }}\n", prelude, kernels, calls);
}

TEST_CASE_METHOD(Workspace, "generated kernels give the same results and findings on both engines") {
  for (int round = 0; round < engine_rounds(); ++round) {
    const std::string source = write_program(round);
    CAPTURE(round, source);
    write("kernels.cu", source);
    REQUIRE(shell("warpsan cc kernels.cu -o kernels").status == 0);
    CHECK(std::stoi(shell("nm kernels | grep -c '[.]warp$'").out) > kernels_in_a_round / 3);

    // For each kernel its findings, and unless it has errors, what it computed.
    const auto outcome = [&](std::string_view options) {
      const Reply reply = shell(fmt::format("WARPSAN_OPTIONS='--json found.json {}' ./kernels", options));
      std::map<std::string, std::set<std::string>> kernels;
      std::set<std::string> faulty;
      const Report found = report();
      for (const Entry& entry : found.entries()) {
        const Finding& finding = entry.finding;
        kernels[finding.kernel].insert(kind_severity_and_lines(found, entry));
        if (finding.kind != Kind::barrier_after_exit) faulty.insert(finding.kernel);
      }
      const Words lines = split_at(reply.out, '\n');
      CHECK(lines.size() >= 4 * std::size_t{kernels_in_a_round});
      for (const std::string& line : lines)
        if (const std::string name = line.substr(0, line.find(' ')); !faulty.contains(name))
          kernels[name].insert(line);
      return kernels;
    };
    auto reference = outcome("--engine fibers");
    for (const std::string_view options : {"--jobs 1", "--jobs 3 --seed 2"})
      for (const auto& [kernel, seen] : outcome(options)) {
        CAPTURE(options, kernel);
        CHECK(seen == reference[kernel]);
      }
  }
}

}  // namespace
}  // namespace warpsan
