#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "wordwarp/context.hpp"

/// HTTP on loopback. It is a plug-in, because loading cpp-httplib and the OpenSSL under it would
/// add a quarter to the time of every short query.
namespace wordwarp::web {

/// The other end of a request.
class Client {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  /// Fills the start of `out` from the request's body, and returns how much. It returns 0 if the
  /// client has stopped sending.
  virtual std::size_t read_body(std::span<char> out) = 0;
  /// Whether the client has closed the connection. Threads may ask at once, and often.
  virtual bool has_left() = 0;
  /// Whether the kernel says that its socket belongs to neither this user nor root.
  [[nodiscard]] virtual bool is_another_user() const = 0;
};

struct Request {
  std::string path;
  std::map<std::string, std::string, std::less<>> parameters;
  /// A request that is not POST is GET or HEAD.
  bool is_post = false;
  /// Whether a browser says that another site's page made it.
  bool is_from_other_site = false;
  std::uint64_t body_bytes = 0;
  Client* client = nullptr;
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  /// If not empty, the browser saves the body under this name.
  std::string file_name;
  /// Where a redirection leads.
  std::string location;
};

inline Response plain_response(int status, const std::string& sentence) {
  return {status, "text/plain; charset=utf-8", sentence + "\n"};
}

/// Calls `answer` on a new thread for each request, until the context is cancelled. It refuses
/// requests that are long or slow, or that name another host.
using RunHttpServer = void(std::optional<int> port,
                           const std::function<Response(const Request&)>& answer,
                           const std::function<void(int port)>& on_listening,
                           const Context& context);
inline constexpr const char* kHttpServerSymbol = "wordwarp_run_http_server";

}  // namespace wordwarp::web
