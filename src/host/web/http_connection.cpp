#include "web/http_connection.hpp"

#include <fmt/core.h>
#include <poll.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace wordwarp::web {
namespace {

constexpr double kSecondsToAsk = 5;
/// How long each further block of a body may take, in either direction.
constexpr double kSecondsToGoOn = 30;
constexpr double kSecondsToLinger = 2;
constexpr double kSecondsBetweenLooks = 0.01;

/// Returns the socket's port as /proc/net/tcp writes it at the end of an address.
std::string port_of(socket_t socket, int (*get_name)(int, sockaddr*, socklen_t*)) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  get_name(socket, reinterpret_cast<sockaddr*>(&address), &size);
  return fmt::format(":{:04X}", ntohs(address.sin_port));
}

}  // namespace

Connection::~Connection() { close(socket_); }

bool Connection::wait_for(short event, double seconds, const Stopwatch& watch) const {
  while (watch.seconds() < seconds) {
    if (pollfd wanted{socket_, event, 0}; poll(&wanted, 1, 100) > 0) return true;
    if (context_->is_cancelled && context_->is_cancelled()) break;
  }
  return false;
}

bool Connection::is_readable() const { return wait_for(POLLIN, kSecondsToAsk, since_opened_); }
bool Connection::is_writable() const { return wait_for(POLLOUT, kSecondsToGoOn, {}); }

ssize_t Connection::read(char* out, std::size_t size) {
  if (taken_ == received_) {
    const ssize_t count = received_ < buffer_.size() && is_readable()
                              ? recv(socket_, &buffer_[received_], buffer_.size() - received_, 0)
                              : -1;
    if (count <= 0) return count;
    received_ += count;
  }
  size = buffer_.copy(out, std::min(size, received_ - taken_), taken_);
  taken_ += size;
  return static_cast<ssize_t>(size);
}

ssize_t Connection::write(const char* bytes, std::size_t size) {
  if (size > 0 && std::exchange(has_sent_first_byte_, false)) return 1;
  return is_writable() ? send(socket_, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT) : -1;
}

std::size_t Connection::read_body(std::span<char> out) {
  if (taken_ < received_) return read(out.data(), out.size());
  if (!wait_for(POLLIN, kSecondsToGoOn, {})) return 0;
  return std::max<ssize_t>(recv(socket_, out.data(), out.size(), 0), 0);
}

/// A client that has only finished sending looks like one that has left. So it is sent the H that
/// every response starts with, which a closed socket answers with a reset.
bool Connection::has_left() {
  const std::unique_lock lock(looking_, std::try_to_lock);
  if (!lock || has_left_ || since_looked_.seconds() < kSecondsBetweenLooks) return has_left_;
  since_looked_ = {};
  pollfd state{socket_, POLLRDHUP, 0};
  if (poll(&state, 1, 0) <= 0) return false;
  if (!has_sent_first_byte_) {
    has_sent_first_byte_ = send(socket_, "H", 1, MSG_NOSIGNAL | MSG_DONTWAIT) == 1;
    poll(&state, 1, 0);
  }
  return has_left_ = (state.revents & (POLLERR | POLLHUP)) != 0;
}

bool Connection::is_another_user() const {
  const std::string own_port = port_of(socket_, getsockname);
  const std::string client_port = port_of(socket_, getpeername);
  for (const char* path : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream table(path);
    for (std::string line; std::getline(table, line);) {
      std::string local;
      std::string remote;
      std::string other;
      uid_t user = 0;
      std::istringstream(line) >> other >> local >> remote >> other >> other >> other >> other >>
          user;
      if (local.ends_with(client_port) && remote.ends_with(own_port) && user != 0 &&
          user != geteuid())
        return true;
    }
  }
  return false;
}

void Connection::linger() {
  shutdown(socket_, SHUT_WR);
  for (const Stopwatch watch; wait_for(POLLIN, kSecondsToLinger, watch);) {
    if (recv(socket_, buffer_.data(), buffer_.size(), 0) <= 0) return;
  }
}

}  // namespace wordwarp::web
