// Communicators, windows and files. The library's collective calls on them block, so each is made only when
// all members have met in it, and none then waits for anything that another still has to do.
#include "mpi/calls/requests.h"
#include "mpi/runtime/windows.h"

namespace warpsan::mpi {
namespace {

// The library's object for the members of a communicator.
struct Object {
  Comm members;
  std::optional<Handle> ledgers{};  // For a shared window, warpsan's own beside it.
  std::unique_ptr<SharedWindow> watch{};
};

// Windows and files, by handle. MPICH's file handles are pointers, but their lower halves differ too.
std::map<Word, Object>& objects() {
  static auto* const all = new std::map<Word, Object>;
  return *all;
}

Object& object_of(const Call& call, Handle handle) {
  const auto found = objects().find(handle.key());
  if (found == objects().end()) call.give_up("a window or file that is closed, or that it did not see made,");
  return found->second;
}

int meet_and_forward(const Call& call, const Comm& members) {
  rank().meet(call, members);
  return call.forward_unlocked();
}

// Communicators that one call makes share an id, but no rank.
template <std::size_t result>
int make_communicator(const Call& call, Handle parent) {
  const Comm members = rank().communicator(call, parent);
  const int error = meet_and_forward(call, members);
  const Handle made = call.argument<Handles>(result)[0];
  if (error == success && made != abi().comm_null) rank().adopt(made, members->derived_id());
  return error;
}

int duplicate_later(const Call& call, Handle parent, Handles result, Handles request) {
  const Comm members = rank().communicator(call, parent);
  const Op operation = rank().arrive(call, members);
  operation->error = real<"Comm_idup">(parent, result, &operation->request);
  operation->on_finish = [made = result[0], id = members->derived_id()](Operation&) {
    rank().adopt(made, id);
  };
  return give_request(request, operation);
}

// Only the group's members call this, so they meet on a communicator that exists for that alone.
int make_from_group(const Call& call, Handle parent, Handle group, int tag, Handles result) {
  static auto& calls = *new std::map<std::uint64_t, std::uint64_t>;
  const auto members = std::make_shared<Communicator>(
      Handle(), mix(rank().communicator(call, parent)->id) + tag, ranks_in_job(group));
  real<"Group_rank">(group, &members->own);
  if (members->own == undefined) return call.forward_unlocked();
  for (const int member : members->members) members->id = mix(members->id) + member;
  members->collective_calls = calls[members->id]++;
  const int error = meet_and_forward(call, members);
  if (error == success) rank().adopt(result[0], members->derived_id());
  return error;
}

int free_communicator(const Call& call, Handles handle) {
  const Comm known = rank().forget(handle[0]);
  if (!known || known.use_count() == 1) return call.forward_unlocked();
  known->is_freed = true;
  handle.set(abi().comm_null);
  return success;
}

template <std::size_t parent, std::size_t result>
int make_object(const Call& call) {
  const Comm from = rank().communicator(call, call.argument<Handle>(parent));
  const int error = meet_and_forward(call, from);
  if (error == success)
    objects()[call.argument<Handles>(result)[0].key()] = {
        std::make_shared<Communicator>(Handle(), from->derived_id(), from->members, from->own)};
  return error;
}

template <std::size_t parent, std::size_t result>
int make_window(const Call& call) {
  rank().expect_unseen_waits();
  return make_object<parent, result>(call);
}

std::vector<SharedWindow::Segment> segments_of(Handle window, const Communicator& members) {
  std::vector<SharedWindow::Segment> segments(members.size());
  int unit = 0;
  for (int member = 0; member < members.size(); ++member)
    real<"Win_shared_query">(window, member, &segments[member].size, &unit, &segments[member].first);
  return segments;
}

int make_shared_window(const Call& call, Aint, int, Handle, Handle parent, void*, Handles result) {
  if (const int error = make_window<3, 5>(call); error != success) return error;
  Object& window = object_of(call, result[0]);
  void* own_ledger = nullptr;
  {
    const Unlocked unlocked;
    real<"Win_allocate_shared">(SharedWindow::ledger_bytes, 1, abi().info_null, parent, &own_ledger,
                                &window.ledgers.emplace());
  }
  const Communicator& members = *window.members;
  window.watch =
      std::make_unique<SharedWindow>(call.where, segments_of(result[0], members),
                                     segments_of(*window.ledgers, members), members.members, members.own);
  rank().meet(call, window.members);  // Until every ledger is set up.
  return success;
}

int free_object(const Call& call, Handles handle) {
  rank().meet(call, object_of(call, handle[0]).members);
  std::optional<Handle> ledgers = objects().extract(handle[0].key()).mapped().ledgers;
  const Unlocked unlocked;
  if (ledgers) real<"Win_free">(&*ledgers);
  return call.forward();
}

template <std::size_t object>
int together(const Call& call) {
  return meet_and_forward(call, object_of(call, call.argument<Handle>(object)).members);
}

// Another rank may be waiting for this one to settle something, and this one may be in a loop.
int alone(const Call& call) {
  rank().progress();
  return call.forward_unlocked();
}

// For a call that leaves the library with a buffer, at these positions.
template <std::size_t... buffers>
int on_host(const Call& call) {
  (require_ordinary_memory(call, call.argument<const void*>(buffers)), ...);
  return alone(call);
}

enum class File : std::uint8_t { read, write, read_together, write_together };

// The buffer, its count and its type start at `first`.
template <File use, std::size_t first>
int transfer(const Call& call, Handle file) {
  const bool reads = use == File::read || use == File::read_together;
  const std::vector buffer{Buffer(call, call.argument<const void*>(first), call.argument<int>(first + 1),
                                  call.argument<Handle>(first + 2))};
  const auto in_use = reads ? start_using(call, {}, buffer) : start_using(call, buffer, {});
  if (use == File::read || use == File::write) return alone(call);
  return meet_and_forward(call, object_of(call, file).members);
}

// The library may do all of a split collective's work in either half.
template <std::size_t buffer>
int half_together(const Call& call) {
  require_ordinary_memory(call, call.argument<const void*>(buffer));
  return together<0>(call);
}

}  // namespace

WARPSAN_MPI(Comm_dup, &make_communicator<1>)
WARPSAN_MPI(Comm_dup_with_info, &make_communicator<2>)
WARPSAN_MPI(Comm_create, &make_communicator<2>)
WARPSAN_MPI(Comm_split, &make_communicator<3>)
WARPSAN_MPI(Comm_split_type, &make_communicator<4>)
WARPSAN_MPI(Cart_create, &make_communicator<5>)
WARPSAN_MPI(Cart_sub, &make_communicator<2>)
WARPSAN_MPI(Graph_create, &make_communicator<5>)
WARPSAN_MPI(Dist_graph_create, &make_communicator<8>)
WARPSAN_MPI(Dist_graph_create_adjacent, &make_communicator<9>)
WARPSAN_MPI(Comm_idup, duplicate_later)
WARPSAN_MPI(Comm_create_group, make_from_group)
WARPSAN_MPI(Comm_free, free_communicator)

WARPSAN_MPI(Win_create, [](const Call& call, const void* base) {
  require_ordinary_memory(call, base);
  return make_window<4, 5>(call);
})
WARPSAN_MPI(Win_allocate, &make_window<3, 5>)
WARPSAN_MPI(Win_create_dynamic, &make_window<1, 2>)
WARPSAN_MPI(Win_allocate_shared, make_shared_window)
WARPSAN_MPI(Win_free, free_object)
WARPSAN_MPI(Win_fence, &together<1>)
WARPSAN_MPI(Win_sync, [](const Call& call) {
  rank().progress_and_yield();
  return call.forward();
})
WARPSAN_MPI(Win_attach, &on_host<1>)
WARPSAN_MPI(Win_lock, alone)
WARPSAN_MPI(Win_lock_all, alone)
WARPSAN_MPI(Win_flush, alone)
WARPSAN_MPI(Win_flush_all, alone)
WARPSAN_MPI(Put, &on_host<0>)
WARPSAN_MPI(Get, &on_host<0>)
WARPSAN_MPI(Accumulate, &on_host<0>)
WARPSAN_MPI(Get_accumulate, &on_host<0, 3>)
WARPSAN_MPI(Rput, &on_host<0>)
WARPSAN_MPI(Rget, &on_host<0>)
WARPSAN_MPI(Raccumulate, &on_host<0>)
WARPSAN_MPI(Rget_accumulate, &on_host<0, 3>)
WARPSAN_MPI(Fetch_and_op, &on_host<0, 1>)
WARPSAN_MPI(Compare_and_swap, &on_host<0, 1, 2>)
WARPSAN_MPI(Pack_external, &on_host<1, 4>)
WARPSAN_MPI(Unpack_external, &on_host<1, 4>)

WARPSAN_MPI(File_open, &make_object<0, 4>)
WARPSAN_MPI(File_close, free_object)
WARPSAN_MPI(File_set_view, &together<0>)
WARPSAN_MPI(File_set_size, &together<0>)
WARPSAN_MPI(File_set_info, &together<0>)
WARPSAN_MPI(File_set_atomicity, &together<0>)
WARPSAN_MPI(File_preallocate, &together<0>)
WARPSAN_MPI(File_seek_shared, &together<0>)
WARPSAN_MPI(File_sync, &together<0>)
WARPSAN_MPI(File_read, &transfer<File::read, 1>)
WARPSAN_MPI(File_read_at, &transfer<File::read, 2>)
WARPSAN_MPI(File_read_shared, &transfer<File::read, 1>)
WARPSAN_MPI(File_read_all, &transfer<File::read_together, 1>)
WARPSAN_MPI(File_read_at_all, &transfer<File::read_together, 2>)
WARPSAN_MPI(File_read_ordered, &transfer<File::read_together, 1>)
WARPSAN_MPI(File_write, &transfer<File::write, 1>)
WARPSAN_MPI(File_write_at, &transfer<File::write, 2>)
WARPSAN_MPI(File_write_shared, &transfer<File::write, 1>)
WARPSAN_MPI(File_write_all, &transfer<File::write_together, 1>)
WARPSAN_MPI(File_write_at_all, &transfer<File::write_together, 2>)
WARPSAN_MPI(File_write_ordered, &transfer<File::write_together, 1>)
WARPSAN_MPI(File_iread, &on_host<1>)
WARPSAN_MPI(File_iread_at, &on_host<2>)
WARPSAN_MPI(File_iread_shared, &on_host<1>)
WARPSAN_MPI(File_iread_all, &on_host<1>)
WARPSAN_MPI(File_iread_at_all, &on_host<2>)
WARPSAN_MPI(File_iwrite, &on_host<1>)
WARPSAN_MPI(File_iwrite_at, &on_host<2>)
WARPSAN_MPI(File_iwrite_shared, &on_host<1>)
WARPSAN_MPI(File_iwrite_all, &on_host<1>)
WARPSAN_MPI(File_iwrite_at_all, &on_host<2>)
WARPSAN_MPI(File_read_all_begin, &half_together<1>)
WARPSAN_MPI(File_read_at_all_begin, &half_together<2>)
WARPSAN_MPI(File_read_ordered_begin, &half_together<1>)
WARPSAN_MPI(File_write_all_begin, &half_together<1>)
WARPSAN_MPI(File_write_at_all_begin, &half_together<2>)
WARPSAN_MPI(File_write_ordered_begin, &half_together<1>)
WARPSAN_MPI(File_read_all_end, &together<0>)
WARPSAN_MPI(File_read_at_all_end, &together<0>)
WARPSAN_MPI(File_read_ordered_end, &together<0>)
WARPSAN_MPI(File_write_all_end, &together<0>)
WARPSAN_MPI(File_write_at_all_end, &together<0>)
WARPSAN_MPI(File_write_ordered_end, &together<0>)

}  // namespace warpsan::mpi
