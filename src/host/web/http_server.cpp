#include "web/http_server.hpp"

#include <fmt/core.h>

#include <charconv>
#include <chrono>
#include <condition_variable>
#include <thread>

#include "web/http_connection.hpp"
#include "wordwarp/error.hpp"

namespace wordwarp::web {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr int kUsualPort = 8765;
/// Further connections wait to be accepted.
constexpr int kMostConnections = 128;

/// With a pool, a few slow requests would take every thread. A thread that ends with its request
/// may also lower its own priority, which could not be raised again.
class ThreadForEach final : public httplib::TaskQueue {
 public:
  void enqueue(std::function<void()> task) override {
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [&] { return running_ < kMostConnections; });
    std::thread([this, task = std::move(task)] {
      task();
      const std::scoped_lock own_lock(mutex_);
      --running_;
      ended_.notify_all();
    }).detach();
    ++running_;
  }

  void shutdown() override {
    std::unique_lock lock(mutex_);
    ended_.wait(lock, [&] { return running_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  int running_ = 0;
};

class Server final : public httplib::Server {
 public:
  explicit Server(const Context& context) : context_(&context) {}

  /// The library lets five connections wait, and a sixth then loses a second.
  void lengthen_queue() { ::listen(svr_sock_, 2 * kMostConnections); }

  /// The connection whose request this thread is answering.
  static Connection*& connection() {
    thread_local Connection* own = nullptr;
    return own;
  }

 private:
  bool process_and_close_socket(socket_t socket) override {
    Connection own(socket, *context_);
    connection() = &own;
    bool is_closed = false;
    bool is_post = false;
    const bool is_answered = process_request(own, true, is_closed, [&](httplib::Request& request) {
      request.headers.erase("Accept-Encoding");  // Compressing takes longer than loopback does.
      request.ranges.clear();
      is_post = request.method == "POST";
    });
    connection() = nullptr;
    if (is_post) own.linger();
    return is_answered;
  }

  const Context* context_;
};

/// A foreign page could read the corpus by pointing a name of its own at this address, so other
/// names are refused. The port may be any, since a tunnel changes it.
bool is_own_host(std::string host) {
  if (const std::size_t colon = host.find_last_not_of("0123456789");
      colon < host.size() && host[colon] == ':')
    host.resize(colon);
  return host == kLoopback || host == "[::1]" || strcasecmp(host.c_str(), "localhost") == 0;
}

Response guard_and_answer(const httplib::Request& request,
                          const std::function<Response(const Request&)>& answer) {
  if (request.get_header_value_count("Host") != 1 || !is_own_host(request.get_header_value("Host")))
    return plain_response(403, "This page answers only as 127.0.0.1 or localhost.");
  if (request.method != "GET" && request.method != "HEAD" && request.method != "POST")
    return plain_response(405, "Only GET and POST are served.");
  const std::string site = request.get_header_value("Sec-Fetch-Site");
  Request own{.path = request.path,
              .parameters = {request.params.begin(), request.params.end()},
              .is_post = request.method == "POST",
              .is_from_other_site = site == "cross-site" || site == "same-site",
              .client = Server::connection()};
  const std::string length = request.get_header_value("Content-Length");
  const char* end = length.data() + length.size();
  const auto [stop, error] = std::from_chars(length.data(), end, own.body_bytes);
  if (request.has_header("Transfer-Encoding") || stop != end ||
      error == std::errc::result_out_of_range)
    return plain_response(411, "A body must have a Content-Length.");
  return answer(own);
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
  server.new_task_queue = [] { return std::make_unique<ThreadForEach>().release(); };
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
       {"Referrer-Policy", "no-referrer"},
       {"Cache-Control", "no-store"}});
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    Response own = guard_and_answer(request, answer);
    response.status = own.status;
    response.body = std::move(own.body);
    response.set_header("Content-Type", own.type);
    if (!own.file_name.empty())
      response.set_header("Content-Disposition", "attachment; filename=" + own.file_name);
    if (!own.location.empty()) response.set_header("Location", own.location);
    return httplib::Server::HandlerResponse::Handled;
  });
  const int bound = bind(server, port);
  server.lengthen_queue();
  on_listening(bound);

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
