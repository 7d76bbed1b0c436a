// The operations of a GPU that plain C++ cannot express.
//
// The CUDA headers, inline PTX and clang's NVVM builtins all reduce to calls of these functions, and the
// compiler turns each call into a hook. A parameter of enum type must be a constant at the call, once every
// caller is inlined. The file is installed as <warpsan/primitives.h>, so it is C++11 and includes nothing.
#pragma once

namespace warpsan {

enum class Scope : int { block, cluster, device, system };
enum class Order : int { relaxed, acquire, release, acq_rel, seq_cst };

// `wrap_increment` and `wrap_decrement` are PTX's inc and dec.
enum class AtomicOp : int {
  load,
  store,
  exchange,
  compare_exchange,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  wrap_increment,
  wrap_decrement
};
enum class AtomicType : int { u8, u16, u32, s32, u64, s64, f32, f64, f16, f16x2, bf16, bf16x2 };

constexpr unsigned size_of(AtomicType type) {
  return type == AtomicType::u8                                                           ? 1
         : type == AtomicType::u16 || type == AtomicType::f16 || type == AtomicType::bf16 ? 2
         : type == AtomicType::u64 || type == AtomicType::s64 || type == AtomicType::f64  ? 8
                                                                                          : 4;
}

// `count`, `all` and `any` are bar.red's popc, and, or.
enum class BarrierOp : int { sync, arrive, count, all, any };

// Aligned is `bar.*` and `barrier.*.aligned`: all threads must come through one instruction.
enum class Alignment : int { unaligned, aligned };

enum class WarpOp : int {
  sync,
  // PTX shfl of a 32-bit `value` with operands b and c. The result has PTX's predicate in bit 32.
  shuffle_index,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  // Votes on `value != 0`.
  ballot,
  all,
  any,
  uniform,
  // On all 64 bits of `value`. `match_all` gives the mask of the lanes that took part, or 0.
  match_any,
  match_all,
  // On 32 bits.
  reduce_add,
  reduce_min_signed,
  reduce_min_unsigned,
  reduce_max_signed,
  reduce_max_unsigned,
  reduce_and,
  reduce_or,
  reduce_xor
};

enum class Special : int {
  thread_x,
  thread_y,
  thread_z,
  block_dim_x,
  block_dim_y,
  block_dim_z,
  block_x,
  block_y,
  block_z,
  grid_dim_x,
  grid_dim_y,
  grid_dim_z,
  lane,
  warp,
  multiprocessor,
  multiprocessor_count,
  grid_id,
  dynamic_shared_bytes,
  total_shared_bytes,
  clock,         // Virtual cycles.
  global_timer,  // Virtual nanoseconds.
  // The generic address of shared-space address 0. Local, global and constant addresses are generic already.
  shared_window,
  // In a cooperative launch, the address of 64 zeroed bytes of global memory for the grid barrier; else 0.
  grid_workspace,
  cluster_dim_x,
  cluster_dim_y,
  cluster_dim_z,
  has_explicit_cluster
};

// `cluster` is the shared memory of another block.
enum class Space : int { global, shared, constant, local, cluster };

// What a kernel can ask of the CUDA runtime. The arguments are those of the CUDA function, unless listed.
enum class RuntimeCall : int {
  launch,  // stream, kernel, parameters, &grid, &block, shared bytes
  copy,    // stream, &cudaMemcpy3DParms
  fill,    // stream, &cudaPitchedPtr, &cudaExtent, value
  synchronize,
  create_stream,
  destroy_stream,
  create_event,
  destroy_event,
  record_event,    // stream, event
  wait_for_event,  // stream, event
  get_last_error,
  peek_at_last_error,
  set_last_error,
  error_name,
  error_string,
  device,
  device_count,
  device_attribute,
  device_limit,
  cache_config,
  kernel_attributes,
  occupancy
};

}  // namespace warpsan

#if defined(__CUDA__)
extern "C" {

// Values travel as their bits, zero-extended. Returns the old value; `compare` is for compare_exchange.
__attribute__((device)) unsigned long long __warpsan_atomic(const volatile void* address,
                                                            unsigned long long operand,
                                                            unsigned long long compare, warpsan::AtomicOp op,
                                                            warpsan::AtomicType type, warpsan::Order order,
                                                            warpsan::Scope scope);
__attribute__((device)) void __warpsan_fence(warpsan::Order order, warpsan::Scope scope);

// `threads` is 0 for the whole block.
__attribute__((device)) unsigned __warpsan_barrier(unsigned number, unsigned threads, unsigned predicate,
                                                   warpsan::BarrierOp op, warpsan::Alignment alignment);

// One thread of each block calls this in grid.sync(), just after its arrival is counted. It makes the checks
// cheaper, and orders nothing that the barrier's own atomics do not.
__attribute__((device)) void __warpsan_grid_arrival(unsigned long long round);

// The maskless operations before sm_70 pass `__warpsan_active_mask()` as their mask.
__attribute__((device)) unsigned long long __warpsan_warp(unsigned mask, unsigned long long value, unsigned b,
                                                          unsigned c, warpsan::WarpOp op);
__attribute__((device)) unsigned __warpsan_active_mask();

__attribute__((device)) unsigned long long __warpsan_special(warpsan::Special which);
__attribute__((device)) warpsan::Space __warpsan_space_of(const void* address);

// Returns `address`. The caller's own loads through the result go through the read-only cache.
__attribute__((device)) const void* __warpsan_non_coherent(const volatile void* address);

// cp.async: `size` is 4, 8 or 16, of which `source_size` bytes are read and the rest are zero.
__attribute__((device)) void __warpsan_async_copy(void* shared, const void* global, unsigned size,
                                                  unsigned source_size);
__attribute__((device)) void __warpsan_async_commit();
// Completes all committed groups but the newest `keep`.
__attribute__((device)) void __warpsan_async_wait(unsigned keep);

// Returns a cudaError_t. `arguments` and `result` are local variables.
__attribute__((device)) int __warpsan_runtime(warpsan::RuntimeCall which, const unsigned long long* arguments,
                                              void* result);

__attribute__((device)) void __warpsan_sleep(unsigned nanoseconds);
__attribute__((device, noreturn)) void __warpsan_exit();
__attribute__((device, noreturn)) void __warpsan_trap();
// These report what CUDA leaves undefined: an access of `size` bytes at an address that is no multiple of
// that, and a shuffle whose width is no power of two up to 32.
__attribute__((device)) void __warpsan_misaligned(unsigned long long address, unsigned size);
__attribute__((device)) void __warpsan_bad_width(int width);
// Ends the launch with an `unsupported` finding at the user's line. `what` names the construct.
__attribute__((device, noreturn)) void __warpsan_unsupported(const char* what);
}
#endif
