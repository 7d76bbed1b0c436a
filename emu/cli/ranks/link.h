// The socket between `warpsan run --ranks` and the supervisor of one rank.
//
// The supervisor says its rank, gets the rank's three standard streams, and at last says how it ended. The
// command may send signals meanwhile. When it closes the socket, or dies, the supervisor leaves.
#pragma once

#include <unistd.h>

#include <array>
#include <optional>
#include <utility>

#include "cli/files.h"

namespace warpsan {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

using Streams = std::array<int, 3>;

// These throw UsageError.
Descriptor listen_in(const fs::path& folder);
Descriptor connect_in(const fs::path& folder);

void send_number(const Descriptor& socket, int number, const Streams* streams = nullptr);
// Empty once the other side has gone.
std::optional<int> receive_number(const Descriptor& socket, Streams* streams = nullptr);

// The file that holds the rank's program, its words and its environment.
fs::path command_file(const fs::path& folder, int rank);

// `warpsan supervise-rank FOLDER`, which is what mpirun starts. It keeps the rank's death from mpirun, which
// would kill the other ranks on the spot and write into the program's output.
int supervise_rank(const fs::path& folder);

}  // namespace warpsan
