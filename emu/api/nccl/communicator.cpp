#include "api/nccl/communicator.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>
#include <tuple>

#include "api/library/status.h"
#include "mpi/runtime/standstill.h"
#include "runtime/session/session.h"

namespace warpsan::api::nccl {
namespace {

namespace fs = std::filesystem;

// The communicator, the sender, the receiver, and the ticket.
using Address = std::tuple<std::uint64_t, int, int, Lane, std::uint64_t>;

struct PostOffice {
  std::mutex mutex;
  std::map<Address, Message> local;
  std::set<fs::path> links;  // This process's.
};

PostOffice& office() {
  static auto* const one = new PostOffice;
  return *one;
}

fs::path link_of(std::uint64_t id, int number) {
  return standstill::folder() / fmt::format("{:x}.{}", id, number);
}

fs::path file_of(const Address& address) {
  const auto [id, from, to, lane, number] = address;
  return standstill::folder() / fmt::format("{:x}.{}.{}.{}.{}", id, from, to, static_cast<int>(lane), number);
}

void prepare_folder() {
  const fs::path& folder = standstill::folder();
  struct stat status{};
  const bool exists =
      (mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) && lstat(folder.c_str(), &status) == 0;
  library::require_or(ncclSystemError, exists && S_ISDIR(status.st_mode) && status.st_uid == getuid(),
                      "ranks meet in the folder {}, which cannot be made or is not this user's",
                      folder.string());
  static std::once_flag once;
  std::call_once(once, before_summary, [] {
    const std::scoped_lock lock(office().mutex);
    for (const fs::path& link : office().links) unlink(link.c_str());
    standstill::withdraw_questions();
  });
}

// It appears whole or not at all.
void write_file(const fs::path& path, const Message& message) {
  const fs::path draft = path.string() + ".draft";
  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&message.call), sizeof message.call);
  file.write(reinterpret_cast<const char*>(message.data.data()), std::ssize(message.data));
  file.close();
  if (!file || rename(draft.c_str(), path.c_str()) != 0)
    refuse_to_run(fmt::format("NCCL cannot write its message {}: {}", path.string(), std::strerror(errno)));
}

std::optional<Message> take_file(const fs::path& path) {
  std::error_code error;
  const std::size_t size = fs::file_size(path, error);
  if (error || size < sizeof(Call)) return std::nullopt;
  Call call{};
  const auto data = std::make_shared<Bytes>(size - sizeof call);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(&call), sizeof call)
      .read(reinterpret_cast<char*>(data->data()), std::ssize(*data));
  unlink(path.c_str());
  return Message{call, data, *data};
}

}  // namespace

Communicator::Communicator(std::uint64_t id, int rank, int device, std::vector<pid_t> processes)
    : id(id), device(device), rank(rank), processes(std::move(processes)) {}

bool Communicator::is_remote(int peer) const { return processes[peer] != getpid(); }

void Communicator::announce(int number) {
  prepare_folder();
  const fs::path link = link_of(id, number);
  if (symlink(fmt::format("{} {} {}", getpid(), device, size()).c_str(), link.c_str()) != 0) {
    library::require_or(ncclInvalidUsage, errno != EEXIST, "rank {} has joined with this id already", number);
    throw library::Rejection<ncclResult_t>{ncclSystemError,
                                           fmt::format("{}: {}", link.string(), std::strerror(errno))};
  }
  announced_as_ = number;
  const std::scoped_lock lock(office().mutex);
  office().links.insert(link);
}

std::optional<Communicator::Member> Communicator::find_member(int number) const {
  std::error_code error;
  std::istringstream text(fs::read_symlink(link_of(id, number), error).string());
  Member member;
  return text >> member.process >> member.device >> member.size ? std::optional(member) : std::nullopt;
}

void Communicator::leave() {
  if (!announced_as_) return;
  const std::scoped_lock lock(office().mutex);
  if (office().links.erase(link_of(id, *announced_as_)) > 0) unlink(link_of(id, *announced_as_).c_str());
}

bool Communicator::has_left(int peer) const {
  return !find_member(announced_numbers.empty() ? peer : announced_numbers[peer]) ||
         !standstill::is_running(processes[peer]);
}

void Communicator::post(int peer, Lane lane, Message message) {
  const Address address{id, rank, peer, lane, posted_[{peer, lane}]++};
  standstill::note_progress();
  if (is_remote(peer)) return write_file(file_of(address), message);
  const std::scoped_lock lock(office().mutex);
  office().local.emplace(address, std::move(message));
}

Ticket Communicator::expect(int peer, Lane lane) { return {peer, lane, expected_[{peer, lane}]++}; }

std::optional<Message> Communicator::take(const Ticket& ticket) const {
  const Address address{id, ticket.peer, rank, ticket.lane, ticket.number};
  if (is_remote(ticket.peer)) return take_file(file_of(address));
  const std::scoped_lock lock(office().mutex);
  auto found = office().local.extract(address);
  return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

}  // namespace warpsan::api::nccl
