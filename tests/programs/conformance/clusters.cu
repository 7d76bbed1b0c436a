// Clusters: their registers and limits, distributed shared memory, copies and stores between blocks, and tensormap.replace.
// expect: clean
// may-warn: api-error
// flags: -gencode=arch=compute_90a,code=sm_90a -lcuda
#include <cooperative_groups.h>
#include <cuda.h>

#include <cstdio>

namespace cg = cooperative_groups;

__device__ unsigned at(const void* pointer) { return __cvta_generic_to_shared(pointer); }
__device__ void wait(unsigned barrier, unsigned parity) {
  for (unsigned done = 0; !done;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(done) : "r"(barrier), "r"(parity) : "memory");
}

__global__ void places(int* out) {
  const cg::cluster_group cluster = cg::this_cluster();
  __shared__ int sum;
  sum = 0;
  cluster.sync();
  int* first = cluster.map_shared_rank(&sum, 0);
  atomicAdd(first, blockIdx.x + 10 * blockIdx.y);
  cluster.sync();
  int* own = out + 8 * (blockIdx.y * gridDim.x + blockIdx.x);
  own[0] = cluster.block_rank(), own[1] = cluster.num_blocks(), own[2] = cg::this_grid().cluster_rank(), own[3] = cluster.block_index().y;
  own[4] = *first, own[5] = cluster.query_shared_rank(&sum), own[6] = __isShared(first) + 2 * __isClusterShared(first), own[7] = __clusterDimIsSpecified();
  cluster.sync();
}

__global__ void __cluster_dims__(2) exchange(const int* in, int* out) {
  __shared__ alignas(16) int words[20];
  __shared__ unsigned long long full;
  const unsigned rank = cg::this_cluster().block_rank();
  for (int i = 0; i < 20; ++i) words[i] = 100 * rank + i;
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(at(&full)) : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 60;" ::"r"(at(&full)) : "memory");
  cg::this_cluster().sync();
  unsigned other, barrier;
  asm("mapa.shared::cluster.u32 %0, %2, %4; mapa.shared::cluster.u32 %1, %3, %4;" : "=&r"(other), "=r"(barrier) : "r"(at(words)), "r"(at(&full)), "r"(rank ^ 1));
  asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0 + 16], [%1], 16, [%2];"
               "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.s32 [%0 + 32], [%1], 16, [%2];"
               "st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0 + 48], {%3, %3}, [%2];"
               "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 [%0 + 56], %3, [%2];"
               ::"r"(other), "r"(at(words)), "r"(barrier), "r"(7 + rank) : "memory");
  if (rank == 0)
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 16, [%2], %3;"
                 ::"r"(at(words + 16)), "l"(in), "r"(at(&full)), "h"(static_cast<unsigned short>(3)) : "memory");
  wait(at(&full), 0);
  for (int i = 0; i < 20; ++i) out[20 * rank + i] = words[i];
  cg::this_cluster().sync();
}

__global__ void retarget(const CUtensorMap* model, CUtensorMap* changed, const int* in, int* out) {
  __shared__ alignas(128) CUtensorMap map;
  __shared__ alignas(128) int box[8];
  __shared__ unsigned long long full;
  if (threadIdx.x == 0) {
    map = *model;
    asm volatile("tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;"
                 "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 0, 3;"
                 "tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 0, %2;" ::"r"(at(&map)), "l"(in + 4), "l"(48ULL) : "memory");
  }
  __syncwarp();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
               "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(changed), "r"(at(&map)) : "memory");
  if (threadIdx.x != 0) return;
  asm volatile("mbarrier.init.shared.b64 [%2], 1; fence.proxy.async; mbarrier.arrive.expect_tx.shared.b64 _, [%2], 32;"
               "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%3, %3}], [%2];"
               ::"r"(at(box)), "l"(changed), "r"(at(&full)), "r"(0) : "memory");
  wait(at(&full), 0);
  for (int i = 0; i < 8; ++i) out[i] = box[i];
}

int *in, *out;

void print(const char* name, int count) {
  std::printf("%s: %d,", name, cudaGetLastError() + cudaDeviceSynchronize());
  for (int i = 0; i < count; ++i) std::printf(" %d", out[i]);
  std::puts("");
}

template <class Kernel, class... Arguments>
int launch(Kernel kernel, dim3 grid, dim3 cluster, Arguments... arguments) {
  cudaLaunchAttribute attribute{cudaLaunchAttributeClusterDimension};
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config{grid, 1, 0, nullptr, &attribute, 1};
  const cudaError_t error = cudaLaunchKernelEx(&config, kernel, arguments...);
  cudaGetLastError();
  return error;
}

int main() {
  cudaMallocManaged(&in, 256);
  cudaMallocManaged(&out, 1024);
  for (int i = 0; i < 64; ++i) in[i] = 1000 + i;
  places<<<2, 1>>>(out);
  print("no cluster", 16);
  launch(places, dim3(4, 2), dim3(2, 2), out);
  print("2x2", 64);
  exchange<<<2, 1>>>(in, out);
  print("exchange", 40);

  CUtensorMap* maps;
  cudaMallocManaged(&maps, 2 * sizeof *maps);
  const cuuint64_t sizes[] = {8, 4}, stride = 32;
  const cuuint32_t box[] = {4, 2}, steps[] = {1, 1};
  cuTensorMapEncodeTiled(maps, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, in, sizes, &stride, box, steps, {}, {}, {}, {});
  retarget<<<1, 32>>>(maps, maps + 1, in, out);
  print("replace", 8);

  std::printf("odd grid: %d\n", launch(places, 3, 2, out));
  std::printf("16 blocks: %d\n", launch(places, 16, 16, out));
  std::printf("other than compiled: %d\n", launch(exchange, 4, 4, in, out));
  cudaFuncSetAttribute(places, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  std::printf("16 blocks, allowed: %d\n", launch(places, 16, 16, out));
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, exchange);
  std::printf("attributes: %d %d %d %d\n", attributes.clusterDimMustBeSet, attributes.requiredClusterWidth, attributes.requiredClusterHeight, attributes.requiredClusterDepth);
  int size = 0;
  const cudaLaunchConfig_t config{16, 32};
  cudaOccupancyMaxPotentialClusterSize(&size, places, &config);
  std::printf("largest: %d\n", size);
  return cudaDeviceSynchronize();
}
