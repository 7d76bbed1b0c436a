// Diffusion on a grid whose rows are divided among the ranks of a CUDA-aware MPI.
#pragma once

#include <mpi.h>

#include <utility>

#include "../library/context.cuh"

namespace kernels {

// Gives each cell of `rows` rows the mean of its four neighbours. The grid wraps around at its sides.
template <class T>
__global__ void diffuse_rows(const T* in, T* out, int columns, int rows) {
  const std::size_t cells = static_cast<std::size_t>(columns) * rows;
  const std::size_t stride = static_cast<std::size_t>(gridDim.x) * blockDim.x;
  for (std::size_t i = blockIdx.x * static_cast<std::size_t>(blockDim.x) + threadIdx.x; i < cells;
       i += stride) {
    const int x = static_cast<int>(i % columns);
    const T* row = in + (i - x);
    out[i] =
        (row[x - columns] + row[x + columns] + row[(x + columns - 1) % columns] + row[(x + 1) % columns]) / 4;
  }
}

// One rank's rows, between two halo rows that mirror its neighbours'. The ranks form a ring.
class DiffusionSlab {
 public:
  // `cells` are one or more whole rows. Ranks may have different numbers of them.
  DiffusionSlab(MPI_Comm ring, int columns, const std::vector<float>& cells)
      : ring_(ring), columns_(columns), rows_(columns > 0 ? static_cast<int>(cells.size() / columns) : 0) {
    if (rows_ == 0 || cells.size() % columns != 0) throw std::invalid_argument("a slab needs whole rows");
    int rank = 0, ranks = 0;
    MPI_Comm_rank(ring, &rank);
    MPI_Comm_size(ring, &ranks);
    above_ = (rank + ranks - 1) % ranks;
    below_ = (rank + 1) % ranks;
    now_ = DeviceArray<float>(cells.size() + 2 * static_cast<std::size_t>(columns));
    next_ = DeviceArray<float>(now_.size());
    check(cudaMemcpy(row(now_, 1), cells.data(), cells.size() * sizeof(float), cudaMemcpyHostToDevice));
    check(cudaStreamSynchronize(nullptr));
  }

  // The inner rows are computed while the halos travel. All ranks call this together.
  void step(Context& context) {
    constexpr int kUpwards = 0, kDownwards = 1;
    MPI_Request requests[4];
    MPI_Irecv(row(now_, 0), columns_, MPI_FLOAT, above_, kDownwards, ring_, &requests[0]);
    MPI_Irecv(row(now_, rows_ + 1), columns_, MPI_FLOAT, below_, kUpwards, ring_, &requests[1]);
    MPI_Isend(row(now_, 1), columns_, MPI_FLOAT, above_, kUpwards, ring_, &requests[2]);
    MPI_Isend(row(now_, rows_), columns_, MPI_FLOAT, below_, kDownwards, ring_, &requests[3]);
    if (rows_ > 2) diffuse(context, 2, rows_ - 2);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    diffuse(context, 1, 1);
    if (rows_ > 1) diffuse(context, rows_, 1);
    // MPI knows nothing of streams, and the next step sends what these kernels write.
    check(cudaStreamSynchronize(context.stream()));
    std::swap(now_, next_);
  }

  std::vector<float> to_host() const {
    std::vector<float> cells(static_cast<std::size_t>(columns_) * rows_);
    check(cudaMemcpy(cells.data(), row(now_, 1), cells.size() * sizeof(float), cudaMemcpyDeviceToHost));
    return cells;
  }

 private:
  float* row(const DeviceArray<float>& grid, int index) const {
    return grid.data() + static_cast<std::size_t>(columns_) * index;
  }

  void diffuse(Context& context, int first, int rows) {
    constexpr int kThreads = 256;
    const unsigned blocks = context.grid_for(diffuse_rows<float>, kThreads,
                                             divide_up(static_cast<std::size_t>(columns_) * rows, kThreads));
    diffuse_rows<<<blocks, kThreads, 0, context.stream()>>>(row(now_, first), row(next_, first), columns_,
                                                            rows);
    check(cudaGetLastError());
  }

  MPI_Comm ring_;
  int columns_;
  int rows_;
  int above_ = 0;
  int below_ = 0;
  DeviceArray<float> now_;
  DeviceArray<float> next_;
};

}  // namespace kernels
