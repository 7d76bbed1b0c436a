#include "mpi/protocol/channel.h"

#include <numeric>
#include <utility>

namespace warpsan::mpi {
namespace {

bool is_done(Handle& request) {
  int done = 0;
  real<"Test">(&request, &done, abi().status_ignore);
  return done != 0;
}

int size_of(const std::string& bytes) { return static_cast<int>(bytes.size()); }

}  // namespace

void sleep_until_done(Handle& request) {
  for (Backoff backoff; !is_done(request);) backoff.pause();
}

Channel::Channel() {
  Handle request;
  real<"Comm_idup">(abi().comm_world, &communicator_, &request);
  sleep_until_done(request);
  int size = 0;
  real<"Comm_rank">(communicator_, &rank_);
  real<"Comm_size">(communicator_, &size);
  sent_.resize(size);
}

void Channel::close() {
  std::vector<std::uint64_t> sent_here(sent_.size());
  constexpr int each = sizeof(std::uint64_t);
  Handle request;
  real<"Ialltoall">(sent_.data(), each, abi().byte, sent_here.data(), each, abi().byte, communicator_,
                    &request);
  sleep_until_done(request);
  const std::uint64_t expected = std::accumulate(sent_here.begin(), sent_here.end(), std::uint64_t{0});
  for (Backoff backoff; received_ < expected;)
    if (!receive()) backoff.pause();
  for (Sending& each_sending : sending_) sleep_until_done(each_sending.request);
  sleep_until_done(update_.request);
  real<"Comm_free">(&communicator_);
}

void Channel::send(int to, int topic, std::string bytes) {
  if (to == rank_) return to_self_.push_back({to, topic, std::move(bytes)});
  while (!sending_.empty() && is_done(sending_.front().request)) sending_.pop_front();
  Sending& sending = sending_.emplace_back(Sending{std::move(bytes)});
  real<"Isend">(sending.bytes.data(), size_of(sending.bytes), abi().byte, to, topic, communicator_,
                &sending.request);
  ++sent_[to];
}

bool Channel::send_update(int to, int topic, std::string bytes) {
  if (to == rank_) {
    send(to, topic, std::move(bytes));
    return true;
  }
  if (!is_done(update_.request)) return false;
  update_.bytes = std::move(bytes);
  real<"Issend">(update_.bytes.data(), size_of(update_.bytes), abi().byte, to, topic, communicator_,
                 &update_.request);
  ++sent_[to];
  return true;
}

std::optional<Channel::Delivery> Channel::receive() {
  if (!to_self_.empty()) {
    Delivery delivery = std::move(to_self_.front());
    to_self_.pop_front();
    return delivery;
  }
  int found = 0, size = 0;
  Status status;
  // A probe that finds nothing fetches what has come, and only the next one sees it.
  for (int looks = 0; looks < 2 && found == 0; ++looks)
    real<"Iprobe">(abi().any_source, any_tag, communicator_, &found, &status);
  if (found == 0) return std::nullopt;
  real<"Get_count">(&status, abi().byte, &size);
  Delivery delivery{status.source(), status.tag(), std::string(size, '\0')};
  Handle request;
  real<"Irecv">(delivery.bytes.data(), size, abi().byte, delivery.from, delivery.topic, communicator_,
                &request);
  sleep_until_done(request);
  ++received_;
  return delivery;
}

std::vector<std::string> Channel::share(const std::string& own) const {
  const int own_size = size_of(own);
  constexpr int each = sizeof own_size;
  std::vector<int> sizes(size()), starts(size());
  Handle request;
  real<"Iallgather">(&own_size, each, abi().byte, sizes.data(), each, abi().byte, communicator_, &request);
  sleep_until_done(request);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::string all(starts.back() + sizes.back(), '\0');
  real<"Iallgatherv">(own.data(), own_size, abi().byte, all.data(), sizes.data(), starts.data(), abi().byte,
                      communicator_, &request);
  sleep_until_done(request);
  std::vector<std::string> texts;
  for (int rank = 0; rank < size(); ++rank) texts.push_back(all.substr(starts[rank], sizes[rank]));
  return texts;
}

}  // namespace warpsan::mpi
