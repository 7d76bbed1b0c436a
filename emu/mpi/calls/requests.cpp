#include "mpi/calls/requests.h"

#include <fmt/core.h>

#include "runtime/session/session.h"

namespace warpsan::mpi {
namespace {

using Type = Operation::Type;

struct Request {
  Op active{};
  std::function<Op(const Call&)> start{};
};

// A receive has no request of the library's until it settles. So the program gets one that is never started,
// whose handle is unique and valid in every way.
struct Requests {
  std::map<Word, Request> given;
  std::vector<Handle> spare;
};

Requests& requests() {
  static auto* const all = new Requests;
  return *all;
}

int give(Handles out, Request request) {
  Handle handle;
  if (requests().spare.empty()) {
    real<"Recv_init">(nullptr, 0, abi().byte, 0, 0, abi().comm_self, &handle);
  } else {
    handle = requests().spare.back();
    requests().spare.pop_back();
  }
  requests().given[handle.key()] = std::move(request);
  out.set(handle);
  return success;
}

void take_back(Handles request) {
  requests().given.erase(request[0].key());
  requests().spare.push_back(request[0]);
  request.set(abi().request_null);
}

Request* find(Handle handle) {
  const auto found = requests().given.find(handle.key());
  return found == requests().given.end() ? nullptr : &found->second;
}

// Null for a null or inactive request. One for a file or a window is the library's own.
Op operation_of(const Call& call, Handle handle) {
  if (handle == abi().request_null) return nullptr;
  if (const Request* request = find(handle)) return request->active;
  for (const Handle spare : requests().spare)
    if (spare == handle) return nullptr;
  const Op foreign = rank().make(Type::foreign, call, nullptr);
  foreign->poll = [handle](Operation& operation) {
    int is_done = 0;
    operation.error = real<"Request_get_status">(handle, &is_done, &operation.status.emplace());
    return is_done != 0 || operation.error != success;
  };
  return foreign;
}

// The active ones among the requests of a call that waits or tests.
class Completion {
 public:
  Completion(const Call& call, int count, Handles handles, bool for_any, bool polls)
      : handles_(handles), wait_{call, {}, for_any, polls} {
    for (int i = 0; i < count; ++i) {
      Op operation = operation_of(call, handles[i]);
      if (!operation) continue;
      wait_.operations.push_back(std::move(operation));
      indices_.push_back(i);
    }
  }

  [[nodiscard]] const std::vector<int>& indices() const { return indices_; }
  [[nodiscard]] std::size_t picked() const { return *wait_.picked; }
  bool await() { return indices_.empty() || rank().await(wait_); }

  // Of the active request number `n`.
  Status retire(std::size_t n) {
    const Op& operation = wait_.operations[n];
    const Handles handle = handles_.at(indices_[n]);
    int error = rank().finish(operation);
    Status status = operation->status.value_or(empty_status());
    if (operation->type == Type::foreign)
      error = real<"Wait">(handle, &status);
    else if (Request* request = find(handle[0]); request != nullptr && request->start)
      request->active = nullptr;
    else
      take_back(handle);
    status.error() = error;
    return status;
  }

