// The table of all that device code does beyond computing: each operation with its operands and its rules.
//
// The front end reduces CUDA and PTX to the first group. The analyses read those, instrument/ adds the second
// group, and both code generators start from the result. compiler/ir/operation.h explains the rules.
//
// An operation with a hook needs nothing in either code generator. To add one, write its struct here and list
// it in `All`. If the hook touches the program's memory, say where in a member `memory()`, as AsyncCopy does.
#pragma once

#include "abi/async.h"
#include "abi/profile_hooks.h"
#include "abi/values.h"
#include "compiler/ir/operation.h"
#include "compiler/library/hooks.h"

namespace warpsan::compiler::op {

// ---- From the front end. Most are the functions of abi/primitives.h, which explains their operands.

// Stands just before a load, store or copy, and keeps it from being optimised away unseen.
struct Marker {
  Value* address;
  Value* size;
  Value* value;  // As in abi/hooks.h.
  Known<std::uint32_t> flags;
  Known<std::uint64_t> alignment;
  Known<std::uint64_t> fields;  // These two are as in abi::Site.
  Known<std::uint64_t> padding;
  static constexpr Rules rules{.name = "warpsan.access"};
};

// Metadata on the load of each __restrict__ parameter of a kernel.
inline constexpr const char* restricted_parameter = "warpsan-restricted";

// The value of a local variable that nothing has set. See frontend/unset_locals.h.
struct Unset {
  static constexpr Rules rules{.name = "warpsan.unset", .is_pure = true};

  static constexpr const char* variable = "warpsan-variable";  // Metadata with its name.
  static constexpr const char* birth = "warpsan-birth";        // Metadata on the write that puts it there.
};

// Gives its operand. The Markers of the loads through that get abi::access::non_coherent.
struct NonCoherent {
  Value* address;
  static constexpr Rules rules{.name = "__warpsan_non_coherent", .result = ir_type_of<void*>};
};

struct Atomic {
  Value* address;
  Value* operand;
  Value* compare;
  Known<AtomicOp> op;
  Known<AtomicType> type;
  Known<Order> order;
  Known<Scope> scope;
  static constexpr Rules rules{.name = "__warpsan_atomic", .result = ir_type_of<std::uint64_t>};

  [[nodiscard]] bool is_constant() const {
    return op.if_constant() && type.if_constant() && order.if_constant() && scope.if_constant();
  }
};

// Metadata on the Atomic of each word but the first of a strong access wider than eight bytes. No other
// thread may run before it: CUB reads a status and its value in one access.
inline constexpr const char* continues_access = "warpsan-continues-access";

struct Fence {
  Known<Order> order;
  Known<Scope> scope;
  static constexpr Rules rules{
      .name = "__warpsan_fence", .hook = WARPSAN_HOOK(__warpsan_pass_fence), .site = SiteGoes::to_hook};
};

struct Barrier {
  Known<unsigned> number;
  Known<unsigned> threads;
  Value* predicate;
  Known<BarrierOp> op;
  Known<Alignment> alignment;
  static constexpr Rules rules{.name = "__warpsan_barrier",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_wait_at_barrier),
                               .site = SiteGoes::to_thread,
                               .has_own_site = true,
                               .waits = abi::Wait::barrier};
};

// A shuffle, vote, match, reduction or __syncwarp. It becomes a Meeting.
struct WarpOperation {
  Known<std::uint32_t> mask;
  Value* value;
  Value* b;
  Value* c;
  Known<WarpOp> op;
  static constexpr Rules rules{.name = "__warpsan_warp", .result = ir_type_of<std::uint64_t>};
};

struct GridArrival {
  Value* round;
  static constexpr Rules rules{.name = "__warpsan_grid_arrival",
                               .hook = WARPSAN_HOOK(__warpsan_arrived_at_grid)};
};

// Becomes a Converge.
struct ActiveMask {
  static constexpr Rules rules{.name = "__warpsan_active_mask", .result = ir_type_of<std::uint32_t>};
};

