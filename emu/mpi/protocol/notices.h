// What ranks tell one another about the program's calls, beside the program's own messages.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

#include "mpi/protocol/signature.h"

namespace warpsan::mpi {

// One of the program's calls. The file is empty if warpsan did not compile the caller.
struct CallPlace {
  std::string name{};
  std::string file{};
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto fields(auto& visit) { return visit(name, file, line, column); }
};

// To the destination of a send.
struct Envelope {
  std::uint64_t communicator = 0;  // The same number on all its ranks.
  int source = 0;                  // In the communicator.
  int tag = 0;
  std::uint64_t serial = 0;  // Among the sender's sends.
  Signature signature{};
  CallPlace call{};

  auto fields(auto& visit) { return visit(communicator, source, tag, serial, signature, call); }
};

// Back to the sender, when a receive has taken its message.
struct Receipt {
  std::uint64_t serial = 0;
};

// To each member of a communicator, from one that has entered a collective call.
struct Arrival {
  std::uint64_t communicator = 0;
  std::uint64_t number = 0;  // Among the communicator's collective calls.
  int source = 0;
  int root = -1;
  bool sends = false;  // To this member.
  Signature signature{};
  CallPlace call{};
  std::string operation{};  // Of a reduction.

  auto fields(auto& visit) {
    return visit(communicator, number, source, root, sends, signature, call, operation);
  }
};

// Something that a rank waits for.
struct Waiting {
  CallPlace call{};
  std::string note{};        // "to receive from rank 1 with tag 0"
  std::vector<int> peers{};  // The ranks of the job that it waits for, all or any one of them.
  bool could_be_buffered = false;
  bool is_collective = false;
  CallPlace started{};  // If another call started what this one waits for.

  auto fields(auto& visit) { return visit(call, note, peers, could_be_buffered, is_collective, started); }
};

// To the arbiter, from a rank that can do nothing until it gets a notice.
struct Standstill {
  std::vector<std::uint64_t> sent{};  // Notices other than these, by rank.
  std::vector<std::uint64_t> received{};
  std::uint64_t activity = 0;  // Grows when the rank starts or matches anything.
  bool can_choose = false;     // Among senders for MPI_ANY_SOURCE, or among requests.
  bool can_run_ahead = false;  // It waits for a small send, and has few others outstanding.
  bool polls = false;          // It is in a call such as MPI_Test, which may say no.
  bool only_polls = false;     // It has done nothing between such calls.
  std::vector<Waiting> waits{};

  auto fields(auto& visit) {
    return visit(sent, received, activity, can_choose, can_run_ahead, polls, only_polls, waits);
  }
};

// From the arbiter.
struct Decision {
  enum class Action : std::uint8_t {
    choose,
    refuse_polls,
    run_ahead,  // The sends that the rank waits for are buffered.
    buffer,     // So are all later ones from their lines.
    trust       // Any rank may say this: the library alone matches messages from now on.
  };
  enum class Order : std::uint8_t { index, reverse, drawn };

  Action action = Action::choose;
  Order order = Order::index;
  std::uint64_t draw = 0;
  std::uint64_t number = 0;  // Among the job's choices.

  // Which of some candidates goes first. Unless that is drawn it is one of the oldest, so that none starves.
  [[nodiscard]] std::size_t pick(const std::vector<std::uint64_t>& ages) const {
    if (order == Order::drawn) return draw % ages.size();
    std::size_t best = 0;
    for (std::size_t i = 1; i < ages.size(); ++i)
      if (order == Order::reverse ? ages[i] <= ages[best] : ages[i] < ages[best]) best = i;
    return best;
  }
};

// Writes a notice as bytes, or reads it back. All ranks run the same build of warpsan.
template <bool writes>
class Codec {
 public:
  explicit Codec(std::string& bytes) : bytes_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (code(values), ...);
  }

 private:
  template <class Value>
  void code(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      copy(&value, sizeof value);
    } else if constexpr (requires { value.size(); }) {
      std::size_t size = value.size();
      code(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename Value::value_type>)
        copy(value.data(), size * sizeof value[0]);
      else
        for (auto& item : value) code(item);
    } else {
      value.fields(*this);
    }
  }

  void copy(void* value, std::size_t size) {
    if constexpr (writes)
      bytes_.append(static_cast<const char*>(value), size);
    else
      at_ += bytes_.copy(static_cast<char*>(value), size, at_);
  }

  std::string& bytes_;
  std::size_t at_ = 0;
};

template <class Notice>
std::string encode(Notice notice) {
  std::string bytes;
  Codec<true>{bytes}(notice);
  return bytes;
}

template <class Notice>
Notice decode(std::string& bytes) {
  Notice notice;
  Codec<false>{bytes}(notice);
  return notice;
}

}  // namespace warpsan::mpi
