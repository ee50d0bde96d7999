#include <fmt/core.h>

#include <new>

#include "base/plugin.hpp"
#include "device/choose.hpp"
#include "web/api.hpp"
#include "web/page_files.hpp"
#include "wordwarp/serve.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp {
namespace web {
namespace {

/// No path ever reaches the disk.
Response page_file(const std::string& path) {
  const std::string name =
      path == "/" ? "index.html" : path.substr(std::min<std::size_t>(path.size(), 1));
  const auto found = page_files().find(name);
  if (found == page_files().end())
    return {404, "text/plain; charset=utf-8", "There is no such page.\n"};
  const std::string kind = name.ends_with(".js") ? "javascript" : name.substr(name.find('.') + 1);
  return {200, "text/" + kind + "; charset=utf-8", std::string(found->second)};
}

RunHttpServer* load_http_server() {
  return reinterpret_cast<RunHttpServer*>(
      base::plugin_function("libwordwarp_http.so", kHttpServerSymbol));
}

void warm(const Index& index, const ServeOptions& options, const Context& context) {
  try {
    index.upload(options.placement, options.gpu_memory_bytes, context);
  } catch (const DeviceError& error) {
    if (options.placement.backend == Backend::kCuda) throw;
    tell(context, Severity::kNote, std::string("running on the CPU: ") + error.what());
  }
}

Response answer(Api& api, const Request& request, double seconds, const Context& outer) {
  const Stopwatch watch;
  const Context context{
      .threads = outer.threads, .temp_directory = outer.temp_directory, .is_cancelled = [&] {
        return watch.seconds() > seconds || (outer.is_cancelled && outer.is_cancelled());
      }};
  try {
    std::optional<Response> response = api.answer(request, context);
    return response ? std::move(*response) : page_file(request.path);
  } catch (const UsageError& error) {
    return error_response(request, 400, error);
  } catch (const Cancelled&) {
    return error_response(
        request, 503,
        Error(fmt::format("that takes over {:g} s; narrow it, or raise --time-limit", seconds)));
  } catch (const std::bad_alloc&) {
    return error_response(request, 503, Error("there is too little memory for that; narrow it"));
  } catch (const std::exception& error) {
    return error_response(request, 500, error);
  }
}

}  // namespace
}  // namespace web

void serve(const Index& index, const ServeOptions& options,
           const std::function<void(int port)>& on_listening, const Context& context) {
  if (!(options.seconds_per_request > 0)) throw UsageError("--time-limit must be above 0");
  if (device::asks_for_gpu(options.placement)) web::warm(index, options, context);
  web::Api api(index, options);
  web::load_http_server()(
      options.port,
      [&](const web::Request& request) {
        return web::answer(api, request, options.seconds_per_request, context);
      },
      on_listening, context);
}

}  // namespace wordwarp