// Indices and sizes become a ThreadIndex or a BlockField. The hook reads the others.
struct ReadSpecial {
  Known<Special> which;
  static constexpr Rules rules{.name = "__warpsan_special",
                               .result = ir_type_of<std::uint64_t>,
                               .hook = WARPSAN_HOOK(__warpsan_read_special)};
};

struct SpaceOf {
  Value* address;
  static constexpr Rules rules{
      .name = "__warpsan_space_of", .result = ir_type_of<Space>, .hook = WARPSAN_HOOK(__warpsan_find_space)};
};

struct AsyncCopy {
  Value* shared;
  Value* global;
  Value* size;
  Value* source_size;
  static constexpr Rules rules{
      .name = "__warpsan_async_copy", .hook = WARPSAN_HOOK(__warpsan_start_copy), .site = SiteGoes::to_hook};

  [[nodiscard]] MemoryOperands memory() const {
    return {
        {shared, size, size, abi::access::writes | abi::access::is_async, true},
        {global, source_size, size, abi::access::reads | abi::access::copies | abi::access::passes_values}};
  }
};

struct AsyncCommit {
  static constexpr Rules rules{.name = "__warpsan_async_commit",
                               .hook = WARPSAN_HOOK(__warpsan_commit_copies)};
};

struct AsyncWait {
  Value* keep;
  static constexpr Rules rules{.name = "__warpsan_async_wait",
                               .hook = WARPSAN_HOOK(__warpsan_await_copies),
                               .site = SiteGoes::to_hook};
};

struct CallRuntime {
  Known<RuntimeCall> which;
  Value* arguments;
  Value* result;
  static constexpr Rules rules{.name = "__warpsan_runtime",
                               .result = ir_type_of<int>,
                               .hook = WARPSAN_HOOK(__warpsan_call_runtime),
                               .site = SiteGoes::to_hook,
                               .traits = abi::trait::communicates,
                               .needs_threads = "it calls the CUDA runtime"};
};

struct Sleep {
  Value* nanoseconds;
  static constexpr Rules rules{.name = "__warpsan_sleep", .hook = WARPSAN_HOOK(__warpsan_sleep_for)};
};

// Stands on each way to a kernel's end, so that a barrier can say where its missing threads returned.
struct Return {
  static constexpr Rules rules{.name = "__warpsan_returning", .site = SiteGoes::to_thread};
};

struct Exit {
  static constexpr Rules rules{.name = "__warpsan_exit",
                               .hook = WARPSAN_HOOK(__warpsan_exit_thread),
                               .site = SiteGoes::to_hook,
                               .ends_thread = true};
};

struct Trap {
  static constexpr Rules rules{
      .name = "__warpsan_trap", .hook = WARPSAN_HOOK(__warpsan_trapped), .site = SiteGoes::to_hook};
};

struct Unsupported {
  Value* what;
  static constexpr Rules rules{.name = "__warpsan_unsupported",
                               .hook = WARPSAN_HOOK(__warpsan_reached_unsupported),
                               .site = SiteGoes::to_hook};
};

struct Misaligned {
  Value* address;
  Value* size;
  static constexpr Rules rules{.name = "__warpsan_misaligned",
                               .hook = WARPSAN_HOOK(__warpsan_met_misaligned),
                               .site = SiteGoes::to_hook};
};

struct BadWidth {
  Value* width;
  static constexpr Rules rules{.name = "__warpsan_bad_width",
                               .hook = WARPSAN_HOOK(__warpsan_met_bad_width),
                               .site = SiteGoes::to_hook};
};

// Tells the run's summary of something that is accepted and not checked.
struct Unchecked {
  Value* what;
  static constexpr Rules rules{.name = "warpsan.unchecked", .hook = WARPSAN_HOOK(__warpsan_note_unchecked)};
};

// ---- Clusters, mbarriers, bulk copies and the tensor cores. abi/async.h explains the operands.

inline constexpr std::uint64_t hands_over = abi::trait::syncs_threads | abi::trait::observes_shared;
inline constexpr std::uint64_t works_asynchronously =
    hands_over | abi::trait::asynchronous | abi::trait::communicates;
