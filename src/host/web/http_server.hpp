#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "wordwarp/context.hpp"

/// HTTP on loopback, for GET alone. It is a plug-in, because loading cpp-httplib and the OpenSSL
/// under it would add a quarter to the time of every short query.
namespace wordwarp::web {

struct Request {
  std::string path;
  std::map<std::string, std::string, std::less<>> parameters;
};

struct Response {
  int status = 200;
  std::string type;
  std::string body;
  /// If it is to be saved, under this name.
  std::string file_name;
};

/// Calls `answer` from several threads, until the context is cancelled. It refuses requests that
/// are long or slow, that name another host, or that another site's page makes.
using RunHttpServer = void(std::optional<int> port,
                           const std::function<Response(const Request&)>& answer,
                           const std::function<void(int port)>& on_listening,
                           const Context& context);
inline constexpr const char* kHttpServerSymbol = "wordwarp_run_http_server";

}  // namespace wordwarp::web
