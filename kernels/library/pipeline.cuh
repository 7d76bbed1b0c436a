// Streams host data through the device in chunks, so that uploads, kernels and downloads overlap.
//
// Chunks take turns on a few lanes. A lane has its own stream and buffers, and the stream alone orders what
// touches its device buffers. The host waits for a lane only where it has to touch that lane's staging
// buffers.
#pragma once

#include <cstring>
#include <utility>

#include "context.cuh"

namespace kernels {

template <class In, class Out>
class Pipeline {
 public:
  // In device memory, but for `first`, which is the chunk's index in the whole.
  struct Chunk {
    const In* in;
    Out* out;
    std::size_t count, first;
    cudaStream_t stream;
  };

  explicit Pipeline(std::size_t chunk_size, unsigned streams = 3) : chunk_size_(chunk_size), lanes_(streams) {
    if (chunk_size == 0 || streams == 0)
      throw std::invalid_argument("a pipeline needs at least one stream, and chunks of at least one element");
    for (Lane& lane : lanes_) {
      cudaStream_t stream = nullptr;
      check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
      lane.stream.reset(stream);
      lane.in = DeviceArray<In>(chunk_size);
      lane.out = DeviceArray<Out>(chunk_size);
    }
  }

  // Calls `launch(chunk)` for each chunk of `in`, to queue kernels in `chunk.stream`, and returns when `out`
  // has all results. Both are in host memory and may be the same. Pageable memory goes through pinned
  // buffers, since its copies would not overlap.
  template <class Launch>
  void run(const In* in, Out* out, std::size_t count, Launch launch) {
    if (count == 0) return;
    const bool stages_in = !is_pinned(in), stages_out = !is_pinned(out);
    const Abandon after_an_exception{lanes_};
    std::size_t turn = 0;
    for (std::size_t first = 0; first < count; first += chunk_size_) {
      Lane& lane = lanes_[turn++ % lanes_.size()];
      const cudaStream_t stream = lane.stream.get();
      const std::size_t size = std::min(chunk_size_, count - first);
      if (stages_in || stages_out) lane.finish();

      const In* source = in + first;
      if (stages_in)
        source = static_cast<In*>(std::memcpy(staging(lane.staged_in), source, size * sizeof(In)));
      Out* target = stages_out ? staging(lane.staged_out) : out + first;
      check(cudaMemcpyAsync(lane.in.data(), source, size * sizeof(In), cudaMemcpyHostToDevice, stream));
      launch(Chunk{lane.in.data(), lane.out.data(), size, first, stream});
      check(cudaGetLastError());
      check(cudaMemcpyAsync(target, lane.out.data(), size * sizeof(Out), cudaMemcpyDeviceToHost, stream));
      lane.owed_to = out + first;
      lane.owed = stages_out ? size : 0;
    }
    for (Lane& lane : lanes_) lane.finish();
  }

 private:
  struct Release {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
    void operator()(void* pinned) const { cudaFreeHost(pinned); }
  };

  struct Lane {
    void finish() {
      check(cudaStreamSynchronize(stream.get()));
      if (owed != 0) std::memcpy(owed_to, staged_out.get(), std::exchange(owed, 0) * sizeof(Out));
    }

    std::unique_ptr<CUstream_st, Release> stream;
    DeviceArray<In> in;
    DeviceArray<Out> out;
    std::unique_ptr<In, Release> staged_in;
    std::unique_ptr<Out, Release> staged_out;
    Out* owed_to = nullptr;  // Where the first `owed` elements of `staged_out` belong.
    std::size_t owed = 0;
  };

  // No copy may outlive the caller's arrays.
  struct Abandon {
    ~Abandon() {
      for (Lane& lane : lanes) {
        cudaStreamSynchronize(lane.stream.get());
        lane.owed = 0;
      }
    }
    std::vector<Lane>& lanes;
  };

  static bool is_pinned(const void* memory) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, memory));
    return attributes.type == cudaMemoryTypeHost;
  }

  template <class T>
  T* staging(std::unique_ptr<T, Release>& buffer) const {
    if (!buffer) {
      T* pinned = nullptr;
      check(cudaMallocHost(&pinned, chunk_size_ * sizeof(T)));
      buffer.reset(pinned);
    }
    return buffer.get();
  }

  std::size_t chunk_size_;
  std::vector<Lane> lanes_;
};

}  // namespace kernels