inline constexpr const char* is_asynchronous = "it has mbarriers, clusters, bulk copies or wgmma";

struct Mbarrier {
  Value* address;
  Known<abi::MbarrierOp> op;
  Value* count;
  Value* bytes;
  Known<Order> order;
  Known<Scope> scope;
  static constexpr Rules rules{.name = "warpsan.mbarrier",
                               .result = ir_type_of<std::uint64_t>,
                               .hook = WARPSAN_HOOK(__warpsan_use_mbarrier),
                               .site = SiteGoes::to_hook,
                               .traits = hands_over,
                               .needs_threads = is_asynchronous};
};

struct ClusterBarrier {
  Known<abi::ClusterOp> op;
  Known<Order> order;
  static constexpr Rules rules{.name = "warpsan.cluster_barrier",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_use_cluster_barrier),
                               .site = SiteGoes::to_hook,
                               .traits = hands_over | abi::trait::clusters | abi::trait::communicates,
                               .needs_threads = is_asynchronous};
};

struct MapToBlock {
  Value* address;
  Value* rank;
  static constexpr Rules rules{.name = "warpsan.map_to_block",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_map_to_block),
                               .traits = ClusterBarrier::rules.traits,
                               .needs_threads = is_asynchronous};
};

struct ProxyFence {
  Known<abi::ProxyFence> fence;
  static constexpr Rules rules{.name = "warpsan.proxy_fence",
                               .hook = WARPSAN_HOOK(__warpsan_pass_proxy_fence)};
};

// Into shared memory. `copy` is a local abi::BulkCopy.
struct BulkLoad {
  Value* copy;
  static constexpr Rules rules{.name = "warpsan.bulk_load",
                               .hook = WARPSAN_HOOK(__warpsan_start_bulk_copy),
                               .site = SiteGoes::to_hook,
                               .traits = works_asynchronously | abi::trait::reads_anywhere,
                               .needs_threads = is_asynchronous};

  // For the sites alone: the hook finds the addresses.
  [[nodiscard]] MemoryOperands memory() const {
    return {{copy, nullptr, nullptr, abi::access::reads}, {copy, nullptr, nullptr, abi::access::writes}};
  }
};

struct BulkStore : BulkLoad {
  static constexpr Rules rules{.name = "warpsan.bulk_store",
                               .hook = WARPSAN_HOOK(__warpsan_start_bulk_copy),
                               .site = SiteGoes::to_hook,
                               .traits = BulkLoad::rules.traits | abi::trait::writes_anywhere,
                               .needs_threads = is_asynchronous};
};

struct OrderBulkCopies {
  Known<abi::GroupOp> op;
  Value* keep;
  static constexpr Rules rules{.name = "warpsan.order_bulk_copies",
                               .hook = WARPSAN_HOOK(__warpsan_order_bulk_copies),
                               .site = SiteGoes::to_hook};
};

struct WarpgroupProduct {
  Value* registers;  // A local array.
  Known<std::uint64_t> form;
  Value* a;
  Value* b;
  Value* accumulates;
  Value* ticket;  // instrument/accumulators.h fills it in.
  static constexpr Rules rules{.name = "warpsan.wgmma",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_start_product),
                               .site = SiteGoes::to_hook,
                               .site_flags = abi::access::reads,
                               .traits = works_asynchronously,
                               .waits = abi::Wait::barrier,
                               .needs_threads = is_asynchronous};
};

struct OrderProducts {
  Known<abi::GroupOp> op;
  Value* keep;
  static constexpr Rules rules{.name = "warpsan.order_products",
                               .hook = WARPSAN_HOOK(__warpsan_order_products),
                               .site = SiteGoes::to_hook};
};

struct UseAccumulator {
  Value* ticket;
  static constexpr Rules rules{.name = "warpsan.use_accumulator",
                               .hook = WARPSAN_HOOK(__warpsan_use_accumulator),
                               .site = SiteGoes::to_hook};
};

