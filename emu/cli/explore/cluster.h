// The processes that `mpirun -n N warpsan explore` starts, which share the schedules among them.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "model/words.h"
#include "mpi/protocol/channel.h"

namespace warpsan {

class Cluster {
 public:
  // Empty unless an mpirun has started this process. The programs that it starts are no part of that job.
  static std::unique_ptr<Cluster> join();
  Cluster(const Cluster&) = delete;
  ~Cluster();

  [[nodiscard]] unsigned rank() const { return channel_->rank(); }
  [[nodiscard]] unsigned size() const { return channel_->size(); }

  // Whether all ranks say yes.
  bool agree(bool yes) const;

  // Every rank's result, on rank 0. Meanwhile what rank 0 reads from `input` is the others' stdin. `work`
  // must not throw.
  Words gather(const std::function<std::string()>& work, int input);

 private:
  Cluster();

  std::optional<mpi::Channel> channel_;
};

}  // namespace warpsan
