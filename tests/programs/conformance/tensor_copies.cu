// Tensor copies: every rank, swizzle and fill, element strides, im2col, stores, reductions, and what the driver refuses.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90 -lcuda
#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kShared = 8192, kGlobal = 1 << 16;
enum Mode { load, load_im2col, store, store_im2col, add, minimum };

struct Copy {
  Mode mode;
  int rank, bytes, start, at[5];
  unsigned short offsets[3];
};

#define C1 "{%3}"
#define C2 "{%3, %4}"
#define C3 "{%3, %4, %5}"
#define C4 "{%3, %4, %5, %6}"
#define C5 "{%3, %4, %5, %6, %7}"
#define PTX(text) \
  asm volatile(text ::"r"(tile), "l"(&map), "r"(barrier), "r"(c.at[0]), "r"(c.at[1]), "r"(c.at[2]), "r"(c.at[3]), "r"(c.at[4]), \
               "h"(c.offsets[0]), "h"(c.offsets[1]), "h"(c.offsets[2]) : "memory")
#define TILED(n)                                                                                                      \
  if (c.rank == n && c.mode == load) PTX("cp.async.bulk.tensor." #n "d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, " C##n "], [%2];"); \
  if (c.rank == n && c.mode == store) PTX("cp.async.bulk.tensor." #n "d.global.shared::cta.bulk_group [%1, " C##n "], [%0];");
#define IM2COL(n, offsets)                                                                                            \
  if (c.rank == n && c.mode == load_im2col) PTX("cp.async.bulk.tensor." #n "d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes [%0], [%1, " C##n "], [%2], " offsets ";"); \
  if (c.rank == n && c.mode == store_im2col) PTX("cp.async.bulk.tensor." #n "d.global.shared::cta.im2col_no_offs.bulk_group [%1, " C##n "], [%0];");

__global__ void run(const __grid_constant__ CUtensorMap map, Copy c, unsigned short* seen, unsigned* arrived) {
  __shared__ alignas(1024) unsigned short tiles[kShared / 2];
  __shared__ std::uint64_t full;
  const unsigned tile = __cvta_generic_to_shared(tiles) + c.start, barrier = __cvta_generic_to_shared(&full);
  for (int i = 0; i < kShared / 2; ++i) tiles[i] = 0x4000 + i * 5 % 2048;
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(c.mode < store ? c.bytes : 0) : "memory");
  TILED(1) TILED(2) TILED(3) TILED(4) TILED(5) IM2COL(3, "{%8}") IM2COL(4, "{%8, %9}") IM2COL(5, "{%8, %9, %10}")
  if (c.mode == add) PTX("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%1, " C2 "], [%0];");
  if (c.mode == minimum) PTX("cp.reduce.async.bulk.tensor.2d.global.shared::cta.min.bulk_group [%1, " C2 "], [%0];");
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  unsigned done = 0;
  for (int tries = 0; tries < 2000000 && done == 0; ++tries)
    asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier) : "memory");
  *arrived = done;
  for (int i = 0; i < kShared / 2; ++i) seen[i] = tiles[i];
}

struct Map {
  int type = CU_TENSOR_MAP_DATA_TYPE_UINT16, swizzle = 0, fill = 0, rank = 2, offset = 0;
  cuuint64_t sizes[5] = {75, 9, 4, 3, 2}, strides[4] = {160, 1600, 6400, 19200};
  cuuint32_t box[5] = {16, 4, 2, 2, 2}, steps[5] = {1, 1, 1, 1, 1};
  int pixels = 0, lower[3] = {}, upper[3] = {};
};

unsigned short *global, *seen;
unsigned* arrived;

CUresult encode(CUtensorMap& map, const Map& m) {
  const auto type = static_cast<CUtensorMapDataType>(m.type);
  const auto swizzle = static_cast<CUtensorMapSwizzle>(m.swizzle);
  const auto fill = static_cast<CUtensorMapFloatOOBfill>(m.fill);
  if (m.pixels != 0)
    return cuTensorMapEncodeIm2col(&map, type, m.rank, global + m.offset, m.sizes, m.strides, m.lower, m.upper, m.box[0], m.pixels, m.steps,
                                   CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
  return cuTensorMapEncodeTiled(&map, type, m.rank, global + m.offset, m.sizes, m.strides, m.box, m.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
                                CU_TENSOR_MAP_L2_PROMOTION_NONE, fill);
}

void show(const char* name, int number, const Map& m, Copy copy) {
  for (int i = 0; i < kGlobal / 2; ++i) global[i] = 0x3000 + i % 0x1fff;
  alignas(64) CUtensorMap map;
  if (const CUresult error = encode(map, m)) return void(std::printf("%s %d: refused with %d\n", name, number, error));
  copy.rank = m.rank;
  run<<<1, 1>>>(map, copy, seen, arrived);
  const cudaError_t error = cudaDeviceSynchronize();
  if (error != cudaSuccess) return void(std::printf("%s %d: error %d\n", name, number, error));
  const unsigned short* result = copy.mode < store ? seen : global;
  unsigned hash = 0;
  for (int i = 0; i < (copy.mode < store ? kShared : kGlobal) / 2; ++i) hash = hash * 16777619 + result[i] + (hash >> 9);
  std::printf("%s %d: arrived %u, hash %08x,", name, number, *arrived, hash);
  for (int i : {0, 1, 2, 3, 8, 16, 24, 32, 48, 64, 72, 80, 128, 192}) std::printf(" %04x", result[copy.start / 2 + i]);
  std::puts("");
}

template <class Change>
Map with(Change change) {
  Map map;
  change(map);
  return map;
}

int main() {
  cudaMallocManaged(&global, kGlobal);
  cudaMallocManaged(&seen, kShared);
  cudaMallocManaged(&arrived, 4);
  for (int rank = 1; rank <= 5; ++rank) {
    const Map map = with([&](Map& m) { m.rank = rank; });
    show("load", rank, map, {load, 0, rank == 1 ? 32 : 32 << rank, 0, {8, 1, 1, 1, 0}});
    show("load over the edges", rank, map, {load, 0, rank == 1 ? 32 : 32 << rank, 0, {64, -1, 3, -1, 1}});
    show("store", rank, map, {store, 0, 0, 0, {64, 7, 3, 1, 0}});
  }
  for (int swizzle = 1; swizzle <= 3; ++swizzle) {
    Map map = with([&](Map& m) { m.swizzle = swizzle, m.box[0] = 8 << swizzle, m.box[1] = 11; });
    show("swizzle", swizzle, map, {load, 0, 11 * 16 << swizzle, 0, {-8, 0}});
    show("swizzle from row 3", swizzle, map, {load, 0, 11 * 16 << swizzle, 384, {8, 0}});
    show("swizzled store", swizzle, map, {store, 0, 0, 0, {0, 0}});
    map.box[0] = 8;
    show("narrow rows", swizzle, map, {load, 0, 11 * 16, 0, {0, 0}});
  }
  for (int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16; type <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ; ++type) {
    const int size = type == CU_TENSOR_MAP_DATA_TYPE_FLOAT64 ? 8 : type == 6 || type == 9 ? 2 : 4;
    const Map map = with([&](Map& m) { m.type = type, m.fill = 1, m.sizes[0] = 160 / size, m.box[0] = 64 / size; });
    show("NaN", type, map, {load, 0, 256, 0, {-16 / size, 0}});
  }
  for (int type : {2, 3, 6, 7, 9}) {
    const Map map = with([&](Map& m) { m.type = type, m.sizes[0] = 40; });
    show("add", type, map, {add, 0, 0, 0, {0, 0}});
    if (type != 7) show("min", type, map, {minimum, 0, 0, 0, {0, 0}});
  }
  show("row stride", 3, with([](Map& m) { m.steps[1] = 3, m.box[1] = 7; }), {load, 0, 96, 0, {0, 1}});
  show("element stride", 2, with([](Map& m) { m.steps[0] = 2; }), {load, 0, 128, 0, {0, 1}});
  for (int rank = 3; rank <= 5; ++rank) {
    Map map = with([&](Map& m) { m.rank = rank, m.pixels = 40; });
    show("im2col", rank, map, {load_im2col, 0, 40 * 32, 0, {16, 2, 1, 0, 0}});
    show("im2col store", rank, map, {store_im2col, 0, 0, 0, {16, 2, 1, 0, 0}});
    map.lower[0] = -1, map.lower[1] = -2, map.upper[0] = -2, map.upper[1] = 1, map.steps[1] = 2, map.swizzle = 1;
    show("im2col with corners", rank, map, {load_im2col, 0, 40 * 32, 0, {64, 1, 0, 0, 0}, {2, 1, 0}});
  }

  const Map doubtful[] = {
      with([](Map& m) { m.rank = 0; }), with([](Map& m) { m.offset = 4; }), with([](Map& m) { m.sizes[1] = 0; }),
      with([](Map& m) { m.sizes[1] = 1ULL << 32; }), with([](Map& m) { m.sizes[1] = (1ULL << 32) + 1; }), with([](Map& m) { m.strides[0] = 168; }),
      with([](Map& m) { m.strides[0] = 16; }), with([](Map& m) { m.strides[0] = 0; }), with([](Map& m) { m.strides[0] = 1ULL << 40; }),
      with([](Map& m) { m.box[1] = 257; }), with([](Map& m) { m.box[1] = 0; }), with([](Map& m) { m.box[0] = 12; }), with([](Map& m) { m.box[0] = 256; }),
      with([](Map& m) { m.steps[1] = 9; }), with([](Map& m) { m.steps[0] = 0; }), with([](Map& m) { m.swizzle = 1, m.box[0] = 24; }),
      with([](Map& m) { m.swizzle = 4; }), with([](Map& m) { m.fill = 1; }), with([](Map& m) { m.type = 13; }),
      with([](Map& m) { m.rank = 3, m.box[0] = m.box[1] = 256; }), with([](Map& m) { m.rank = 3, m.box[0] = 256, m.box[1] = 228; }),
      with([](Map& m) { m.pixels = 8; }), with([](Map& m) { m.rank = 3, m.pixels = 1025; }), with([](Map& m) { m.rank = 4, m.pixels = 8, m.lower[0] = -129; }),
      with([](Map& m) { m.rank = 5, m.pixels = 8, m.upper[0] = 16; }), with([](Map& m) { m.rank = 3, m.pixels = 8, m.lower[0] = 9; })};
  std::printf("encoded:");
  alignas(64) CUtensorMap map;
  for (const Map& each : doubtful) std::printf(" %d", encode(map, each));
  std::puts("");
}