struct GiveFragments {
  Value* a_low;
  Value* a_high;
  Value* b;
  Value* c_low;
  Value* c_high;
  static constexpr Rules rules{.name = "warpsan.give_fragments",
                               .hook = WARPSAN_HOOK(__warpsan_give_fragments)};
};

struct TakeFragment {
  Known<std::uint64_t> form;
  Known<std::uint32_t> word;
  Value* lanes;
  static constexpr Rules rules{.name = "warpsan.take_fragment",
                               .result = ir_type_of<std::uint64_t>,
                               .hook = WARPSAN_HOOK(__warpsan_take_fragment),
                               .site = SiteGoes::to_hook};
};

struct ControlDependency {
  Known<bool> waits;
  static constexpr Rules rules{.name = "warpsan.control_dependency",
                               .hook = WARPSAN_HOOK(__warpsan_control_dependency)};
};

// ---- The C library of device code.

struct FailAssertion {
  Value* condition;
  static constexpr Rules rules{
      .name = "__assertfail", .hook = WARPSAN_HOOK(__warpsan_assertion_failed), .site = SiteGoes::to_hook};
};

// The same under the name that the host's <assert.h> uses.
struct FailHostAssertion {
  Value* condition;
  static constexpr Rules rules{
      .name = "__assert_fail", .hook = WARPSAN_HOOK(__warpsan_assertion_failed), .site = SiteGoes::to_hook};
};

struct Printf {
  Value* format;
  Value* arguments;
  static constexpr Rules rules{.name = "vprintf",
                               .result = ir_type_of<int>,
                               .hook = WARPSAN_HOOK(__warpsan_printf),
                               .site = SiteGoes::to_hook,
                               .site_flags = abi::access::reads | abi::access::uses_values,
                               .traits = abi::trait::prints};
};

struct Malloc {
  Value* size;
  static constexpr Rules rules{.name = "malloc",
                               .result = ir_type_of<void*>,
                               .hook = WARPSAN_HOOK(__warpsan_malloc),
                               .site = SiteGoes::to_hook,
                               .traits = abi::trait::communicates | abi::trait::uses_heap};
};

struct Free {
  Value* pointer;
  static constexpr Rules rules{.name = "free",
                               .hook = WARPSAN_HOOK(__warpsan_free),
                               .site = SiteGoes::to_hook,
                               .traits = abi::trait::communicates | abi::trait::uses_heap};
};

// ---- From instrument/: where a thread is.

enum class Axis : std::uint8_t { x, y, z, linear };

struct ThreadIndex {
  Known<Axis> axis;
  static constexpr Rules rules{
      .name = "warpsan.thread_index", .result = ir_type_of<std::uint32_t>, .is_pure = true};
};

// A member of abi::Block that does not change while the block runs.
struct BlockField {
  Known<std::uint64_t> offset;
  static constexpr Rules rules{.name = "warpsan.block_field", .is_pure = true};
};

// ---- From instrument/: checks of memory.

// What an access is checked against.
enum class Bounds : std::uint8_t {
  none,    // The code is compiled without checks.
  local,   // A local variable or a literal, which no other thread can write.
  shared,  // One shared variable.
  region   // An abi::Region, found when the kernel runs.
};

// The operands that all checked accesses have.
struct Access {
  static constexpr std::uint32_t not_shared = 0;
  static constexpr std::uint32_t any_shared = 1;

  Value* address;
  Value* size;
  Known<std::uint64_t> alignment;
  Known<std::uint32_t> flags;  // From abi::access.
  Known<Bounds> bounds;
  Value* object;  // The first byte of the variable, or the region.
  Value* limit;   // The size of the variable.
  // Which shared variable it may touch: one of the two values above, or else that variable's own number.
  Known<std::uint32_t> shared_variable;

  [[nodiscard]] bool has(std::uint32_t any_of) const { return (*flags & any_of) != 0; }
};

// Checks the load, store or copy that follows it.
struct Check {
  Access access;
  Value* value;  // As in abi/hooks.h.
  static constexpr Rules rules{.name = "warpsan.check"};
};

