// Making, splitting, querying and ending communicators, and NCCL's other calls that move no data.
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <random>

#include "api/nccl/calls.h"
#include "model/random.h"
#include "runtime/context/context.h"

namespace warpsan::api::nccl {
namespace {

constexpr int most_ranks = 1 << 16;

// What an ncclUniqueId holds.
struct Invitation {
  static constexpr std::uint64_t valid = 0x6c63'636e'7073'7277;

  std::uint64_t mark = valid;
  std::uint64_t id = 0;
  std::array<char, NCCL_UNIQUE_ID_BYTES - 16> machine{};
};

struct LibraryState {
  Handles<ncclComm_t, Communicator> communicators{"communicator", cudaErrorInvalidValue};
  Handles<void*, int> registrations{"registration", cudaErrorInvalidValue};
};

Invitation new_invitation() {
  std::random_device random;
  Invitation invitation{.id = std::uint64_t{random()} << 32 | random()};
  gethostname(invitation.machine.data(), invitation.machine.size() - 1);
  return invitation;
}

bool blocks(const ncclConfig_t* config, bool by_default) {
  if (config == nullptr) return by_default;
  require(config->magic == 0xcafebeef, "the configuration was not initialised with NCCL_CONFIG_INITIALIZER");
  return config->blocking == NCCL_CONFIG_UNDEF_INT ? by_default : config->blocking != 0;
}

void join(ncclComm_t* handle, int size, const ncclUniqueId& id, int rank, const ncclConfig_t* config) {
  ncclComm_t& result = deref(handle);
  require(size > 0 && size <= most_ranks && rank >= 0 && rank < size, "there is no rank {} among {}", rank,
          size);
  const auto invitation = std::bit_cast<Invitation>(id);
  require(invitation.mark == Invitation::valid,
          "the id is not from ncclGetUniqueId; one rank must make it, and send it to the others");
  if (invitation.machine != new_invitation().machine) unsupported("ranks on several machines");
  const auto own =
      std::make_shared<Communicator>(invitation.id, rank, current_device(), std::vector<pid_t>(size));
  own->is_blocking = blocks(config, true);
  own->announce(rank);
  result = communicators().add(own);
  Operation operation = operation_here({Action::join}, own);
  operation.makes = own;
  issue(std::move(operation), nullptr);
}

void split(ncclComm_t handle, int color, int key, ncclComm_t* part_handle, const ncclConfig_t* config) {
  ncclComm_t& result = deref(part_handle);
  const std::shared_ptr<Communicator> parent = ready(handle);
  require(color >= NCCL_SPLIT_NOCOLOR, "the color is {}", color);
  const bool is_blocking = blocks(config, parent->is_blocking);
  const std::uint64_t id = Random(Random(parent->id, ++parent->splits).next(), color).next();
  const auto part = std::make_shared<Communicator>(id, 0, parent->device, std::vector<pid_t>());
  part->is_blocking = is_blocking;
  if (color != NCCL_SPLIT_NOCOLOR &&
      std::cmp_less(std::ranges::count(parent->processes, getpid()), parent->size()))
    part->announce(parent->rank);
  result = color == NCCL_SPLIT_NOCOLOR ? nullptr : communicators().add(part);
  Operation operation = operation_here({.action = Action::split, .color = color, .key = key}, parent);
  operation.on_agreement = [=](std::span<const Call> calls) {
    std::vector<int>& members = part->announced_numbers;
    for (int rank = 0; rank < parent->size(); ++rank) {
      if (calls[rank].color == color) members.push_back(rank);
    }
    std::ranges::stable_sort(members, {}, [&](int rank) { return calls[rank].key; });
    part->rank = static_cast<int>(std::ranges::find(members, parent->rank) - members.begin());
    for (const int rank : members) part->processes.push_back(parent->processes[rank]);
  };
  operation.makes = part;
  issue(std::move(operation), nullptr);
}

// NVIDIA's waits for the communicator's operations too.
void finalize(Communicator& own) {
  own.is_finalized = true;
  context().scheduler.wait(own.set_up, {});
  context().scheduler.wait(own.last);
}

}  // namespace

Handles<ncclComm_t, Communicator>& communicators() {
  return context().state_of<LibraryState>().communicators;
}

ncclResult_t status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return ncclSuccess;
    case cudaErrorInvalidValue:
      return ncclInvalidArgument;
    case cudaErrorNotSupported:
      return ncclInternalError;
    default:
      return ncclUnhandledCudaError;
  }
}

}  // namespace warpsan::api::nccl

using namespace warpsan::api::nccl;

ncclResult_t ncclGetVersion(int* version) {
  return nccl_call([&] { deref(version) = NCCL_VERSION_CODE; });
}

const char* ncclGetErrorString(ncclResult_t result) {
  constexpr const char* texts[ncclNumResults] = {"no error",
                                                 "a CUDA call has failed",
                                                 "a system call has failed",
                                                 "internal error",
                                                 "invalid argument",
                                                 "invalid usage",
                                                 "another rank has failed",
                                                 "the operation is in progress"};
  return static_cast<std::size_t>(result) < std::size(texts) ? texts[result] : "unknown result";
}

// The reason for a failure is in its finding.
const char* ncclGetLastError(ncclComm_t) { return ""; }

