// Bytes between the ranks of a job, on a communicator that the program never sees.
//
// Invariant: what one rank sends to another arrives in order, and no call but close() waits.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "mpi/protocol/library.h"

namespace warpsan::mpi {

class Channel {
 public:
  struct Delivery {
    int from;
    int topic;
    std::string bytes;
  };

  // All ranks make theirs together, after MPI_Init, and close them together.
  Channel();
  void close();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return static_cast<int>(sent_.size()); }

  void send(int to, int topic, std::string bytes);
  std::optional<Delivery> receive();

  // For news that replaces the last: sends nothing, and returns false, while that has not been received.
  bool send_update(int to, int topic, std::string bytes);

  // Each rank's text, on every rank. It waits for all of them.
  std::vector<std::string> share(const std::string& own) const;

 private:
  struct Sending {
    std::string bytes;
    Handle request = abi().request_null;
  };

  Handle communicator_;
  int rank_ = 0;
  std::deque<Sending> sending_;
  Sending update_;
  std::deque<Delivery> to_self_;
  std::vector<std::uint64_t> sent_;
  std::uint64_t received_ = 0;
};

// MPI_Wait, but asleep.
void sleep_until_done(Handle& request);

}  // namespace warpsan::mpi