// Checks an atomic and does it.
struct CheckedAtomic {
  Access access;
  Value* operand;
  Value* compare;
  Known<AtomicOp> op;
  Known<AtomicType> type;
  Known<bool> may_be_global;
  Known<bool> may_be_awaited;  // Some thread may spin on what it changes.
  static constexpr Rules rules{.name = "warpsan.atomic", .result = ir_type_of<std::uint64_t>};
};

struct FindRegion {
  Value* pointer;
  static constexpr Rules rules{.name = "warpsan.find_region",
                               .result = ir_type_of<void*>,
                               .hook = WARPSAN_HOOK(__warpsan_find_region),
                               .is_pure = true};
};

struct BadAccess {
  Value* address;
  Value* size;
  Value* alignment;
  Value* object;
  Value* limit;
  static constexpr Rules rules{
      .name = "warpsan.bad_access", .hook = WARPSAN_HOOK(__warpsan_bad_access), .site = SiteGoes::to_hook};
};

// ---- From instrument/: undefined values. abi/values.h explains the operands.

// A 32-bit member of abi::Block that hooks change.
struct BlockCounter {
  Known<std::uint64_t> offset;
  static constexpr Rules rules{.name = "warpsan.block_counter", .result = ir_type_of<std::uint32_t>};
};

struct LoadShadow {
  Value* address;
  Value* size;
  static constexpr Rules rules{.name = "warpsan.load_shadow",
                               .result = ir_type_of<std::uint64_t>,
                               .hook = WARPSAN_HOOK(__warpsan_load_shadow)};
};

struct FindOrigin {
  Value* address;
  Value* size;
  static constexpr Rules rules{.name = "warpsan.find_origin",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_find_origin),
                               .site = SiteGoes::to_hook};
};

struct StoreShadow {
  Value* address;
  Value* size;
  Value* start;
  Value* bits;
  Value* origin;
  static constexpr Rules rules{.name = "warpsan.store_shadow",
                               .hook = WARPSAN_HOOK(__warpsan_store_shadow),
                               .site = SiteGoes::to_hook};
};

struct CopyShadow {
  Value* address;
  Value* size;
  Value* start;
  Value* source;
  Value* site_of_source;
  static constexpr Rules rules{
      .name = "warpsan.copy_shadow", .hook = WARPSAN_HOOK(__warpsan_copy_shadow), .site = SiteGoes::to_hook};
};

struct UseUndefined {
  Value* origin;
  Known<abi::Use> use;
  static constexpr Rules rules{.name = "warpsan.use_undefined",
                               .hook = WARPSAN_HOOK(__warpsan_used_undefined),
                               .site = SiteGoes::to_hook};
};

// ---- From instrument/: waiting and taking turns. abi/hooks.h explains the operands.

struct TakeTurn {
  Value* address;
  static constexpr Rules rules{.name = "warpsan.take_turn",
                               .hook = WARPSAN_HOOK(__warpsan_inline_take_turn),
                               .site = SiteGoes::to_hook,
                               .waits = abi::Wait::turn};
};

// A WarpOperation whose value carries a taint, as does its result. See instrument/absent_lanes.h.
struct Meeting {
  WarpOperation operation;
  Value* taint;
  static constexpr Rules rules{.name = "warpsan.meeting",
                               .result = ir_type_of<abi::WarpResult>,
                               .hook = WARPSAN_HOOK(__warpsan_meet_warp),
                               .site = SiteGoes::to_thread,
                               .waits = abi::Wait::warp_operation};
};

struct CheckTaint {
  Value* taint;
  static constexpr Rules rules{
      .name = "warpsan.check_taint", .hook = WARPSAN_HOOK(__warpsan_inline_use), .site = SiteGoes::to_hook};
};

struct Converge {
  Value* position;
  Value* after_spin;
  static constexpr Rules rules{.name = "warpsan.converge",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_converge),
                               .site = SiteGoes::to_thread,
                               .waits = abi::Wait::convergence};
};

