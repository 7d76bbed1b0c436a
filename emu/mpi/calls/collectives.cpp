// Collective calls that move data. One description of each serves its blocking and its nonblocking form.
#include <fmt/core.h>

#include <algorithm>

#include "mpi/calls/requests.h"

namespace warpsan::mpi {
namespace {

// The buffer for each member, or for each neighbour.
using Parts = std::function<Buffer(int index)>;

Parts equal_parts(const Call& call, const void* first, int count, Handle type) {
  return [=, &call](int index) { return Buffer(call, first, count, type).after(Aint{index} * count); };
}

Parts same_part(const Call& call, const void* first, int count, Handle type) {
  return [=, &call](int) { return Buffer(call, first, count, type); };
}

Parts varied_parts(const Call& call, const void* first, const int* counts, const int* starts, Handle type) {
  return [=, &call](int index) { return Buffer(call, first, counts[index], type).after(starts[index]); };
}

template <class Offset>
Parts typed_parts(const Call& call, const void* first, const int* counts, const Offset* starts,
                  Handles types) {
  return [=, &call](int index) {
    return Buffer(call, first, counts[index], types[index]).after_bytes(starts[index]);
  };
}

struct Neighbours {
  std::vector<int> sources;
  std::vector<int> destinations;
};

Neighbours neighbours_in(const Communicator& communicator) {
  const Handle handle = communicator.handle;
  int topology = 0, in = 0, out = 0, is_weighted = 0;
  real<"Topo_test">(handle, &topology);
  Neighbours found;
  if (topology == abi().cart) {
    real<"Cartdim_get">(handle, &in);
    found.sources.resize(2 * std::size_t(in));
    for (int dimension = 0; dimension < in; ++dimension) {
      int* pair = &found.sources[2 * std::size_t(dimension)];
      real<"Cart_shift">(handle, dimension, 1, pair, pair + 1);
    }
    found.destinations = found.sources;
  } else if (topology == abi().graph) {
    real<"Graph_neighbors_count">(handle, communicator.own, &in);
    found.sources.resize(in);
    real<"Graph_neighbors">(handle, communicator.own, in, found.sources.data());
    found.destinations = found.sources;
  } else if (topology != undefined) {
    real<"Dist_graph_neighbors_count">(handle, &in, &out, &is_weighted);
    found = {std::vector<int>(in), std::vector<int>(out)};
    std::vector<int> weights(in + out + 1);
    real<"Dist_graph_neighbors">(handle, in, found.sources.data(), weights.data(), out,
                                 found.destinations.data(), weights.data() + in);
  }
  return found;
}

// What one rank reads, writes, sends and expects.
struct Exchange {
  Exchange(const Call& call, Handle handle) : communicator(rank().communicator(call, handle)) {
    shares.sent.resize(size());
    shares.expected.resize(size());
  }
  Exchange(const Call& call, Handle handle, int root) : Exchange(call, handle) {
    if (root < 0 || root >= size())
      call.reject(fmt::format("there is no rank {} in a communicator of {}", root, size()));
    shares.root = root;
  }

  [[nodiscard]] int size() const { return communicator->size(); }
  [[nodiscard]] int own() const { return communicator->own; }
  [[nodiscard]] bool is_root() const { return own() == shares.root; }

  void send_to(int member, const Buffer& buffer) {
    shares.sent[member] = buffer.signature();
    const bool is_repeated = !read.empty() && read.back().address == buffer.address &&
                             read.back().count == buffer.count && read.back().type == buffer.type;
    if (!is_repeated) read.push_back(buffer);
  }
  void receive_from(int member, const Buffer& buffer) {
    shares.expected[member] = buffer.signature();
    written.push_back(buffer);
  }
  // With MPI_IN_PLACE, a rank's own part stays where it is.
  void send_to_all(const Parts& parts, bool in_place = false) {
    for (int member = 0; member < size(); ++member)
      if (!in_place || member != own()) send_to(member, parts(member));
  }
  void receive_from_all(const Parts& parts, bool in_place) {
    for (int member = 0; member < size(); ++member)
      if (!in_place || member != own()) receive_from(member, parts(member));
  }
  // In a reduction all give the same types.
  void contribute(const Buffer& buffer) {
    std::ranges::fill(shares.sent, buffer.signature());
    std::ranges::fill(shares.expected, buffer.signature());
    read.push_back(buffer);
  }

