// Which receive of one rank gets which message.
//
// Invariant: no message overtakes an earlier one of its sender that the same receive would take, and no
// receive overtakes an earlier one that would take the same message. A receive from any source gets nothing
// until it is told whose message to take, so the result never depends on when envelopes arrive.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "mpi/protocol/notices.h"

namespace warpsan::mpi {

struct Wanted {
  std::uint64_t communicator = 0;
  std::optional<int> source{};  // Empty for any.
  std::optional<int> tag{};
  bool only_looks = false;  // A probe, which leaves the message where it is.
  const void* owner = nullptr;
  std::function<void(const Envelope*)> on_match{};  // Null from give_up().
};

class Matcher {
 public:
  void post(Wanted wanted);
  void arrive(Envelope envelope);
  // False if it has been matched already.
  bool withdraw(const void* owner);

  [[nodiscard]] bool can_choose();
  // For the oldest receive from any source that has a message to take. `tell` hears of it first.
  void choose(const Decision& decision, const std::function<void(const void* owner, int source)>& tell);

  // Hands back what is posted, in order, and forgets the messages.
  void give_up();

  // The messages that nothing has taken.
  [[nodiscard]] std::vector<Envelope> unreceived() const;

 private:
  struct Arrived {
    Envelope envelope;
    std::uint64_t age;  // The number of choices before it came.
    bool was_probed = false;
  };
  using Post = std::list<Wanted>::iterator;
  using Message = std::list<Arrived>::iterator;

  std::vector<Message> candidates(Post post);
  void take(Post post, Message message);
  bool match(Post post);
  void match_all();

  std::list<Wanted> posted_;
  std::list<Arrived> arrived_;
  std::uint64_t choices_ = 0;
};

}  // namespace warpsan::mpi
