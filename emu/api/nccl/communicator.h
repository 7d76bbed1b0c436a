// One rank's end of an NCCL communicator, and the messages by which ranks carry out an operation.
//
// Ranks may be in one process or in several on one machine. Between processes a message is a file, and each
// rank keeps a link that names its process for as long as it is a member.
//
// Invariant: the n-th message that one rank posts to another on a lane is the n-th that the other takes. Only
// work in streams posts and takes, and no two works run at once.
#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "include/libraries/nccl.h"
#include "runtime/context/streams.h"

namespace warpsan::api::nccl {

enum class Action : std::uint8_t {
  all_reduce,
  reduce,
  reduce_scatter,
  broadcast,
  all_gather,
  all_to_all,
  gather,
  scatter,
  send,
  receive,
  join,
  split
};

// What ranks must agree on, and where each said it. It has no pointers, since it passes between processes.
struct Call {
  Action action;
  std::size_t count = 0;
  ncclDataType_t type = ncclChar;
  ncclRedOp_t op = ncclSum;
  int root = 0;             // Or the peer.
  int color = 0, key = 0;   // Of a split.
  bool is_dropped = false;  // The rank's device has failed, which has been reported.
  std::array<char, 32> name{};
  std::array<char, 512> file{};
  std::uint32_t line = 0, column = 0;
};

using Bytes = std::vector<std::byte>;

struct Message {
  Call call;
  std::shared_ptr<const Bytes> storage{};
  std::span<const std::byte> data{};
  StreamClock after{};  // What its sender follows. Empty from another process.
};

// A send is matched with a receive by their order among those of the two ranks, and likewise the others.
enum class Lane : std::uint8_t { collective, send, receive, setup };

struct Ticket {
  int peer;
  Lane lane;  // Of the message's sender.
  std::uint64_t number;
};

class Communicator {
 public:
  // With a 0 for each process that is not known yet.
  Communicator(std::uint64_t id, int rank, int device, std::vector<pid_t> processes);

  [[nodiscard]] int size() const { return static_cast<int>(processes.size()); }
  [[nodiscard]] bool is_remote(int peer) const;

  // For the frame of a call. Tells other processes that the rank with this number is here. Fails if it is
  // taken.
  void announce(int number);
  // What a rank has announced.
  struct Member {
    pid_t process = 0;
    int device = 0;
    int size = 0;
  };
  [[nodiscard]] std::optional<Member> find_member(int number) const;
  void leave();
  // For a rank in another process: it has destroyed its end, or exited.
  [[nodiscard]] bool has_left(int peer) const;

  void post(int peer, Lane lane, Message message);
  Ticket expect(int peer, Lane lane);
  std::optional<Message> take(const Ticket& ticket) const;

  const std::uint64_t id;  // The same at all ranks.
  const int device;
  int rank;
  std::vector<pid_t> processes;          // By rank.
  std::vector<int> announced_numbers{};  // By rank, after a split: the ranks in the parent.
  std::atomic<bool> is_aborted = false;
  std::atomic<bool> has_failed = false;

  // Guarded by the Context's lock.
  bool is_blocking = true;
  bool is_finalized = false;
  std::uint64_t splits = 0;
  StreamClock set_up{};  // When it may be used.
  StreamClock last{};    // Its operations run one after the other, whatever their streams.
  runtime::CapturePoint last_captured{};
  std::size_t works_since_milestone = 0;
  StreamClock milestone{};  // An earlier value of `last`.

 private:
  std::optional<int> announced_as_;
  std::map<std::pair<int, Lane>, std::uint64_t> posted_, expected_;
};

}  // namespace warpsan::api::nccl
