// The tables that the compiler emits for one translation unit, and that the runtime reads.
//
// Every field is eight bytes wide or packed into eight, so that compiler/tables builds these layouts without
// knowing the C++ ABI. Fields marked "runtime" are zero in the object file and set at registration.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpsan::abi {

// Raised whenever compiled code and the runtime would disagree.
inline constexpr std::uint64_t version = 6;

// A place in the user's code. `file` is null where the code has no caller in a user's file.
struct SourceLocation {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
};

template <class T>
struct Table {
  T* first;
  std::uint64_t count;

  [[nodiscard]] T* begin() const { return first; }
  [[nodiscard]] T* end() const { return first + count; }
};

// What an access does, as far as races are concerned.
namespace access {
inline constexpr std::uint32_t writes = 1U << 0;
inline constexpr std::uint32_t reads = 1U << 1;
inline constexpr std::uint32_t is_atomic = 1U << 2;
inline constexpr std::uint32_t is_volatile = 1U << 3;
inline constexpr std::uint32_t polls = 1U << 4;     // Spun on, or the start of an acquire pattern.
inline constexpr std::uint32_t observes = 1U << 5;  // A strong read whose value is used.
inline constexpr std::uint32_t acquires = 1U << 6;
inline constexpr std::uint32_t releases = 1U << 7;
inline constexpr std::uint32_t block_scope = 1U << 8;
inline constexpr std::uint32_t in_library = 1U << 9;  // Inside CCCL.
inline constexpr std::uint32_t is_async = 1U << 10;
inline constexpr std::uint32_t compares = 1U << 11;     // A compare-and-swap.
inline constexpr std::uint32_t floating = 1U << 12;     // An atomic on floating-point values.
inline constexpr std::uint32_t copies = 1U << 13;       // Part of a memcpy, whose value is passed by address.
inline constexpr std::uint32_t overwrites = 1U << 14;   // Half of an assignment to a bit-field.
inline constexpr std::uint32_t takes_turns = 1U << 15;  // An atomic whose place in the schedule matters.
inline constexpr std::uint32_t widened = 1U << 16;      // libcu++ touches the word around a smaller atomic.
inline constexpr std::uint32_t cannot_race = 1U << 17;  // As the compiler has proved. Never set in a Site.
inline constexpr std::uint32_t deliberate = 1U << 18;   // Inside WARPSAN_DELIBERATE_RACE.
inline constexpr std::uint32_t non_coherent =
    1U << 19;  // Through the read-only cache, as by __ldg or a texture.
inline constexpr std::uint32_t also_read =
    1U << 20;  // A write whose thread reads the same bytes, with no barrier between.
inline constexpr std::uint32_t within_device = 1U << 21;  // An atomic whose scope is less than the system.
// Through a __restrict__ parameter of the kernel, or of a device function that both writes and reads through
// it.
inline constexpr std::uint32_t restricted_in_kernel = 1U << 22;
inline constexpr std::uint32_t restricted_in_call = 1U << 23;
// Plain accesses that no flag can hand over to another launch or the host, or take over from one.
inline constexpr std::uint32_t after_last_release = 1U << 24;
inline constexpr std::uint32_t before_first_acquire = 1U << 25;
inline constexpr std::uint32_t cluster_scope = 1U << 26;   // Widens `block_scope`, which is set too.
inline constexpr std::uint32_t completes_copy = 1U << 27;  // The write of a cp.async, once it is awaited.
// The reads of a hook, whose values compiled code never gets: it passes them on, or it uses them.
inline constexpr std::uint32_t passes_values = 1U << 28;
inline constexpr std::uint32_t uses_values = 1U << 29;
inline constexpr std::uint32_t strong = is_atomic | is_volatile;
}  // namespace access

// One instruction that a finding can name.
struct Site {
  SourceLocation where;
  const char* operation;  // The CUDA function that the user called here ("atomicExch"), or null.
  const char* variable;   // The pointer or array that is accessed, or null.
  const Site* caller;     // The user's call that `where` was inlined into, or null.
  std::uint32_t flags;    // From `access`.
  std::uint32_t size;     // Bytes accessed; 0 if that varies.
  std::uint64_t fields;   // In the copy of a struct, bit n is set if a member starts at byte n,
  std::uint64_t padding;  // and here if byte n belongs to no member.
};

// The extents of an array, outermost first and 0 after the last, to print an offset as indices.
struct Shape {
  std::uint64_t element_size;
  std::uint64_t extents[3];
};

struct SharedVariable {
  const char* name;
  std::uint64_t size;
  std::uint64_t alignment;
  std::uint64_t
      offset;  // From Block::shared; for those in Module::common_shared, runtime, from Block::common_shared.
  Shape shape;
};

enum class VariableKind : std::uint64_t { device, constant, managed };

// A __device__, __constant__ or __managed__ variable. It lives in device memory, initialised from `image`.
struct Variable {
  void* address;             // Runtime.
  const void* host_address;  // By which host code names it, or null.
  const char* name;
  const void* image;
  std::uint64_t size;
  std::uint64_t alignment;
  VariableKind kind;
  Table<const std::uint64_t> pointer_offsets;  // Where `image` may hold the address of another image.
  Shape shape;
  const char* symbol;  // Mangled.
};

// Constant data that stays in the program: string literals, vtables and constexpr tables.
struct Literal {
  const void* address;
  std::uint64_t size;
};