 private:
  Handles handles_;
  Wait wait_;
  std::vector<int> indices_;
};

// In these, `flag` is null for a call that waits.

int complete_all(const Call& call, int count, Handles handles, int* flag, Statuses statuses) {
  Completion completion(call, count, handles, false, flag != nullptr);
  const bool is_done = completion.await();
  if (flag != nullptr) *flag = is_done ? 1 : 0;
  if (!is_done) return success;
  int result = success;
  for (int i = 0; i < count; ++i) statuses.set(i, empty_status());
  for (std::size_t n = 0; n < completion.indices().size(); ++n) {
    Status status = completion.retire(n);
    statuses.set(completion.indices()[n], status);
    if (status.error() != success) result = abi().err_in_status;
  }
  return result;
}

int complete_any(const Call& call, int count, Handles handles, int* index, int* flag, Statuses out) {
  Completion completion(call, count, handles, true, flag != nullptr);
  const bool is_done = completion.await();
  if (flag != nullptr) *flag = is_done ? 1 : 0;
  *index = undefined;
  if (!is_done) return success;
  Status status = empty_status();
  if (!completion.indices().empty()) {
    *index = completion.indices()[completion.picked()];
    status = completion.retire(completion.picked());
  }
  out.set(0, status);
  return status.error();
}

int complete_one(const Call& call, Handles handle, int* flag, Statuses status) {
  int index = 0;
  return complete_any(call, 1, handle, &index, flag, status);
}

// One at a time, in the order of the schedule.
template <bool polls>
int complete_some(const Call& call, int count, Handles handles, int* done, int* indices, Statuses statuses) {
  int index = 0, flag = 1;
  Status status;
  const int error = complete_any(call, count, handles, &index, polls ? &flag : nullptr, {&status});
  *done = flag == 0 ? 0 : index == undefined ? undefined : 1;
  if (*done != 1) return success;
  indices[0] = index;
  statuses.set(0, status);
  return error == success ? success : abi().err_in_status;
}

int get_status(const Call& call, Handle handle, int* flag, Statuses status) {
  const Op operation = operation_of(call, handle);
  Wait wait{call, {operation}, false, true};
  *flag = !operation || rank().await(wait) ? 1 : 0;
  if (*flag == 0) return success;
  const int error = operation ? rank().finish(operation) : success;
  status.set(0, operation && operation->status ? *operation->status : empty_status());
  return error;
}

int start_all(const Call& call, int count, Handles handles) {
  for (int i = 0; i < count; ++i) {
    Request* request = find(handles[i]);
    if (request == nullptr) {
      if (const int error = real<"Start">(handles.at(i)); error != success) return error;
    } else if (request->start && !request->active) {
      request->active = request->start(call);
    } else {
      call.give_up("a request that is active or not persistent");
    }
  }
  return success;
}

int free_request(const Call& call, Handles handle) {
  const Request* request = find(handle[0]);
  if (request == nullptr) return call.forward();
  if (request->active) rank().detach(request->active);
  take_back(handle);
  return success;
}

int cancel(const Call& call, Handles handle) {
  const Request* request = find(handle[0]);
  if (request == nullptr) return call.forward();
  const Op operation = request->active;
  if (!operation || operation->is_settled) return success;
  if (operation->type == Type::receive) {
    // Like a poll, it first lets all happen that can.
    Wait wait{call, {operation}, false, true};
    if (rank().await(wait)) return success;
    if (rank().withdraw(*operation)) {
      operation->is_settled = true;
      real<"Status_set_cancelled">(&operation->status.emplace(empty_status()), 1);
      return success;
    }
  } else if (!rank().trusts_library()) {
    call.report_unsupported("a send");
    rank().make_all_trust_library();
  }
  return operation->request == abi().request_null ? success : real<"Cancel">(&operation->request);
}

}  // namespace

Status empty_status() {
  static const Status empty = [] {
    Status status;
    Handle none = abi().request_null;
    real<"Wait">(&none, &status);
    status.error() = success;
    return status;
  }();
  return empty;
}

int give_request(Handles request, Op operation) {
  const int error = operation->error;
  return error != success ? error : give(request, {std::move(operation)});
}

int give_persistent_request(Handles request, std::function<Op(const Call&)> start) {
  return give(request, {nullptr, std::move(start)});
}

void close_requests() {
  for (auto& [key, request] : requests().given) {
    requests().spare.push_back({key});
    if (!request.active || request.active->is_known_complete) continue;
    const Site& site = request.active->site;
    Finding finding{Kind::api_error,
                    fmt::format("the request from {} is still active in MPI_Finalize", site.name)};
    finding.fix = "complete it with MPI_Wait";
    findings().report(std::move(finding.at(site.where, "call")));
    rank().detach(request.active);
  }
  requests().given.clear();
  for (Handle& handle : requests().spare) real<"Request_free">(&handle);
}

// clang-format off
WARPSAN_MPI(Wait, [](const Call& call, Handles one, Statuses status) { return complete_one(call, one, nullptr, status); })
WARPSAN_MPI(Test, complete_one)
WARPSAN_MPI(Waitall, [](const Call& call, int count, Handles all, Statuses statuses) { return complete_all(call, count, all, nullptr, statuses); })
WARPSAN_MPI(Testall, complete_all)
WARPSAN_MPI(Waitany, [](const Call& call, int count, Handles all, int* index, Statuses status) { return complete_any(call, count, all, index, nullptr, status); })
WARPSAN_MPI(Testany, complete_any)
WARPSAN_MPI(Waitsome, &complete_some<false>)
WARPSAN_MPI(Testsome, &complete_some<true>)
WARPSAN_MPI(Request_get_status, get_status)
WARPSAN_MPI(Start, [](const Call& call, Handles one) { return start_all(call, 1, one); })
WARPSAN_MPI(Startall, start_all)
WARPSAN_MPI(Request_free, free_request)
WARPSAN_MPI(Cancel, cancel)
// clang-format on

}  // namespace warpsan::mpi
