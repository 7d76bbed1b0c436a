// Sends, receives and probes.
#include <fmt/core.h>

#include <climits>

#include "mpi/calls/requests.h"

namespace warpsan::mpi {
namespace {

using Type = Operation::Type;
using Use = BuffersInUse::Use;

// No common library buffers a longer message unasked.
constexpr Aint longest_buffered_message = 64 << 10;

// A ready send may be treated as a standard one.
enum class Mode : std::uint8_t { standard, synchronous, buffered };

// One end of a message.
struct End {
  End(const Call& call, int peer, int tag, Handle handle, Type type)
      : communicator(rank().communicator(call, handle)), peer(peer), tag(tag) {
    const bool receives = type == Type::receive;
    if ((peer < 0 || peer >= communicator->size()) && !is_nobody() && !(receives && peer == abi().any_source))
      call.reject(fmt::format("there is no rank {} in a communicator of {}", peer, communicator->size()));
    if (tag < 0 && !(receives && tag == any_tag)) call.reject(fmt::format("the tag is {}", tag));
  }

  [[nodiscard]] bool is_nobody() const { return peer == abi().proc_null; }

  [[nodiscard]] Op make(Type type, const Call& call) const {
    Op operation = rank().make(type, call, communicator, peer, tag);
    if (!is_nobody()) return operation;
    operation->is_settled = operation->is_known_complete = true;
    operation->status = empty_status();
    operation->status->source() = abi().proc_null;
    return operation;
  }