struct NoteWrite {
  Value* old;
  Value* value;
  static constexpr Rules rules{.name = "warpsan.note_write",
                               .hook = WARPSAN_HOOK(__warpsan_inline_note_write)};
};

struct PassLoop {
  Value* watch;
  Value* state;
  static constexpr Rules rules{.name = "warpsan.pass_loop",
                               .hook = WARPSAN_HOOK(__warpsan_pass_loop),
                               .site = SiteGoes::to_hook,
                               .waits = abi::Wait::loop};
};

struct LeaveLoop {
  Value* watch;
  static constexpr Rules rules{.name = "warpsan.leave_loop",
                               .hook = WARPSAN_HOOK(__warpsan_inline_leave_loop)};
};

// ---- From instrument/: the stack, and calls that were not inlined.

inline constexpr const char* has_calls = "it has calls that were not inlined";

struct CheckStack {
  Value* frame;
  Value* more_bytes;
  static constexpr Rules rules{.name = "warpsan.check_stack",
                               .hook = WARPSAN_HOOK(__warpsan_inline_stack),
                               .site = SiteGoes::to_hook,
                               .needs_threads = has_calls};
};

struct OverflowStack {
  static constexpr Rules rules{.name = "warpsan.overflow_stack",
                               .hook = WARPSAN_HOOK(__warpsan_stack_overflowed),
                               .site = SiteGoes::to_hook,
                               .ends_thread = true,
                               .needs_threads = "it is large"};
};

struct CheckCallee {
  Value* function;
  static constexpr Rules rules{.name = "warpsan.check_callee",
                               .hook = WARPSAN_HOOK(__warpsan_check_call),
                               .site = SiteGoes::to_hook,
                               .needs_threads = has_calls};
};

// Gives the thread's call path from before, for LeaveCall.
struct EnterCall {
  static constexpr Rules rules{.name = "warpsan.enter_call",
                               .result = ir_type_of<std::uint64_t>,
                               .hook = WARPSAN_HOOK(__warpsan_inline_enter_call),
                               .site = SiteGoes::to_hook,
                               .has_own_site = true,
                               .needs_threads = has_calls};
};

struct LeaveCall {
  Value* path;
  static constexpr Rules rules{.name = "warpsan.leave_call",
                               .hook = WARPSAN_HOOK(__warpsan_inline_leave_call),
                               .needs_threads = has_calls};
};

// ---- For --profile. See abi/profile_hooks.h.

inline constexpr const char* is_profiled = "it was compiled for a profile";

struct BeginCounting {
  static constexpr Rules rules{.name = "warpsan.begin_counting",
                               .hook = WARPSAN_HOOK(__warpsan_begin_counting),
                               .needs_threads = is_profiled};
};

struct NoteOperand {
  Value* operand;
  Value* size;
  static constexpr Rules rules{.name = "warpsan.note_operand",
                               .hook = WARPSAN_HOOK(__warpsan_note_operand),
                               .needs_threads = is_profiled};
};

struct GatherLanes {
  Converge point;
  static constexpr Rules rules{.name = "warpsan.gather_lanes",
                               .result = ir_type_of<std::uint32_t>,
                               .hook = WARPSAN_HOOK(__warpsan_gather_lanes),
                               .site = SiteGoes::to_thread,
                               .needs_threads = is_profiled};
};

struct CountAccess {
  Value* lanes;
  Value* width;
  static constexpr Rules rules{.name = "warpsan.count_access",
                               .hook = WARPSAN_HOOK(__warpsan_count_access),
                               .site = SiteGoes::to_hook,
                               .needs_threads = is_profiled};
};

struct CountBranch {
  Value* lanes;
  static constexpr Rules rules{.name = "warpsan.count_branch",
                               .hook = WARPSAN_HOOK(__warpsan_count_branch),
                               .site = SiteGoes::to_hook,
                               .needs_threads = is_profiled};
};

// ---- For -G. See abi/debug_hooks.h.

