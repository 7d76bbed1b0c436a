#include "cli/explore/cluster.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <future>

#include "cli/ranks/installed_mpi.h"
#include "cli/ranks/link.h"

namespace warpsan {
namespace {

using namespace std::chrono_literals;

constexpr auto time_between_looks = 10ms;
constexpr std::size_t chunk_size = 1 << 16;

enum Topic : std::uint8_t { input_topic, result_topic, end_topic };

void load_library() {
  const Words names =
      environment("OMPI_COMM_WORLD_RANK") ? Words{"libmpi.so.40"} : Words{"libmpich.so.12", "libmpi.so.12"};
  for (const std::string& name : names)
    if (dlopen(name.c_str(), RTLD_NOW | RTLD_GLOBAL) != nullptr) return;
  throw UsageError(
      fmt::format("an mpirun started 'warpsan explore', but its library ({}) cannot be loaded; put "
                  "that on LD_LIBRARY_PATH, or use --shard and 'warpsan merge'",
                  fmt::join(names, " or ")));
}

void forget_mpirun() {
  Words names;
  for (char** entry = environ; *entry != nullptr; ++entry)
    for (const char* prefix : {"PMI_", "PMIX_", "OMPI_", "HYDRA_", "MPI_LOCAL", "PRTE_"})
      if (const std::string_view text = *entry; text.starts_with(prefix))
        names.emplace_back(text.substr(0, text.find('=')));
  for (const std::string& name : names) unsetenv(name.c_str());
}

// Takes the place of this process's stdin.
class RelayedInput {
 public:
  RelayedInput() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw UsageError("cannot make a pipe");
    dup2(Descriptor(ends[0]).get(), STDIN_FILENO);
    pipe_ = Descriptor(ends[1]);
    fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
  }

  // An empty chunk is the end.
  void add(const std::string& chunk) {
    waiting_ += chunk;
    has_ended_ = chunk.empty();
  }

  void flush() {
    if (!waiting_.empty())
      waiting_.erase(0, std::max<ssize_t>(0, write(pipe_.get(), waiting_.data(), waiting_.size())));
    if (has_ended_ && waiting_.empty()) pipe_ = Descriptor();
  }

 private:
  Descriptor pipe_;
  std::string waiting_;
  bool has_ended_ = false;
};

// Empty if nothing has come yet.
std::optional<std::string> read_chunk(int input) {
  if (pollfd watched{input, POLLIN, 0}; poll(&watched, 1, 0) <= 0) return std::nullopt;
  std::string chunk(chunk_size, '\0');
  chunk.resize(std::max<ssize_t>(0, read(input, chunk.data(), chunk.size())));
  return chunk;
}

}  // namespace

std::unique_ptr<Cluster> Cluster::join() {
  return rank_from_mpirun() ? std::unique_ptr<Cluster>(new Cluster) : nullptr;
}

Cluster::Cluster() {
  load_library();
  constexpr int only_main_thread_calls = 1;
  int provided = 0;
  mpi::real<"Init_thread">(nullptr, nullptr, only_main_thread_calls, &provided);
  channel_.emplace();
  forget_mpirun();
}

Cluster::~Cluster() {
  channel_->close();
  mpi::real<"Finalize">();
}

bool Cluster::agree(bool yes) const {
  return std::ranges::count(channel_->share(yes ? "yes" : "no"), "no") == 0;
}

Words Cluster::gather(const std::function<std::string()>& work, int input) {
  const auto tell_others = [&](Topic topic, const std::string& bytes) {
    for (int other = 1; other < channel_->size(); ++other) channel_->send(other, topic, bytes);
  };
  std::optional<RelayedInput> relayed;
  if (rank() != 0) relayed.emplace();
  std::future<std::string> own = std::async(std::launch::async, work);
  Words results(size());
  for (unsigned missing = size(); missing > 0; std::this_thread::sleep_for(time_between_looks)) {
    if (own.valid() && own.wait_for(0s) == std::future_status::ready)
      channel_->send(0, result_topic, own.get());
    while (std::optional<mpi::Channel::Delivery> delivery = channel_->receive()) {
      if (delivery->topic == end_topic) return {};
      if (delivery->topic == input_topic) {
        relayed->add(delivery->bytes);
      } else {
        results[delivery->from] = std::move(delivery->bytes);
        --missing;
      }
    }
    if (relayed) {
      relayed->flush();
    } else if (const std::optional<std::string> chunk = read_chunk(input)) {
      tell_others(input_topic, *chunk);
      if (chunk->empty()) input = -1;
    }
  }
  tell_others(end_topic, "");
  return results;
}

}  // namespace warpsan
