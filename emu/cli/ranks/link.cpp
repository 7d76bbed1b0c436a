#include "cli/ranks/link.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "cli/ranks/installed_mpi.h"

namespace warpsan {
namespace {

constexpr int milliseconds_between_looks = 10;

template <class Use>
Descriptor socket_in(const fs::path& folder, Use use) {
  // The folder's own path may be too long for an address.
  const Descriptor place(open(folder.c_str(), O_PATH | O_CLOEXEC));
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  fmt::format("/proc/self/fd/{}/socket", place.get()).copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor made(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
  if (!use(made.get(), reinterpret_cast<const sockaddr*>(&address), socklen_t{sizeof address}))
    throw UsageError(fmt::format("cannot use a socket in '{}': {}", folder.string(), std::strerror(errno)));
  return made;
}

struct Message {
  explicit Message(bool has_streams) {
    if (!has_streams) return;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
    *CMSG_FIRSTHDR(&header) = {CMSG_LEN(sizeof(Streams)), SOL_SOCKET, SCM_RIGHTS};
  }

  unsigned char* streams() { return CMSG_DATA(CMSG_FIRSTHDR(&header)); }

  int number = 0;
  iovec data{&number, sizeof number};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Streams))> control{};
  msghdr header{nullptr, 0, &data, 1, nullptr, 0, 0};
};

// In a session of its own it can read the terminal, and it can be ended with all its children.
[[noreturn]] void become_rank(const Command& command, const Streams& streams) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setsid();
  for (int stream = 0; stream < 3; ++stream) dup2(streams[stream], stream);
  replace_process(command);
}

}  // namespace

Descriptor listen_in(const fs::path& folder) {
  return socket_in(folder, [](int socket, const sockaddr* address, socklen_t size) {
    return bind(socket, address, size) == 0 && listen(socket, SOMAXCONN) == 0;
  });
}

Descriptor connect_in(const fs::path& folder) {
  return socket_in(folder, [](int socket, const sockaddr* address, socklen_t size) {
    return connect(socket, address, size) == 0;
  });
}

void send_number(const Descriptor& socket, int number, const Streams* streams) {
  Message message(streams != nullptr);
  message.number = number;
  if (streams != nullptr) std::memcpy(message.streams(), streams, sizeof *streams);
  sendmsg(socket.get(), &message.header, MSG_NOSIGNAL);
}

std::optional<int> receive_number(const Descriptor& socket, Streams* streams) {
  Message message(streams != nullptr);
  if (recvmsg(socket.get(), &message.header, MSG_CMSG_CLOEXEC) <= 0) return std::nullopt;
  if (streams != nullptr) std::memcpy(streams, message.streams(), sizeof *streams);
  return message.number;
}

fs::path command_file(const fs::path& folder, int rank) { return folder / fmt::format("{}.command", rank); }

int supervise_rank(const fs::path& folder) {
  const std::optional<int> rank = rank_from_mpirun();
  const Words parts = split_words(rank ? read_file(command_file(folder, *rank)).value_or("") : "");
  if (parts.size() != 3) throw UsageError("only 'warpsan run --ranks' starts 'warpsan supervise-rank'");
  const Descriptor socket = connect_in(folder);
  send_number(socket, *rank);
  Streams streams{};
  if (!receive_number(socket, &streams)) return 0;

  const pid_t child = fork();
  if (child == 0) become_rank({split_words(parts[1]), parts[0], split_words(parts[2])}, streams);
  if (child < 0) throw UsageError(fmt::format("cannot start a rank: {}", std::strerror(errno)));
  for (const int stream : streams) close(stream);

  // The child is reaped last, so that its number stays that of its group.
  bool has_ended = false;
  for (pollfd watched{socket.get(), POLLIN, 0};;) {
    if (poll(&watched, 1, has_ended ? -1 : milliseconds_between_looks) > 0) {
      const std::optional<int> signal = receive_number(socket);
      if (!signal) break;
      kill(child, *signal);
    }
    siginfo_t end{};
    if (has_ended || waitid(P_PID, child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid == 0)
      continue;
    has_ended = true;
    send_number(socket, end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status);
  }
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  return 0;
}

}  // namespace warpsan