// What a kernel and everything that it can call may do.
namespace trait {
inline constexpr std::uint64_t communicates = 1U << 0;     // Blocks can observe one another.
inline constexpr std::uint64_t ordered_atomics = 1U << 1;  // Unobserved global atomics that do not commute.
inline constexpr std::uint64_t spins = 1U << 2;            // Has a loop that can wait for another thread.
inline constexpr std::uint64_t barriers = 1U << 3;
inline constexpr std::uint64_t syncs_warps = 1U << 4;      // __syncwarp with the full mask.
inline constexpr std::uint64_t syncs_threads = 1U << 5;    // Can order any two threads of a block.
inline constexpr std::uint64_t syncs_blocks = 1U << 6;     // Can order threads of different blocks.
inline constexpr std::uint64_t observes_shared = 1U << 7;  // Has access::observes in shared memory.
inline constexpr std::uint64_t observes_global = 1U << 8;
inline constexpr std::uint64_t block_scopes = 1U << 9;      // Has atomics of block scope.
inline constexpr std::uint64_t writes_anywhere = 1U << 10;  // Not only through Kernel::pointers.
inline constexpr std::uint64_t deep_stack = 1U << 11;       // Makes calls that were not inlined.
inline constexpr std::uint64_t launches = 1U << 12;         // Queues grids, copies or fills of its own.
inline constexpr std::uint64_t common_shared = 1U << 13;    // Uses a variable of Module::common_shared.
inline constexpr std::uint64_t waits_in_library =
    1U << 14;  // CCCL's own code spins, not a functor that it calls.
inline constexpr std::uint64_t fences_device = 1U << 15;  // Has a fence of at least that scope.
inline constexpr std::uint64_t fences_system = 1U << 16;
inline constexpr std::uint64_t reads_anywhere = 1U << 17;  // Not only through Kernel::pointers.
inline constexpr std::uint64_t all = (1U << 18) - 1;       // That unknown code must be taken to have.
inline constexpr std::uint64_t uses_heap = 1U << 19;
inline constexpr std::uint64_t prints = 1U << 18;
inline constexpr std::uint64_t clusters = 1U << 20;  // Can reach or wait for the other blocks of its cluster.
inline constexpr std::uint64_t asynchronous = 1U << 21;       // Has bulk copies or wgmma.
inline constexpr std::uint64_t starts_dependents = 1U << 22;  // Has griddepcontrol.launch_dependents.
inline constexpr std::uint64_t follows_loads = 1U << 23;      // See abi/values.h.
inline constexpr std::uint64_t unset_locals = 1U << 24;       // May read a local variable before it is set.
inline constexpr std::uint64_t tentative_warps = 1U << 25;    // Its code for warps may have to give up.
inline constexpr std::uint64_t irregular = 1U << 26;          // It gains much by being screened.
// Has accesses that must meet even an ordered write before them, beyond those that PointerParameter tells of.
inline constexpr std::uint64_t needs_old_writes = 1U << 27;
}  // namespace trait

struct Parameter {
  std::uint64_t offset;
  std::uint64_t size;
};

// A pointer among a kernel's parameters. Its allocation is looked up once for each launch.
struct PointerParameter {
  std::uint64_t offset;
  std::uint64_t uses;  // access::reads, writes and non_coherent, if the kernel may do that through it.
};

struct Thread;
struct Warp;
struct Module;

struct Kernel {
  void (*entry)(Thread* thread, const std::byte* parameters);
  const Module* module;
  const void* host_address;  // By which host code names it, or null.
  const char* symbol;
  const char* name;  // Demangled, without parameters.
  SourceLocation where;
  Table<const Parameter> parameters;
  std::uint64_t parameter_bytes;
  Table<const PointerParameter> pointers;
  Table<const SharedVariable> shared;  // Those that only this kernel's own body uses.
  std::uint64_t static_shared_bytes;   // As the GPU counts them, without our gaps.
  std::uint64_t dynamic_shared_offset;
  const SharedVariable* dynamic_shared;  // Names the `extern __shared__` array, if there is one.
  std::uint64_t local_bytes;
  std::uint64_t max_threads;  // From __launch_bounds__, or 0.
  // From __cluster_dims__: its three extents, which are 0 if it names none, and then 1. Else all zero.
  std::uint16_t cluster[4];
  std::uint64_t traits;
  // Code for a warp at a time, or null. See abi/warp.h.
  void (*warp_entry)(Warp* warp, const std::byte* parameters);
  std::uint64_t warp_stack_bytes;
  std::uint64_t needs_whole_rows;         // That code is right only if blockDim.x is a multiple of 32.
  Table<const std::uint64_t> warp_sites;  // Of its plain accesses, as indices in Module::sites.
};

// A device function whose address is taken.
struct Function {
  const void* address;
  std::uint64_t traits;
};

struct Module {
  std::uint64_t abi_version;
  std::uint64_t arch;       // 80 for sm_80.
  std::uint64_t checked;    // 0 if compiled without checks.
  std::uint64_t site_base;  // Runtime: the program-wide number of sites[0].
  Table<const Site> sites;
  Table<const Kernel> kernels;
  Table<Variable* const> variables;
  Table<SharedVariable* const> common_shared;  // Used by functions that several kernels may call.
  Table<const Literal> literals;
  Table<const Function> functions;
  std::uint64_t uses_device_runtime;
};

}  // namespace warpsan::abi

// Each object file calls this before any of the program's constructors.
extern "C" void __warpsan_register(warpsan::abi::Module* module);
// And this, with the same argument, after the last of its library's destructors. If the library is being
// unloaded, queued work finishes first. Findings can still name the module's lines and kernels afterwards.
extern "C" void __warpsan_unregister(warpsan::abi::Module* module);