  Comm communicator;
  Shares shares;
  std::vector<Buffer> read;
  std::vector<Buffer> written;
};

Exchange barrier(const Call& call, Handle in) { return {call, in}; }

Exchange broadcast(const Call& call, void* data, int count, Handle type, int root, Handle in) {
  Exchange exchange(call, in, root);
  if (exchange.is_root())
    exchange.send_to_all(same_part(call, data, count, type));
  else
    exchange.receive_from(root, {call, data, count, type});
  return exchange;
}

Exchange gather_parts(const Call& call, const void* data, int count, Handle type, const Parts& rooms,
                      int root, Handle in) {
  Exchange exchange(call, in, root);
  if (!is_in_place(data)) exchange.send_to(root, {call, data, count, type});
  if (exchange.is_root()) exchange.receive_from_all(rooms, is_in_place(data));
  return exchange;
}

Exchange scatter_parts(const Call& call, const Parts& data, void* room, int count, Handle type, int root,
                       Handle in) {
  Exchange exchange(call, in, root);
  if (exchange.is_root()) exchange.send_to_all(data, is_in_place(room));
  if (!is_in_place(room)) exchange.receive_from(root, {call, room, count, type});
  return exchange;
}

// Who exchanges with whom. MPI_Allgather and MPI_Alltoall differ in what MPI_IN_PLACE sends.
enum class Pattern : std::uint8_t { allgather, alltoall, neighbours };

Exchange with_neighbours(const Call& call, const Parts& data, const Parts& rooms, Handle in) {
  Exchange exchange(call, in);
  const auto [sources, destinations] = neighbours_in(*exchange.communicator);
  // Two messages between one pair of ranks are not told apart, so their types are not compared.
  for (int i = 0; std::cmp_less(i, destinations.size()); ++i) {
    if (destinations[i] == abi().proc_null) continue;
    exchange.send_to(destinations[i], data(i));
    if (std::ranges::count(destinations, destinations[i]) > 1) exchange.shares.sent[destinations[i]].reset();
  }
  for (int i = 0; std::cmp_less(i, sources.size()); ++i)
    if (sources[i] != abi().proc_null) exchange.receive_from(sources[i], rooms(i));
  return exchange;
}

Exchange among_all(const Call& call, Pattern pattern, const Parts& data, const Parts& rooms, Handle in) {
  if (pattern == Pattern::neighbours) return with_neighbours(call, data, rooms, in);
  Exchange exchange(call, in);
  const bool in_place = is_in_place(call.argument<const void*>(0));
  const Parts own_part = [&](int) { return rooms(exchange.own()); };
  exchange.send_to_all(!in_place ? data : pattern == Pattern::allgather ? own_part : rooms, in_place);
  exchange.receive_from_all(rooms, in_place);
  return exchange;
}

using Ints = const int*;

Exchange gather(const Call& call, const void* data, int count, Handle type, void* room, int each, Handle as,
                int root, Handle in) {
  return gather_parts(call, data, count, type, equal_parts(call, room, each, as), root, in);
}

Exchange gatherv(const Call& call, const void* data, int count, Handle type, void* room, Ints counts,
                 Ints starts, Handle as, int root, Handle in) {
  return gather_parts(call, data, count, type, varied_parts(call, room, counts, starts, as), root, in);
}

Exchange scatter(const Call& call, const void* data, int each, Handle type, void* room, int count, Handle as,
                 int root, Handle in) {
  return scatter_parts(call, equal_parts(call, data, each, type), room, count, as, root, in);
}

Exchange scatterv(const Call& call, const void* data, Ints counts, Ints starts, Handle type, void* room,
                  int count, Handle as, int root, Handle in) {
  return scatter_parts(call, varied_parts(call, data, counts, starts, type), room, count, as, root, in);
}

template <Pattern pattern>
Exchange allgather(const Call& call, const void* data, int count, Handle type, void* room, int each,
                   Handle as, Handle in) {
  return among_all(call, pattern, same_part(call, data, count, type), equal_parts(call, room, each, as), in);
}

template <Pattern pattern>
Exchange allgatherv(const Call& call, const void* data, int count, Handle type, void* room, Ints counts,
                    Ints starts, Handle as, Handle in) {
  return among_all(call, pattern, same_part(call, data, count, type),
                   varied_parts(call, room, counts, starts, as), in);
}

template <Pattern pattern>
Exchange alltoall(const Call& call, const void* data, int count, Handle type, void* room, int each, Handle as,
                  Handle in) {
  return among_all(call, pattern, equal_parts(call, data, count, type), equal_parts(call, room, each, as),
                   in);
}

template <Pattern pattern>
Exchange alltoallv(const Call& call, const void* data, Ints counts, Ints starts, Handle type, void* room,
                   Ints room_counts, Ints room_starts, Handle as, Handle in) {
  return among_all(call, pattern, varied_parts(call, data, counts, starts, type),
                   varied_parts(call, room, room_counts, room_starts, as), in);
}

template <Pattern pattern, class Offset>
Exchange alltoallw(const Call& call, const void* data, Ints counts, const Offset* starts, Handles types,
                   void* room, Ints room_counts, const Offset* room_starts, Handles as, Handle in) {
  return among_all(call, pattern, typed_parts(call, data, counts, starts, types),
                   typed_parts(call, room, room_counts, room_starts, as), in);
}

Exchange reduced(const Call& call, Exchange exchange, const void* data, void* room, Aint count, Handle type,
                 Handle operation, Aint result_count) {
  exchange.shares.operation = name_of_operation(operation);
  exchange.contribute({call, is_in_place(data) ? room : data, count, type});
  exchange.written.emplace_back(call, room, result_count, type);
  return exchange;
}

Exchange reduce(const Call& call, const void* data, void* room, int count, Handle type, Handle operation,
                int root, Handle in) {
  const Exchange exchange(call, in, root);
  return reduced(call, exchange, data, room, count, type, operation, exchange.is_root() ? count : 0);
}

Exchange allreduce(const Call& call, const void* data, void* room, int count, Handle type, Handle operation,
                   Handle in) {
  return reduced(call, {call, in}, data, room, count, type, operation, count);
}

Exchange exscan(const Call& call, const void* data, void* room, int count, Handle type, Handle operation,
                Handle in) {
  const Exchange exchange(call, in);
  return reduced(call, exchange, data, room, count, type, operation, exchange.own() == 0 ? 0 : count);
}

Exchange reduce_scatter_block(const Call& call, const void* data, void* room, int each, Handle type,
                              Handle operation, Handle in) {
  const Exchange exchange(call, in);
  return reduced(call, exchange, data, room, Aint{each} * exchange.size(), type, operation, each);
}

Exchange reduce_scatter(const Call& call, const void* data, void* room, Ints counts, Handle type,
                        Handle operation, Handle in) {
  const Exchange exchange(call, in);
  Aint total = 0;
  for (int member = 0; member < exchange.size(); ++member) total += counts[member];
  return reduced(call, exchange, data, room, total, type, operation, counts[exchange.own()]);
}

// The request follows the `parameters` of the blocking form.
int start(Call call, std::size_t parameters, void* function, Operation& operation) {
  call.words[parameters] = reinterpret_cast<Word>(&operation.request);
  return operation.error = call.forward_to(function);
}

// Libraries spin in a blocking call, so the nonblocking one does the work, once all members agree on it.
int run(const Call& call, Exchange exchange, std::size_t parameters, void* nonblocking_form) {
  const auto in_use = start_using(call, exchange.read, exchange.written);
  const Op operation = rank().arrive(call, exchange.communicator, std::move(exchange.shares));
  Wait wait{call, {operation}};
  rank().await(wait);
  start(call, parameters, nonblocking_form, *operation);
  return rank().finish(operation);
}

int begin(const Call& call, Exchange exchange, std::size_t parameters) {
  auto in_use = start_using(call, exchange.read, exchange.written, {.outlasts_call = true});
  const Op operation = rank().arrive(call, exchange.communicator, std::move(exchange.shares));
  operation->in_use = std::move(in_use);
  start(call, parameters, call.library_function, *operation);
  return give_request(call.argument<Handles>(parameters), operation);
}

template <class... Parameters>
constexpr std::size_t count_parameters(Exchange (*)(const Call&, Parameters...)) {
  return sizeof...(Parameters);
}

template <auto describe, Name nonblocking_form>
int blocking(const Call& call) {
  static void* const function = find_function(nonblocking_form.text);
  return run(call, apply(describe, call), count_parameters(describe), function);
}

template <auto describe>
int nonblocking(const Call& call) {
  return begin(call, apply(describe, call), count_parameters(describe));
}

}  // namespace

#define WARPSAN_COLLECTIVE(name, nonblocking_name, ...)         \
  WARPSAN_MPI(name, &blocking<&__VA_ARGS__, #nonblocking_name>) \
  WARPSAN_MPI(nonblocking_name, &nonblocking<&__VA_ARGS__>)

WARPSAN_COLLECTIVE(Barrier, Ibarrier, barrier)
WARPSAN_COLLECTIVE(Bcast, Ibcast, broadcast)
WARPSAN_COLLECTIVE(Gather, Igather, gather)
WARPSAN_COLLECTIVE(Gatherv, Igatherv, gatherv)
WARPSAN_COLLECTIVE(Scatter, Iscatter, scatter)
WARPSAN_COLLECTIVE(Scatterv, Iscatterv, scatterv)
WARPSAN_COLLECTIVE(Allgather, Iallgather, allgather<Pattern::allgather>)
WARPSAN_COLLECTIVE(Allgatherv, Iallgatherv, allgatherv<Pattern::allgather>)
WARPSAN_COLLECTIVE(Alltoall, Ialltoall, alltoall<Pattern::alltoall>)
WARPSAN_COLLECTIVE(Alltoallv, Ialltoallv, alltoallv<Pattern::alltoall>)
WARPSAN_COLLECTIVE(Alltoallw, Ialltoallw, alltoallw<Pattern::alltoall, int>)
WARPSAN_COLLECTIVE(Reduce, Ireduce, reduce)
WARPSAN_COLLECTIVE(Allreduce, Iallreduce, allreduce)
WARPSAN_COLLECTIVE(Scan, Iscan, allreduce)
WARPSAN_COLLECTIVE(Exscan, Iexscan, exscan)
WARPSAN_COLLECTIVE(Reduce_scatter, Ireduce_scatter, reduce_scatter)
WARPSAN_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, reduce_scatter_block)
WARPSAN_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, allgather<Pattern::neighbours>)
WARPSAN_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, allgatherv<Pattern::neighbours>)
WARPSAN_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, alltoall<Pattern::neighbours>)
WARPSAN_COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, alltoallv<Pattern::neighbours>)
WARPSAN_COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, alltoallw<Pattern::neighbours, Aint>)

}  // namespace warpsan::mpi