struct DebugEnter {
  static constexpr Rules rules{.name = "warpsan.debug_enter", .hook = WARPSAN_HOOK(__warpsan_debug_enter)};
};

struct DebugLeave {
  static constexpr Rules rules{.name = "warpsan.debug_leave", .hook = WARPSAN_HOOK(__warpsan_debug_leave)};
};

struct DebugWait {
  Known<abi::Wait> wait;
  Value* frame;
  Value* stack;
  static constexpr Rules rules{.name = "warpsan.debug_wait", .hook = WARPSAN_HOOK(__warpsan_debug_wait)};
};

struct DebugResume {
  static constexpr Rules rules{.name = "warpsan.debug_resume", .hook = WARPSAN_HOOK(__warpsan_debug_resume)};
};

struct DebugAccess {
  Value* address;
  Value* size;
  Known<std::uint32_t> flags;
  Known<std::uint32_t> line;
  Known<std::uint32_t> column;
  static constexpr Rules rules{.name = "warpsan.debug_access", .hook = WARPSAN_HOOK(__warpsan_debug_access)};
};

// ---- Only in the copy of a kernel that becomes code for whole warps.

struct Lane {
  static constexpr Rules rules{.name = "warpsan.lane", .result = ir_type_of<std::uint32_t>, .is_pure = true};
};

// A PassLoop, once each lane has compared its state. See __warpsan_warp_pass_loop.
struct WarpPass {
  Value* repeats;
  Value* is_late;
  static constexpr Rules rules{.name = "warpsan.warp_pass"};
};

// A Check together with its load or store, which a warp does for all lanes at once. The bytes come in pieces,
// such as the four floats of a float4: a load returns them as a struct, and a store has them as further
// operands.
struct FusedAccess {
  Access access;
  Known<std::uint32_t> number;  // Its place in abi::Kernel::warp_sites.
  Value* offsets;               // Of the pieces: a constant struct.
  static constexpr Rules rules{.name = "warpsan.fused"};
};

template <class... Ops>
struct List {};

using All =
    List<Marker, Unset, NonCoherent, Atomic, Fence, Barrier, WarpOperation, GridArrival, ActiveMask,
         ReadSpecial, SpaceOf, AsyncCopy, AsyncCommit, AsyncWait, CallRuntime, Sleep, Return, Exit, Trap,
         Unsupported, Misaligned, BadWidth, Unchecked, Mbarrier, ClusterBarrier, MapToBlock, ProxyFence,
         BulkLoad, BulkStore, OrderBulkCopies, WarpgroupProduct, OrderProducts, UseAccumulator, GiveFragments,
         TakeFragment, ControlDependency, FailAssertion, FailHostAssertion, Printf, Malloc, Free, ThreadIndex,
         BlockField, Check, CheckedAtomic, FindRegion, BadAccess, BlockCounter, LoadShadow, FindOrigin,
         StoreShadow, CopyShadow, UseUndefined, TakeTurn, Meeting, CheckTaint, Converge, NoteWrite, PassLoop,
         LeaveLoop, CheckStack, OverflowStack, CheckCallee, EnterCall, LeaveCall, BeginCounting, NoteOperand,
         GatherLanes, CountAccess, CountBranch, DebugEnter, DebugLeave, DebugWait, DebugResume, DebugAccess,
         Lane, WarpPass, FusedAccess>;

// Where lanes wait for one another.
inline bool is_meeting(const Value* value) { return is<Barrier, Meeting>(value); }

// Whether it asks if an mbarrier or the cluster's barrier is complete.
inline bool tests_barrier(const Value* value) {
  if (const auto use = match<Mbarrier>(value)) return *use->op >= abi::MbarrierOp::test_parity;
  const auto use = match<ClusterBarrier>(value);
  return use && *use->op == abi::ClusterOp::test;
}

// Of a Check, a CheckedAtomic or a FusedAccess, which all start with these operands.
std::optional<Call<Access>> access_of(const Value* value);
// An Atomic whose choices are all constant.
std::optional<Call<Atomic>> atomic_of(const Value* value);

}  // namespace warpsan::compiler::op
