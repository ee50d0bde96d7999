#include "web/http_server.hpp"

#include <fmt/core.h>
#include <httplib.h>
#include <poll.h>

#include <chrono>
#include <thread>

#include "wordwarp/error.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp::web {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr int kUsualPort = 8765;
/// A browser may open six connections, and leave some idle.
constexpr std::size_t kThreads = 8;

/// The library's own stream would read a line of any length, for any time.
class BoundedStream final : public httplib::Stream {
 public:
  BoundedStream(socket_t socket, const Context& context) : socket_(socket), context_(&context) {}

  [[nodiscard]] bool is_readable() const override {
    return wait_for(POLLIN, kSecondsToAsk, since_opened_);
  }
  [[nodiscard]] bool is_writable() const override { return wait_for(POLLOUT, kSecondsToTake, {}); }

  ssize_t read(char* out, std::size_t size) override {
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

  ssize_t write(const char* bytes, std::size_t size) override {
    return is_writable() ? send(socket_, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT) : -1;
  }

  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return socket_; }

 private:
  static constexpr double kSecondsToAsk = 5;
  static constexpr double kSecondsToTake = 30;

  [[nodiscard]] bool wait_for(short event, double seconds, const Stopwatch& watch) const {
    while (watch.seconds() < seconds && !(context_->is_cancelled && context_->is_cancelled())) {
      if (pollfd wanted{socket_, event, 0}; poll(&wanted, 1, 100) > 0) return true;
    }
    return false;
  }

  socket_t socket_;
  const Context* context_;
  Stopwatch since_opened_;
  /// All that a request may have.
  std::string buffer_ = std::string(std::size_t{64} << 10, '\0');
  std::size_t received_ = 0;
  std::size_t taken_ = 0;
};

class Server final : public httplib::Server {
 public:
  explicit Server(const Context& context) : context_(&context) {}

 private:
  /// One request to a connection.
  bool process_and_close_socket(socket_t socket) override {
    const std::unique_ptr<socket_t, void (*)(socket_t*)> closer(&socket,
                                                                [](socket_t* own) { close(*own); });
    BoundedStream stream(socket, *context_);
    bool is_closed = false;
    return process_request(stream, true, is_closed, [](httplib::Request& request) {
      request.headers.erase("Accept-Encoding");  // Compressing takes longer than loopback does.
      request.ranges.clear();
    });
  }

  const Context* context_;
};

/// Another name for this address is how a foreign page would come to read the corpus. The port may
/// be any, since a tunnel changes it.
bool is_own_host(std::string host) {
  if (const std::size_t colon = host.find_last_not_of("0123456789");
      colon < host.size() && host[colon] == ':')
    host.resize(colon);
  return host == kLoopback || host == "[::1]" || strcasecmp(host.c_str(), "localhost") == 0;
}

Response refuse(int status, const std::string& why) {
  return {status, "text/plain; charset=utf-8", why + "\n"};
}

Response guard_and_answer(const httplib::Request& request,
                          const std::function<Response(const Request&)>& answer) {
  if (request.get_header_value_count("Host") != 1 || !is_own_host(request.get_header_value("Host")))
    return refuse(403, "This page answers only as 127.0.0.1 or localhost.");
  if (request.method != "GET" && request.method != "HEAD")
    return refuse(405, "Only GET is served.");
  // A link may lead to the page, but only the page may make it work.
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  if (request.path != "/" && (site == "cross-site" || site == "same-site"))
    return refuse(403, "Another site may not use this page.");
  return answer({request.path, {request.params.begin(), request.params.end()}});
}

int bind(Server& server, std::optional<int> port) {
  if (port != 0 && server.bind_to_port(kLoopback, port.value_or(kUsualPort)))
    return port.value_or(kUsualPort);
  const int any = port.value_or(0) == 0 ? server.bind_to_any_port(kLoopback) : -1;
  if (any > 0) return any;
  throw Error(fmt::format(
      "cannot listen on port {}, which may be in use; give another --port, or 0 for any",
      port.value_or(0)));
}

}  // namespace

extern "C" [[gnu::visibility("default")]] void wordwarp_run_http_server(
    std::optional<int> port, const std::function<Response(const Request&)>& answer,
    const std::function<void(int port)>& on_listening, const Context& context) {
  Server server(context);
  server.new_task_queue = [] {
    return new httplib::ThreadPool(kThreads);
  };  // NOLINT: the library owns it.
  server.set_tcp_nodelay(true);
  // By default a second server could share the port, and get half of the requests.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    Response own = guard_and_answer(request, answer);
    response.status = own.status;
    response.body = std::move(own.body);
    response.set_header("Content-Type", own.type);
    if (!own.file_name.empty())
      response.set_header("Content-Disposition", "attachment; filename=" + own.file_name);
    return httplib::Server::HandlerResponse::Handled;
  });
  on_listening(bind(server, port));

  const std::jthread watcher([&](const std::stop_token& ended) {
    while (!ended.stop_requested()) {
      if (server.is_running() && context.is_cancelled && context.is_cancelled()) {
        server.stop();
        return;
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  });
  if (!server.listen_after_bind()) throw Error("the page's socket failed; start it again");
}
static_assert(std::is_same_v<decltype(wordwarp_run_http_server), RunHttpServer>);

}  // namespace wordwarp::web
