#pragma once

#include <httplib.h>

#include <atomic>
#include <mutex>
#include <string>

#include "web/http_server.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::web {

/// A socket that carries one request. The library's own stream would read a line of any length, for
/// any time, and cannot tell that its client has gone.
class Connection final : public httplib::Stream, public Client {
 public:
  Connection(socket_t socket, const Context& context) : socket_(socket), context_(&context) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() override;

  [[nodiscard]] bool is_readable() const override;
  [[nodiscard]] bool is_writable() const override;
  ssize_t read(char* out, std::size_t size) override;
  ssize_t write(const char* bytes, std::size_t size) override;
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_; }

  std::size_t read_body(std::span<char> out) override;
  bool has_left() override;
  [[nodiscard]] bool is_another_user() const override;

  /// Closing with bytes unread would reset the connection, and the client might then never see why
  /// its upload was refused. This drops what it still sends, for a moment.
  void linger();

 private:
  [[nodiscard]] bool wait_for(short event, double seconds, const Stopwatch& watch) const;

  socket_t socket_;
  const Context* context_;
  Stopwatch since_opened_;
  /// A request's line and headers must fit in this buffer.
  std::string buffer_ = std::string(std::size_t{64} << 10, '\0');
  std::size_t received_ = 0;
  std::size_t taken_ = 0;

  std::atomic<bool> has_left_ = false;
  std::mutex looking_;
  Stopwatch since_looked_;
  bool has_sent_first_byte_ = false;
};

}  // namespace wordwarp::web
