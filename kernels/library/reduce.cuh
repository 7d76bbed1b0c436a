// Three reductions. Each sets `*result`, in device memory, to `identity` combined by `op` with every element,
// converted to the result's type. `op` must be associative and commutative.
//
// The order of the operations depends only on the count, the grid and the alignment of `data`, so a sum of
// floats repeats exactly.
#pragma once

#include "collectives.cuh"

namespace kernels {
namespace detail {

constexpr std::size_t kReducedByThread = 16;  // Fewer are not worth another block.

// The result is in thread 0.
template <class Block, class In, class Out, class Op>
__device__ Out reduce_blocks_share(const In* data, std::size_t count, Out identity, Op op) {
  Out value = identity;
  for_each_in_grid(data, count, [&](const In& element) { value = op(value, static_cast<Out>(element)); });
  return Block::reduce(value, op);
}

template <int kBlock, class In, class Out, class Op>
__global__ void __launch_bounds__(kBlock)
    reduce_each_block(const In* data, std::size_t count, Out identity, Op op, Out* of_blocks) {
  const Out value = reduce_blocks_share<TreeReduction<kBlock>>(data, count, identity, op);
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = value;
}

template <int kBlock, class Block, class In, class Out, class Op>
__global__ void __launch_bounds__(kBlock)
    reduce_in_one_launch(const In* data, std::size_t count, Out identity, Op op, Out* of_blocks,
                         unsigned* arrived, Out* result) {
  Out value = reduce_blocks_share<Block>(data, count, identity, op);
  if (threadIdx.x == 0) of_blocks[blockIdx.x] = value;
  if (!is_last_block(arrived)) return;
  value = identity;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kBlock) value = op(value, of_blocks[block]);
  value = Block::reduce(value, op);
  if (threadIdx.x == 0) *result = value;
}

template <int kBlock, class Block, class In, class Out, class Op>
void reduce_with_last_block(Context& context, const In* data, std::size_t count, Out* result, Out identity,
                            Op op) {
  const auto kernel = reduce_in_one_launch<kBlock, Block, In, Out, Op>;
  const unsigned grid = context.grid_for(kernel, kBlock, divide_up(count, kBlock * kReducedByThread));
  ScratchLayout layout;
  const auto arrived = layout.add<unsigned>(1);
  const auto of_blocks = layout.add<Out>(grid);
  std::byte* scratch = context.scratch(layout.bytes());
  check(cudaMemsetAsync(arrived.in(scratch), 0, sizeof(unsigned), context.stream()));
  kernel<<<grid, kBlock, 0, context.stream()>>>(data, count, identity, op, of_blocks.in(scratch),
                                                arrived.in(scratch), result);
  check(cudaGetLastError());
}

}  // namespace detail

// The first launch leaves a value for each block, and the second reduces those.
template <int kBlock = 256, class In, class Out, class Op = Plus>
void reduce_two_kernels(Context& context, const In* data, std::size_t count, Out* result,
                        Exactly<Out> identity = {}, Op op = {}) {
  const auto kernel = detail::reduce_each_block<kBlock, In, Out, Op>;
  const unsigned grid = context.grid_for(kernel, kBlock, divide_up(count, kBlock * detail::kReducedByThread));
  auto* of_blocks = reinterpret_cast<Out*>(context.scratch(grid * sizeof(Out)));
  kernel<<<grid, kBlock, 0, context.stream()>>>(data, count, identity, op, of_blocks);
  detail::reduce_each_block<kBlock, Out, Out, Op>
      <<<1, kBlock, 0, context.stream()>>>(of_blocks, grid, identity, op, result);
  check(cudaGetLastError());
}

// One launch, in which the block that finishes last reduces the values of all.
template <int kBlock = 256, class In, class Out, class Op = Plus>
void reduce_last_block(Context& context, const In* data, std::size_t count, Out* result,
                       Exactly<Out> identity = {}, Op op = {}) {
  detail::reduce_with_last_block<kBlock, TreeReduction<kBlock>>(context, data, count, result, identity, op);
}

// The same with shuffles in the place of the tree. `kBlock` is a multiple of 32.
template <int kBlock = 256, class In, class Out, class Op = Plus>
void reduce_shuffles(Context& context, const In* data, std::size_t count, Out* result,
                     Exactly<Out> identity = {}, Op op = {}) {
  detail::reduce_with_last_block<kBlock, ShuffleReduction<kBlock>>(context, data, count, result, identity,
                                                                   op);
}

}  // namespace kernels
