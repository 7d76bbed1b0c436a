#include "cli/explore/shared_input.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>
#include <system_error>

namespace warpsan {
namespace {

constexpr int moment_ms = 10;

bool is_ready(int descriptor, short events) {
  pollfd request{descriptor, events, 0};
  return poll(&request, 1, moment_ms) > 0;
}

}  // namespace

// A pipe that polls as writable takes PIPE_BUF bytes whole, without blocking.
std::optional<std::string> SharedInput::after(std::size_t offset) {
  const std::scoped_lock lock(mutex_);
  if (offset == received_.size() && !ended_ && is_ready(STDIN_FILENO, POLLIN)) {
    std::array<char, PIPE_BUF> chunk;
    const ssize_t size = read(STDIN_FILENO, chunk.data(), chunk.size());
    if (size > 0) received_.append(chunk.data(), size);
    ended_ = size == 0 || (size < 0 && errno != EINTR && errno != EAGAIN);
  }
  if (offset == received_.size() && ended_) return std::nullopt;
  return received_.substr(offset, PIPE_BUF);
}

SharedInput::Feed::Feed(SharedInput& input) {
  if (pipe2(ends_.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  writer_ = std::jthread([&input, end = ends_[1]](const std::stop_token& stop) {
    // In a background job, reading the terminal then fails instead of stopping us.
    sigset_t terminal_input;
    sigemptyset(&terminal_input);
    sigaddset(&terminal_input, SIGTTIN);
    pthread_sigmask(SIG_BLOCK, &terminal_input, nullptr);

    for (std::size_t offset = 0; !stop.stop_requested();) {
      if (!is_ready(end, POLLOUT)) continue;
      const std::optional<std::string> chunk = input.after(offset);
      if (!chunk) break;
      if (write(end, chunk->data(), chunk->size()) > 0) offset += chunk->size();
    }
    close(end);
  });
}

// The reading end stays open until the writer has stopped, which so never gets SIGPIPE.
SharedInput::Feed::~Feed() {
  writer_ = {};
  close(ends_[0]);
}

}  // namespace warpsan
