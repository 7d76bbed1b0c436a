#include "report/explanations.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "model/words.h"

namespace warpsan {
namespace {

constexpr std::size_t text_width = 80;

constexpr std::array<Explanation, kind_count> explanations{{
    {Kind::data_race, "Two threads of a launch access the same bytes with no order, and one writes.",
     "Nothing orders the two accesses: no barrier, and no release that the other thread acquires. Two "
     "atomics "
     "race only if their sizes differ or a scope is too narrow. The race need not have struck in this run. "
     "On "
     "a GPU the result depends on timing, and often stays right until the card, the compiler or the input "
     "changes.",
     "tile[threadIdx.x] = in[i];\nout[i] = tile[63 - threadIdx.x];  // Another thread may not have written "
     "it.",
     "Within a block, put __syncthreads() between the accesses, or __syncwarp() within a warp. If threads "
     "update "
     "one value, use an atomic. Between blocks, put __threadfence() before the flag is set and after it is "
     "seen, "
     "or use two kernels. 'warpsan debug' stops at either access."},
    {Kind::same_value_race, "Two threads store the same value to the same bytes with no order.",
     "The memory model calls this a race, though today's GPUs end up with that value. It becomes a real bug "
     "as "
     "soon as the values differ.",
     "if (in[i] < 0) *any_negative = 1;",
     "Let one thread write it, or use an atomic. If it is meant, wrap the store in "
     "WARPSAN_DELIBERATE_RACE()."},
    {Kind::volatile_race, "An unordered conflict that is legal only because an access is volatile.",
     "Volatile makes each access happen, but does not say which comes first. Code that counts on the lanes "
     "of a "
     "warp to run in lockstep is the usual case: from sm_70 on they do not.",
     "volatile int* v = partial;\nv[lane] += v[lane + 16];\nv[lane] += v[lane + 8];  // Lane + 8 may be "
     "behind.",
     "Use shuffles, or put __syncwarp() between each write and the other lanes' reads."},
    {Kind::barrier_divergence, "Threads of a block wait at different __syncthreads().",
     "All live threads of a block must reach one and the same barrier, through the same calls. Otherwise a "
     "GPU "
     "pairs the barriers up by chance, lets threads run past them, or hangs.",
     "if (threadIdx.x < 32) { load(); __syncthreads(); }\nelse { __syncthreads(); }",
     "Move the barrier out of every condition and loop that differs between the threads of a block."},
    {Kind::barrier_after_exit, "A barrier completed without threads that had returned.",
     "A GPU stops waiting for threads that have exited, so this does not hang. But those threads skip their "
     "share of the work after the barrier, and it does not order what they did before.",
     "if (i >= n) return;\ntile[threadIdx.x] = in[i];\n__syncthreads();",
     "Let every thread reach the barrier, and put the condition around the work instead."},
    {Kind::warp_mask, "A warp operation's mask does not match the lanes that take part.",
     "The mask of a *_sync call omits the caller, or names a live lane that never makes the call, or a value "
     "that a shuffle took from an absent lane is used. On a GPU the value is undefined, or the warp hangs.",
     "if (i < n) sum += __shfl_down_sync(0xffffffff, sum, 16);  // Lanes past n are absent.",
     "Let all lanes take part with a neutral value, or take the mask from __ballot_sync() before the "
     "branch."},
    {Kind::deadlock, "No thread can make progress.",
     "Every thread waits at a barrier, or repeats a loop in which nothing changes, even with blocks started "
     "in "
     "index order. A GPU would hang. It holds only so many blocks at once, and starts another only when one "
     "ends.",
     "atomicAdd(&arrived, 1);\nwhile (atomicAdd(&arrived, 0) < gridDim.x) {}  // Some blocks have not "
     "started.",
     "For a barrier of the whole grid, use a cooperative launch or two kernels. Below sm_70, release a lock "
     "inside the loop that takes it."},
    {Kind::dispatch_order, "Progress needs blocks to start in index order.",
     "A block waits for one with a lower index. GPUs start blocks in that order today, but nothing promises "
     "it. "
     "The run goes on.",
     "if (blockIdx.x > 0) while (atomicAdd(&done[blockIdx.x - 1], 0) == 0) {}",
     "Take the block's turn from an atomic counter instead of blockIdx."},
    {Kind::order_dependence, "The program's result changes with the schedule, without a data race.",
     "'warpsan explore' got different output from two legal schedules. Every access is properly atomic, but "
     "the result depends on which thread or block came first.",
     "out[atomicAdd(&count, 1)] = value;  // The order of out[] differs from run to run.",
     "Sort the result, give each item its place with a scan, or break ties by index."},
    {Kind::float_order, "The result changes with the order of floating-point atomics.",
     "Floating-point addition is not associative, so a sum that is built with atomics rounds differently in "
     "each schedule. 'warpsan explore' saw that in the output.",
     "atomicAdd(&total, x[i]);  // total is a float.",
     "If runs must repeat to the bit, reduce in a fixed order or sum in integers."},
    {Kind::stream_race, "Launches, copies or the host access the same bytes with no order.",
     "Work in different streams may overlap, and the host runs ahead of all of it. No event, stream or "
     "synchronising call orders these two accesses, and one writes.",
     "produce<<<grid, block, 0, a>>>(data);\nconsume<<<grid, block, 0, b>>>(data);",
     "Use one stream, or record an event and wait for it with cudaStreamWaitEvent(). Synchronise before the "
     "host touches the memory."},
    {Kind::out_of_bounds, "An access lies outside the variable or allocation that its pointer came from.",
     "A GPU mostly lets it happen, and it reads or damages a neighbour. Here the access does not happen, and "
     "the launch fails.",
     "int i = blockIdx.x * blockDim.x + threadIdx.x;\nout[i] = 0;  // The last block reaches past n.",
     "Compare the index with the size. Check that the allocation counts bytes, not elements, and that the "
     "launch gives enough dynamic shared memory."},
    {Kind::misaligned, "An address is not a multiple of the size of its access.",
     "A GPU loads and stores 2, 4, 8 and 16 bytes only at multiples of that size, and fails the launch "
     "otherwise.",
     "float4 v = *reinterpret_cast<float4*>(floats + 1);",
     "Round offsets up to the alignment of the type, and handle the ends of an array with scalar accesses."},
    {Kind::use_after_free, "Memory is accessed after it was freed.",
     "The addresses may belong to another allocation by then. Work that was queued earlier but had not run "
     "yet "
     "counts too.",
     "cudaFreeAsync(data, a);\nscale<<<grid, block, 0, b>>>(data);",
     "Free it after its last use, in the stream of that use or after an event that follows it."},
    {Kind::invalid_pointer, "A pointer does not lead to memory that its user can reach.",
     "It is null, a host pointer in a kernel, a device pointer on the host, another process's pointer, or a "
     "pointer to a constant that is written through.",
     "std::vector<float> host(n);\nscale<<<grid, block>>>(host.data());",
     "Allocate with cudaMalloc and copy, or use cudaMallocManaged. Pointers inside a copied struct need the "
     "same."},
    {Kind::uninitialized_read, "Shared or global memory is read that nothing has written.",
     "Fresh device memory is often zero, and shared memory holds what an earlier block left, so such code "
     "passes small tests and fails in a long-running process.",
     "cudaMalloc(&total, sizeof(int));\nsum<<<grid, block>>>(total);  // atomicAdd(total, ...)",
     "Clear it with cudaMemset, or write shared memory and pass a barrier before reading it."},
    {Kind::assertion, "An assert failed, or device code trapped.",
     "The thread stops, and the launch fails with CUDA's sticky error.", "assert(index < capacity);",
     "'warpsan debug' stops in the thread that failed, with its variables."},
    {Kind::stack_overflow, "A thread needs more stack than a GPU gives it.",
     "Recursion, alloca or a local array outgrew the stack. On a GPU that damages other memory or fails the "
     "launch.",
     "__device__ int depth(Node* n) { return n ? 1 + depth(n->next) : 0; }",
     "Use a loop, move large arrays to global memory, or raise cudaLimitStackSize with "
     "cudaDeviceSetLimit()."},
    {Kind::api_error, "CUDA rejects a runtime call or a launch.",
     "The call does nothing and returns CUDA's error code. A program that ignores the code goes on with old "
     "data; a rejected launch shows only in cudaGetLastError().",
     "scale<<<1, 2048>>>(data);  // A block has at most 1024 threads.",
     "Correct the argument that the message names. If the program expects the error, suppress it."},
    {Kind::type_mismatch, "An MPI or NCCL message is received as another type than it was sent.",
     "MPI requires the types of a send and its receive to match. Most libraries copy the bytes regardless. "
     "NCCL also needs one count, and one operation for a reduction.",
     "MPI_Send(x, n, MPI_FLOAT, ...);   // Rank 0\nMPI_Recv(x, n, MPI_DOUBLE, ...);  // Rank 1",
     "Use one datatype on both sides, and make it the type of the buffer."},
    {Kind::leak, "An allocation is never freed.",
     "It was still allocated when the program ended or the device was reset. This is off unless '--checks "
     "leak' is given.",
     "cudaMalloc(&scratch, bytes);\nif (n == 0) return;  // No cudaFree.",
     "Free it on every path, best from a destructor."},
    {Kind::stale_read, "__ldg or a texture reads what the same launch has written.",
     "These loads go through a cache that does not see the running launch's writes. A GPU may return the old "
     "value, even after a barrier. Reading first and writing afterwards is fine.",
     "data[i] = 1;\n__syncthreads();\nout[i] = __ldg(&data[63 - i]);",
     "Read it with a plain load, or in a later launch."},
    {Kind::restrict_violation, "One thread reads what another has written, through a __restrict__ pointer.",
     "__restrict__ promises that nothing else touches the bytes, and other threads count too. The compiler "
     "may then keep a value in a register across a barrier, or load it early.",
     "void step(int* __restrict__ sums) {\n  sums[i] += 1;\n  __syncthreads();\n  use(sums[i + 1]);\n}",
     "Remove __restrict__ from pointers to data that threads share."},
    {Kind::uninitialized_load, "A kernel loads bytes that nothing has written, whether or not it uses them.",
     "This is the strict form of uninitialized-read, and is off unless --checks names it.",
     "float4 whole = points[i];  // Nothing wrote its w.\nsum += whole.x;",
     "Write all that is loaded, or load only what was written."},
    {Kind::unsupported, "The program reached something that warpsan does not model.",
     "This says nothing against the program, but what follows was not checked. So it cannot be switched off "
     "or "
     "suppressed.",
     "asm(\"tcgen05.fence::before_thread_sync;\");",
     "Choose another path of the program for this run; __WARPSAN__ is defined when warpsan compiles it."},
}};

static_assert(std::ranges::all_of(explanations,
                                  [](const Explanation& each) {
                                    return &each - explanations.data() == static_cast<int>(each.kind);
                                  }),
              "in the order of Kind");

std::string wrapped(std::string_view paragraph) {
  std::string text;
  std::size_t line_start = 0;
  for (const std::string& word : split_at(paragraph, ' ')) {
    const bool fits = text.size() - line_start + word.size() < text_width;
    if (!text.empty()) text += fits ? ' ' : '\n';
    if (!fits) line_start = text.size();
    text += word;
  }
  return text;
}

}  // namespace

const Explanation& explanation_of(Kind kind) { return explanations[static_cast<std::size_t>(kind)]; }

std::string render_explanation(Kind kind) {
  const Explanation& explanation = explanation_of(kind);
  std::string example;
  for (const std::string& line : split_at(explanation.example, '\n')) example += "    " + line + "\n";
  return fmt::format("{} ({})\n{}\n\n{}\n\n{}\n{}\n", name_of(kind),
                     severity_of(kind) == Severity::error ? "error" : "warning", explanation.summary,
                     wrapped(explanation.cause), example, wrapped(explanation.remedy));
}

}  // namespace warpsan
