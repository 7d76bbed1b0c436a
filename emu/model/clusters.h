// Which blocks of a launch run together. Clusters are numbered in the grid of clusters, as blocks are in
// theirs.
#pragma once

#include "model/events.h"
#include "model/launch_config.h"

namespace warpsan {

// Whether the kernel can tell that it runs in a cluster, other than by its special registers.
inline bool uses_clusters(const LaunchConfig& launch) {
  using namespace abi::trait;
  return launch.cluster.volume() > 1 &&
         (launch.kernel->traits & (clusters | asynchronous | block_scopes)) != 0;
}

class Clusters {
 public:
  // Each block is a cluster by itself.
  Clusters() = default;
  explicit Clusters(const LaunchConfig& launch)
      : blocks_(launch.grid),
        shape_(uses_clusters(launch) ? launch.cluster : Dim3{}),
        size_(static_cast<unsigned>(shape_.volume())),
        clusters_{blocks_.x / shape_.x, blocks_.y / shape_.y, blocks_.z / shape_.z} {}

  // In blocks.
  [[nodiscard]] unsigned size() const { return size_; }

  [[nodiscard]] std::uint64_t of(BlockId block) const {
    if (size_ == 1) return number(block);
    const Dim3 place = blocks_.at(number(block));
    return clusters_.index_of({place.x / shape_.x, place.y / shape_.y, place.z / shape_.z});
  }

  [[nodiscard]] BlockId block_at(std::uint64_t cluster, unsigned rank) const {
    if (size_ == 1) return BlockId{cluster};
    const Dim3 outer = clusters_.at(cluster), inner = shape_.at(rank);
    return BlockId{blocks_.index_of(
        {outer.x * shape_.x + inner.x, outer.y * shape_.y + inner.y, outer.z * shape_.z + inner.z})};
  }

 private:
  Dim3 blocks_;
  Dim3 shape_;
  unsigned size_ = 1;
  Dim3 clusters_;
};

}  // namespace warpsan
