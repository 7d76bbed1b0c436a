// Inputs that are the same on every machine, and small jobs for the queue and the pipeline.
#pragma once

#include <cstdint>
#include <vector>

#include "../library/work_queue.cuh"

// Sebastiano Vigna's SplitMix64, by position.
inline std::uint64_t random_bits(std::uint64_t i) {
  std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

inline double random_fraction(std::uint64_t i) {
  return static_cast<double>(random_bits(i) >> 40) / (1 << 24);
}

template <class T, class Make>
std::vector<T> generate(std::size_t count, Make make) {
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(make(i));
  return values;
}

// Queens on the first rows of a board, as the squares of the next row that they attack.
struct Board {
  unsigned columns, rising, falling;
};

struct PlaceQueens {
  __device__ void operator()(const Board& board, const kernels::Queue<Board>& queue) const {
    const unsigned all = (1U << size) - 1;
    if (board.columns == all) atomicAdd(solutions, 1U);
    for (unsigned free = all & ~(board.columns | board.rising | board.falling); free != 0; free &= free - 1) {
      const unsigned queen = free & -free;
      queue.push({board.columns | queen, (board.rising | queen) << 1, (board.falling | queen) >> 1});
    }
  }

  int size;
  unsigned* solutions;
};

static __global__ void square_and_add_index(const int* in, long long* out, std::size_t count,
                                            std::size_t first) {
  const std::size_t i = kernels::grid_thread();
  if (i < count) out[i] = static_cast<long long>(in[i]) * in[i] + static_cast<long long>(first + i);
}

struct SquareChunk {
  template <class Chunk>
  void operator()(const Chunk& chunk) const {
    const auto grid = static_cast<unsigned>(kernels::divide_up(chunk.count, 128));
    square_and_add_index<<<grid, 128, 0, chunk.stream>>>(chunk.in, chunk.out, chunk.count, chunk.first);
  }
};