  Comm communicator;
  int peer;
  int tag;
};

int count_of(const Buffer& buffer) { return static_cast<int>(buffer.count); }

// Bytes for buffered sends, as MPI_Buffer_attach has given them.
int attached_bytes = 0;

Op start_send(const Call& call, Mode mode, const Buffer& data, const End& to, Use use,
              bool frees_buffer = false) {
  const Op send = to.make(Type::send, call);
  if (to.is_nobody()) return send;
  if (mode == Mode::buffered && data.bytes() > attached_bytes)
    call.reject(
        fmt::format("the message has {} bytes, and the attached buffer {}", data.bytes(), attached_bytes));
  send->in_use = start_using(call, {data}, {}, use);
  const Handle communicator = to.communicator->handle;
  const bool may_buffer =
      mode == Mode::buffered || (mode == Mode::standard && data.bytes() <= longest_buffered_message);
  if (may_buffer || frees_buffer) {
    if (data.bytes() > INT_MAX) call.give_up("a message of more than 2 GiB");
    std::vector<char>& copy = send->copy.emplace(data.bytes());
    int size = 0;
    if (!copy.empty())
      send->error = real<"Pack">(data.address, count_of(data), data.type->handle, copy.data(),
                                 static_cast<int>(copy.size()), &size, communicator);
    if (send->error == success)
      send->error =
          real<"Isend">(copy.data(), size, abi().packed, to.peer, to.tag, communicator, &send->request);
    send->is_settled = send->is_buffered = mode == Mode::buffered;
  } else {
    send->error = real<"Issend">(data.address, count_of(data), data.type->handle, to.peer, to.tag,
                                 communicator, &send->request);
  }
  if (frees_buffer) send->in_use.reset();
  if (send->error == success)
    rank().announce(send, data.signature());
  else
    send->is_settled = true;
  return send;
}

void check_message(const Operation& matched, const Buffer& room, const Site& receive) {
  if (!matched.envelope) return;
  const Envelope& envelope = *matched.envelope;
  check_types(envelope.signature, envelope.call, matched.communicator->members[envelope.source],
              room.signature(), receive, Fit::within);
}

// What a short message leaves of the buffer is as it was.
void start_receiving_into(const Call& call, Operation& receive, const Buffer& room, Use use) {
  use.may_stop_short = true;
  receive.in_use = start_using(call, {}, {room}, use);
  receive.on_finish = [](Operation& done) {
    Aint bytes = 0;
    if (done.status) real<"Get_elements_x">(&*done.status, abi().byte, &bytes);
    if (done.in_use) done.in_use->stop_after(bytes);
  };
}

Op start_receive(const Call& call, const Buffer& room, const End& from, Use use) {
  const Op receive = from.make(Type::receive, call);
  if (from.is_nobody()) return receive;
  start_receiving_into(call, *receive, room, use);
  rank().expect(receive, false, [room](Operation& settled) {
    check_message(settled, room, settled.site);
    settled.error = real<"Irecv">(room.address, count_of(room), room.type->handle, settled.peer, settled.tag,
                                  settled.communicator->handle, &settled.request);
  });
  return receive;
}

constexpr Use until_wait{.outlasts_call = true};

template <Mode mode>
int send(const Call& call, const void* data, int count, Handle type, int to, int tag, Handle communicator) {
  return rank().complete(
      call, start_send(call, mode, {call, data, count, type}, {call, to, tag, communicator, Type::send}, {}));
}

template <Mode mode>
int isend(const Call& call, const void* data, int count, Handle type, int to, int tag, Handle communicator,
          Handles request) {
  return give_request(request, start_send(call, mode, {call, data, count, type},
                                          {call, to, tag, communicator, Type::send}, until_wait));
}

template <Mode mode>
int send_init(const Call& call, const void* data, int count, Handle type, int to, int tag,
              Handle communicator, Handles request) {
  const Buffer buffer(call, data, count, type);
  const End end(call, to, tag, communicator, Type::send);
  return give_persistent_request(
      request, [=](const Call& start) { return start_send(start, mode, buffer, end, until_wait); });
}

int receive(const Call& call, void* room, int count, Handle type, int from, int tag, Handle communicator,
            Statuses status) {
  return rank().complete(
      call,
      start_receive(call, {call, room, count, type}, {call, from, tag, communicator, Type::receive}, {}),
      status);
}

int ireceive(const Call& call, void* room, int count, Handle type, int from, int tag, Handle communicator,
             Handles request) {
  return give_request(request, start_receive(call, {call, room, count, type},
                                             {call, from, tag, communicator, Type::receive}, until_wait));
}

int receive_init(const Call& call, void* room, int count, Handle type, int from, int tag, Handle communicator,
                 Handles request) {
  const Buffer buffer(call, room, count, type);
  const End end(call, from, tag, communicator, Type::receive);
  return give_persistent_request(
      request, [=](const Call& start) { return start_receive(start, buffer, end, until_wait); });
}

int exchange(const Call& call, const Buffer& data, const End& to, const Buffer& room, const End& from,
             Statuses status, bool replaces) {
  const Op sent = start_send(call, Mode::standard, data, to, {}, replaces);
  const Op received = start_receive(call, room, from, {});
  Wait wait{call, {sent, received}};
  rank().await(wait);
  const int send_error = rank().finish(sent);
  const int receive_error = rank().complete(call, received, status);
  return send_error != success ? send_error : receive_error;
}

int send_receive(const Call& call, const void* data, int count, Handle type, int to, int tag, void* room,
                 int room_count, Handle room_type, int from, int room_tag, Handle communicator,
                 Statuses status) {
  return exchange(call, {call, data, count, type}, {call, to, tag, communicator, Type::send},
                  {call, room, room_count, room_type}, {call, from, room_tag, communicator, Type::receive},
                  status, false);
}

int send_receive_replace(const Call& call, void* data, int count, Handle type, int to, int tag, int from,
                         int room_tag, Handle communicator, Statuses status) {
  const Buffer buffer(call, data, count, type);
  return exchange(call, buffer, {call, to, tag, communicator, Type::send}, buffer,
                  {call, from, room_tag, communicator, Type::receive}, status, true);
}

// The probes that have taken a message, by its handle.
std::map<Word, Op>& taken_messages() {
  static auto* const messages = new std::map<Word, Op>;
  return *messages;
}

// `flag` is null for a probe that waits, and `message` for one that only looks.
int probe(const Call& call, int from, int tag, Handle communicator, int* flag, Handles message,
          Statuses status) {
  const End end(call, from, tag, communicator, Type::receive);
  if (end.is_nobody()) return call.forward();
  const bool only_looks = message.first == nullptr;
  const Op probe = end.make(Type::receive, call);
  probe->poll = [=](Operation& self) {
    int found = 0;
    Status& seen = self.status.emplace();
    self.error = only_looks ? real<"Iprobe">(self.peer, self.tag, communicator, &found, &seen)
                            : real<"Improbe">(self.peer, self.tag, communicator, &found, message, &seen);
    return found != 0 || self.error != success;
  };
  // It only looks until it is sure to succeed, since a refused poll must leave the message alone.
  rank().expect(probe, true, [](Operation&) {});
  Wait wait{call, {probe}, false, flag != nullptr};
  const bool found = rank().await(wait);
  if (flag != nullptr) *flag = found ? 1 : 0;
  if (!found) {
    rank().withdraw(*probe);
    return success;
  }
  if (!only_looks && !rank().trusts_library()) rank().expect(probe, false, [](Operation&) {});
  const int error = rank().complete(call, probe, status);
  if (!only_looks) taken_messages()[message[0].key()] = probe;
  return error;
}

Op receive_taken(const Call& call, const Buffer& room, Handles message, Use use) {
  const auto taken = taken_messages().extract(message[0].key());
  const Op receive = rank().make(Type::receive, call, nullptr, abi().proc_null);
  receive->is_settled = true;
  if (taken) {
    check_message(*taken.mapped(), room, call);
    start_receiving_into(call, *receive, room, use);
  }
  receive->error =
      real<"Imrecv">(room.address, count_of(room), room.type->handle, message, &receive->request);
  return receive;
}

}  // namespace

// clang-format off
WARPSAN_MPI(Send, &send<Mode::standard>)
WARPSAN_MPI(Rsend, &send<Mode::standard>)
WARPSAN_MPI(Ssend, &send<Mode::synchronous>)
WARPSAN_MPI(Bsend, &send<Mode::buffered>)
WARPSAN_MPI(Isend, &isend<Mode::standard>)
WARPSAN_MPI(Irsend, &isend<Mode::standard>)
WARPSAN_MPI(Issend, &isend<Mode::synchronous>)
WARPSAN_MPI(Ibsend, &isend<Mode::buffered>)
WARPSAN_MPI(Send_init, &send_init<Mode::standard>)
WARPSAN_MPI(Rsend_init, &send_init<Mode::standard>)
WARPSAN_MPI(Ssend_init, &send_init<Mode::synchronous>)
WARPSAN_MPI(Bsend_init, &send_init<Mode::buffered>)
WARPSAN_MPI(Recv, receive)
WARPSAN_MPI(Irecv, ireceive)
WARPSAN_MPI(Recv_init, receive_init)
WARPSAN_MPI(Sendrecv, send_receive)
WARPSAN_MPI(Sendrecv_replace, send_receive_replace)

WARPSAN_MPI(Probe, [](const Call& call, int from, int tag, Handle in, Statuses status) { return probe(call, from, tag, in, nullptr, {}, status); })
WARPSAN_MPI(Iprobe, [](const Call& call, int from, int tag, Handle in, int* flag, Statuses status) { return probe(call, from, tag, in, flag, {}, status); })
WARPSAN_MPI(Mprobe, [](const Call& call, int from, int tag, Handle in, Handles message, Statuses status) { return probe(call, from, tag, in, nullptr, message, status); })
WARPSAN_MPI(Improbe, probe)
WARPSAN_MPI(Mrecv, [](const Call& call, void* room, int count, Handle type, Handles message, Statuses status) {
  return rank().complete(call, receive_taken(call, {call, room, count, type}, message, {}), status);
})
WARPSAN_MPI(Imrecv, [](const Call& call, void* room, int count, Handle type, Handles message, Handles request) {
  return give_request(request, receive_taken(call, {call, room, count, type}, message, until_wait));
})

WARPSAN_MPI(Buffer_attach, [](const Call& call, void*, int size) { attached_bytes = size; return call.forward(); })
WARPSAN_MPI(Buffer_detach, [](const Call& call) { attached_bytes = 0; return call.forward(); })
// clang-format on

}  // namespace warpsan::mpi
