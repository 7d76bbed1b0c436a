// The hooks for clusters, mbarriers, bulk copies and the tensor cores, and the forms of their operands.
//
// Addresses are generic. docs/reference/hopper.md says what these instructions order.
#pragma once

#include <array>
#include <cstdint>

#include "abi/primitives.h"
#include "abi/thread.h"

namespace warpsan::abi {

// The shared memory of a cluster's block starts at its rank, shifted by this.
inline constexpr unsigned cluster_rank_shift = 24;
inline constexpr unsigned max_cluster_blocks = 16;
inline constexpr unsigned warpgroup_size = 4 * warp_size;

enum class MbarrierOp : std::uint32_t {
  init,
  invalidate,
  arrive,  // `count` times, after expecting `bytes` more. Gives the state from before.
  arrive_and_drop,
  expect_bytes,
  complete_bytes,
  test_parity,  // Whether the phase whose parity is `count` is over.
  test_state    // The same for a state that an arrival has given.
};
// Such a state has the phase above this bit, and the pending arrivals below.
inline constexpr unsigned mbarrier_phase_shift = 32;

enum class ClusterOp : std::uint32_t { arrive, test };

// A *proxy* is a way to memory. Ordinary loads and stores take the generic one, bulk copies and wgmma the
// asynchronous one, and the reads of tensor maps a third.
enum class ProxyFence : std::uint32_t {
  all,
  shared,
  global,
  mbarrier_init,
  release_tensor_map,
  acquire_tensor_map
};

enum class GroupOp : std::uint32_t { commit, wait, wait_for_reads, fence };

// Up to `tf32_ftz`, these have the numbers of tensormap.replace.
enum class Element : std::uint8_t {
  u8,
  u16,
  u32,
  s32,
  u64,
  s64,
  f16,
  f32,
  f32_ftz,
  f64,
  bf16,
  tf32,
  tf32_ftz,
  s8,
  s4,
  u4,
  b1,
  e4m3,
  e5m2
};

constexpr unsigned bits_of(Element element) {
  constexpr std::array<std::uint8_t, 19> bits{8,  16, 32, 32, 64, 64, 16, 32, 32, 64,
                                              16, 32, 32, 8,  4,  4,  1,  8,  8};
  return bits[static_cast<unsigned>(element)];
}

enum class Route : std::uint8_t {
  global_to_shared,
  shared_to_global,
  shared_to_cluster,
  registers_to_cluster
};

// What the modifiers of a copy say.
struct alignas(8) CopyForm {
  Route route;
  std::uint8_t dimensions = 0;  // 0 without a tensor map.
  bool is_im2col = false;
  bool multicasts = false;
  std::uint8_t operation = static_cast<std::uint8_t>(AtomicOp::store);  // Any other makes it a reduction,
  Element element = Element::u8;                                        // which has a type.
  std::uint16_t unused = 0;
};

struct BulkCopy {
  CopyForm form;
  std::uint64_t target;  // One of these two is the tensor map, if there is one.
  std::uint64_t source;
  std::uint64_t size;
  std::uint64_t mbarrier;
  std::uint64_t blocks;  // Of a multicast: a bit for each rank.
  std::array<std::int64_t, 5> coordinates;
  std::array<std::uint64_t, 3> offsets;  // For im2col.
  std::array<std::uint64_t, 2> registers;
};

// D = A * B + C, where A has `rows` rows and B has 8 * `column_groups` columns.
struct alignas(8) ProductForm {
  static constexpr std::uint8_t saturates = 1, negates = 2, transposes_a = 4, transposes_b = 8,
                                has_a_in_registers = 16;

  std::uint8_t rows;
  std::uint8_t column_groups;
  std::uint8_t depth_bytes;  // Of a row of A.
  Element a, b, c, d;
  std::uint8_t flags = 0;
};

// The registers of one thread for a wgmma: the accumulators follow those of A.
inline constexpr unsigned registers_of_a = 4;

}  // namespace warpsan::abi

namespace warpsan {
extern "C" {

std::uint64_t __warpsan_use_mbarrier(abi::Thread* thread, void* address, abi::MbarrierOp op,
                                     std::uint64_t count, std::uint32_t bytes, Order order, Scope scope,
                                     std::uint32_t site);
// A test gives whether the barrier that the thread has arrived at is complete.
std::uint32_t __warpsan_use_cluster_barrier(abi::Thread* thread, abi::ClusterOp op, Order order,
                                            std::uint32_t site);
// mapa, for an address in the shared space.
std::uint32_t __warpsan_map_to_block(abi::Thread* thread, std::uint32_t address, std::uint32_t rank);
void __warpsan_pass_proxy_fence(abi::Thread* thread, abi::ProxyFence fence);

void __warpsan_start_bulk_copy(abi::Thread* thread, const abi::BulkCopy* copy, std::uint32_t site);
// A wait completes all committed groups but the newest `keep`.
void __warpsan_order_bulk_copies(abi::Thread* thread, abi::GroupOp op, std::uint32_t keep,
                                 std::uint32_t site);

// wgmma. `a` and `b` are descriptors. Returns a *ticket*, the product's number in its warpgroup, and `ticket`
// is that of the product which gave the accumulators, or 0.
std::uint32_t __warpsan_start_product(abi::Thread* thread, std::uint32_t* registers, std::uint64_t form,
                                      std::uint64_t a, std::uint64_t b, std::uint32_t accumulates,
                                      std::uint32_t ticket, std::uint32_t site);
void __warpsan_order_products(abi::Thread* thread, abi::GroupOp op, std::uint32_t keep, std::uint32_t site);
void __warpsan_use_accumulator(abi::Thread* thread, std::uint32_t ticket, std::uint32_t site);

// mma. Each lane gives its registers, two to a word. Once the warp has met, each takes the words of its
// result.
void __warpsan_give_fragments(abi::Thread* thread, std::uint64_t a_low, std::uint64_t a_high, std::uint64_t b,
                              std::uint64_t c_low, std::uint64_t c_high);
std::uint64_t __warpsan_take_fragment(abi::Thread* thread, std::uint64_t form, std::uint32_t word,
                                      std::uint32_t lanes, std::uint32_t site);

// griddepcontrol.wait, or else launch_dependents.
void __warpsan_control_dependency(abi::Thread* thread, std::uint32_t waits);
}
}  // namespace warpsan
