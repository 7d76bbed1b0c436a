// The halo exchange and the gather against the CPU. It works on any number of ranks.
// expect: clean
// ranks: 3
// seeds: 2
// flags: --strict --checks leak
#include <cstdio>

#include "gather.cuh"
#include "halo.cuh"

// Rank r has r + 1 rows, so that there are slabs with no inner rows.
bool diffuses_like_one_grid(int rank, int ranks) {
  constexpr int kColumns = 70, kSteps = 5;
  const int rows = ranks * (ranks + 1) / 2, first_row = rank * (rank + 1) / 2;
  std::vector<float> grid(rows * kColumns);
  for (size_t i = 0; i < grid.size(); ++i) grid[i] = static_cast<float>(i * 37 % 101);
  const auto own_rows = [&] {
    return std::vector<float>(grid.begin() + first_row * kColumns,
                              grid.begin() + (first_row + rank + 1) * kColumns);
  };

  kernels::Context context;
  kernels::DiffusionSlab slab(MPI_COMM_WORLD, kColumns, own_rows());
  for (int step = 0; step < kSteps; ++step) {
    slab.step(context);
    const std::vector<float> old = grid;
    const auto at = [&](int y, int x) {
      return old[(y + rows) % rows * kColumns + (x + kColumns) % kColumns];
    };
    for (int y = 0; y < rows; ++y)
      for (int x = 0; x < kColumns; ++x)
        grid[y * kColumns + x] = (at(y - 1, x) + at(y + 1, x) + at(y, x - 1) + at(y, x + 1)) / 4;
  }
  return slab.to_host() == own_rows();
}

__global__ void count_from(int first, float* out) {
  out[threadIdx.x] = static_cast<float>(first + threadIdx.x);
}

bool gathers_in_order(int rank, int tasks) {
  constexpr int kLength = 40;
  kernels::Context context;
  const auto work = [](int task, float* result) { count_from<<<1, kLength>>>(task * kLength, result); };
  const std::vector<float> got =
      kernels::gather_from_workers(context, MPI_COMM_WORLD, tasks, kLength, work).to_host();
  bool is_right = static_cast<int>(got.size()) == (rank == 0 ? tasks * kLength : 0);
  for (size_t i = 0; i < got.size(); ++i) is_right &= got[i] == static_cast<float>(i);
  return is_right;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int is_right = diffuses_like_one_grid(rank, ranks);
  for (const int tasks : {0, 1, 11}) is_right &= gathers_in_order(rank, tasks);
  MPI_Allreduce(MPI_IN_PLACE, &is_right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0) std::puts(is_right ? "ok" : "wrong");
  MPI_Finalize();
  return is_right ? 0 : 1;
}
