// This process as one rank of a job: what it has started, and what it waits for.
//
// The library moves all data. Beside it the ranks exchange notices, from which each *settles* its operations
// under the strictest reading of the standard: a send waits for its receive, and a collective call for every
// member. A receive is handed to the library only when it has settled, with its source and tag filled in.
//
// Invariant: the library's own matching then agrees with ours. So at any moment the ranks can stop settling,
// post what is left, and trust the library.
#pragma once

#include <sys/types.h>

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "mpi/calls/buffers.h"
#include "mpi/calls/call.h"
#include "mpi/protocol/arbiter.h"
#include "mpi/protocol/channel.h"
#include "mpi/protocol/matcher.h"

namespace warpsan::mpi {

// If the program frees it while an operation holds it, the library keeps it until that is over.
struct Communicator {
  Handle handle{};  // None for the members of a window or a file.
  std::uint64_t id = 0;
  std::vector<int> members{};  // Their ranks in the job.
  int own = 0;
  std::uint64_t collective_calls = 0;
  bool is_freed = false;

  ~Communicator();
  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }
  // For an object that its latest collective call has made.
  [[nodiscard]] std::uint64_t derived_id() const { return mix(mix(id) + collective_calls); }
};
using Comm = std::shared_ptr<Communicator>;

// What a rank gives to and takes from each member in a collective call. Either may be empty.
struct Shares {
  int root = -1;
  std::string operation{};  // Of a reduction.
  std::vector<std::optional<Signature>> sent{};
  std::vector<std::optional<Signature>> expected{};
};

struct Operation {
  enum class Type : std::uint8_t { send, receive, collective, foreign };

  Type type;
  Site site;
  Comm communicator{};
  int peer = 0;
  int tag = 0;
  std::uint64_t age = 0;
  bool is_settled = false;
  bool is_known_complete = false;  // To the program.

  // A send has a copy of its data if it is small enough to be buffered.
  std::optional<std::vector<char>> copy{};
  bool is_buffered = false;

  std::optional<Envelope> envelope{};  // That a receive or a probe has matched.

  Shares shares{};
  std::map<int, std::string> missing{};  // Members, with what each did instead, if anything.

  // The library's part. `poll` stands in for a test of the request.
  Handle request = abi().request_null;
  std::function<bool(Operation&)> poll{};
  std::optional<Status> status{};
  int error = success;

  std::unique_ptr<BuffersInUse> in_use{};
  std::function<void(Operation&)> on_finish{};
};
using Op = std::shared_ptr<Operation>;

struct Wait {
  Site site;
  std::vector<Op> operations;
  bool for_any = false;
  bool polls = false;

  std::optional<std::size_t> picked{};
  bool is_refused = false;
  pid_t thread = 0;
};

class Rank {
 public:
  // `library_threads` are those that MPI_Init has started.
  Rank(bool has_many_threads, std::vector<pid_t> library_threads);
  // After the last collective call.
  void close();

  [[nodiscard]] const Channel& channel() const { return channel_; }

  // Rejects the call, or gives up, if this is no communicator that warpsan has seen made.
  Comm communicator(const Call& call, Handle handle);
  Comm adopt(Handle handle, std::uint64_t id);
  // Null if it was not known.
  Comm forget(Handle handle);

  Op make(Operation::Type type, const Site& site, Comm communicator, int peer = 0, int tag = 0);
  // Tells the destination of a send that the library has been given.
  void announce(const Op& send, Signature signature);
  // Calls `on_settled` when `peer` and `tag` are those of a message, or when the library is to find one.
  void expect(const Op& receive, bool only_looks, std::function<void(Operation&)> on_settled);
  // False if it has settled.
  bool withdraw(Operation& receive);
  Op arrive(const Site& site, const Comm& communicator, Shares shares = {});
  // Waits until every member has made this collective call.
  void meet(const Site& site, const Comm& communicator);
  // Lets an operation that nobody will wait for run to its end.
  void detach(Op operation);

  // Until all the operations have settled, or one is picked. False if the wait polls, and is told no.
  bool await(Wait& wait);
  // Waits for the library's part of a settled operation, and gives its buffers back. Returns MPI's code.
  int finish(const Op& operation);
  // Both, for a blocking call.
  int complete(const Site& site, const Op& operation, Statuses status = {});

  // Handles the notices that have come. False if there were none.
  bool progress();
  // For calls in which a rank may be spinning on memory that others write.
  void progress_and_yield();

  // From now on a rank may wait for another without calling MPI.
  void expect_unseen_waits();
  void make_all_trust_library();
  [[nodiscard]] bool trusts_library() const { return trusts_library_; }

 private:
  enum class Topic : std::uint8_t { envelope, receipt, arrival, decision, standstill };
  using Meeting = std::pair<std::uint64_t, std::uint64_t>;  // A communicator, and the number of a call.

  template <class Notice>
  void tell(int to, Topic topic, Notice notice) {
    ++standstill_.sent[to];
    has_news_ = true;
    channel_.send(to, static_cast<int>(topic), encode(std::move(notice)));
  }
  void note_activity();
  void handle(Channel::Delivery& delivery);
  void handle(const Arrival& arrival);
  void handle(const Decision& decision);
  void arbitrate(int from, Standstill standstill);
  void trust_library();

  bool is_ready(Operation& operation);
  bool is_over(Wait& wait);
  bool stands_still(const Backoff& backoff);
  [[nodiscard]] unsigned other_active_threads() const;
  void report_standstill();
  [[nodiscard]] Wait* wait_with_choice() const;
  void choose(const Decision& decision);
  void refuse_polls();
  void buffer_sends(bool later_ones_too);
  void lose_patience();
  void pause(Backoff& backoff);
  void answer_ranks_in_nccl(double idle_seconds);

  Channel channel_;
  Matcher matcher_;
  std::optional<Arbiter> arbiter_;
  std::map<Word, Comm> communicators_;
  std::map<std::uint64_t, Op> unreceived_sends_;
  std::map<Meeting, Op> meetings_;
  std::multimap<Meeting, Arrival> early_arrivals_;
  std::list<Op> detached_;
  std::set<const abi::SourceLocation*> buffered_sites_;
  std::uint64_t sends_ = 0;
  std::uint64_t choices_ = 0;
  bool trusts_library_ = false;

  const bool has_many_threads_;
  const std::vector<pid_t> library_threads_;
  std::vector<Wait*> waits_;
  Standstill standstill_;
  bool has_news_ = true;  // Since the last report of a standstill.
  int still_looks_ = 0;
  unsigned refusals_ = 0;  // In a row.
  std::uint64_t polls_to_refuse_ = 0;
  double patience_seconds_;
  bool is_impatient_ = false;
  unsigned yields_ = 0;
};

// Between MPI_Init and MPI_Finalize.
bool has_rank();
Rank& rank();

// Ends this process quietly if `warpsan run --ranks` has seen another rank die.
void leave_if_job_is_over();

std::vector<int> ranks_in_job(Handle group);

// Whether the library's part is done.
bool test(Operation& operation);

// Reports a `type-mismatch` if there is one. The ranks are those of the job.
void check_types(const Signature& sent, const CallPlace& send, int sender, const Signature& expected,
                 const Site& receive, Fit fit);

}  // namespace warpsan::mpi