ncclResult_t ncclMemAlloc(void** pointer, size_t size) {
  return nccl_call([&] { allocate_into(pointer, size, warpsan::MemoryKind::device); });
}

ncclResult_t ncclMemFree(void* pointer) {
  return nccl_call([&] { free_device_memory(pointer); });
}

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  return nccl_call([&] { deref(id) = std::bit_cast<ncclUniqueId>(new_invitation()); });
}

ncclResult_t ncclCommInitRank(ncclComm_t* comm, int size, ncclUniqueId id, int rank) {
  return nccl_call([&] { join(comm, size, id, rank, nullptr); });
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t* comm, int size, ncclUniqueId id, int rank,
                                    ncclConfig_t* config) {
  return nccl_call([&] { join(comm, size, id, rank, config); });
}

// All ranks have the same ids, and one is enough here.
ncclResult_t ncclCommInitRankScalable(ncclComm_t* comm, int size, int rank, int id_count, ncclUniqueId* ids,
                                      ncclConfig_t* config) {
  return nccl_call([&] {
    require(ids != nullptr && id_count > 0 && id_count <= size, "there must be 1 to {} ids", size);
    join(comm, size, ids[0], rank, config);
  });
}

ncclResult_t ncclCommInitAll(ncclComm_t* comms, int size, const int* devices) {
  return nccl_call([&] {
    deref(comms);
    require(size >= 0 && size <= most_ranks, "there cannot be {} ranks", size);
    std::vector<int> ordinals(size);
    for (int rank = 0; rank < size; ++rank) ordinals[rank] = devices != nullptr ? devices[rank] : rank;
    for (const int ordinal : ordinals) {
      require(ordinal >= 0 && std::cmp_less(ordinal, context().devices.size()),
              "there is no device {}; --devices says how many there are", ordinal);
      require_or(ncclInvalidUsage, std::ranges::count(ordinals, ordinal) == 1, "device {} is named twice",
                 ordinal);
    }
    const std::uint64_t id = new_invitation().id;
    for (int rank = 0; rank < size; ++rank)
      comms[rank] = communicators().add(
          std::make_shared<Communicator>(id, rank, ordinals[rank], std::vector<pid_t>(size, getpid())));
  });
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t* part, ncclConfig_t* config) {
  return nccl_call([&] { split(comm, color, key, part, config); });
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
  return nccl_call([&] {
    if (comm != nullptr) finalize(*ready(comm));
  });
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
  return nccl_call([&] {
    if (comm == nullptr) return;
    const auto own = communicators().remove(comm);
    finalize(*own);
    own->leave();
  });
}

// It works on a device that has failed, too.
ncclResult_t ncclCommAbort(ncclComm_t comm) {
  return status_of(call([&] {
    if (comm == nullptr) return;
    const auto own = communicators().remove(comm);
    own->is_aborted = true;
    own->leave();
  }));
}

// A non-blocking communicator is set up by the time that this returns.
ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* error) {
  return status_of(call([&] {
    ncclResult_t& result = deref(error);
    const auto own = communicators()[comm];
    context().scheduler.wait(own->set_up, {});
    result = own->has_failed ? ncclInvalidUsage : ncclSuccess;
  }));
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* size) {
  return nccl_call([&] { deref(size) = ready(comm)->size(); });
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int* device) {
  return nccl_call([&] { deref(device) = ready(comm)->device; });
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) {
  return nccl_call([&] { deref(rank) = ready(comm)->rank; });
}

// Registering only lets a GPU skip a copy, so the buffer is just checked.
ncclResult_t ncclCommRegister(ncclComm_t comm, void* buffer, size_t size, void** registration) {
  return nccl_call([&] {
    void*& result = deref(registration);
    ready(comm);
    require(locate(buffer, size, "the buffer") != nullptr, "the buffer is ordinary host memory");
    result = context().state_of<LibraryState>().registrations.add(nullptr);
  });
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void* registration) {
  return nccl_call([&] {
    ready(comm);
    if (registration != nullptr) context().state_of<LibraryState>().registrations.remove(registration);
  });
}

#define WARPSAN_UNSUPPORTED(name, ...)       \
  ncclResult_t name(__VA_ARGS__) {           \
    return nccl_call([] { unsupported(); }); \
  }

// clang-format off
WARPSAN_UNSUPPORTED(ncclCommRevoke, ncclComm_t, int)
WARPSAN_UNSUPPORTED(ncclCommShrink, ncclComm_t, int*, int, ncclComm_t*, ncclConfig_t*, int)
WARPSAN_UNSUPPORTED(ncclCommWindowRegister, ncclComm_t, void*, size_t, ncclWindow_t*, int)
WARPSAN_UNSUPPORTED(ncclCommWindowDeregister, ncclComm_t, ncclWindow_t)
WARPSAN_UNSUPPORTED(ncclRedOpCreatePreMulSum, ncclRedOp_t*, void*, ncclDataType_t, ncclScalarResidence_t,
                    ncclComm_t)
WARPSAN_UNSUPPORTED(ncclRedOpDestroy, ncclRedOp_t, ncclComm_t)
WARPSAN_UNSUPPORTED(ncclGroupSimulateEnd, ncclSimInfo_t*)
// clang-format on
