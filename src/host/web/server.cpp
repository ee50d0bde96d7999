#include <fmt/core.h>

#include <atomic>
#include <new>
#include <random>

#include "base/plugin.hpp"
#include "device/choose.hpp"
#include "web/page_files.hpp"
#include "web/routes.hpp"
#include "web/workbench.hpp"
#include "wordwarp/serve.hpp"
#include "wordwarp/stopwatch.hpp"

namespace wordwarp {
namespace web {
namespace {

constexpr std::size_t kSecretDigits = 32;

/// The files are built into the program, so no request's path ever reaches the disk.
Response page_file(const std::string& path) {
  const std::string name =
      path == "/" ? "index.html" : path.substr(std::min<std::size_t>(path.size(), 1));
  const auto found = page_files().find(name);
  if (found == page_files().end()) return plain_response(404, "There is no such page.");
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

bool looks_like_secret(std::string_view text) {
  return text.size() == kSecretDigits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// The time that this takes does not reveal where the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (secret.empty() || given.size() != secret.size()) return false;
  unsigned differences = 0;
  for (std::size_t i = 0; i < secret.size(); ++i)
    differences |= static_cast<unsigned char>(given[i] ^ secret[i]);
  return differences == 0;
}

/// Decides who may do what, and how long for. Threads may share it.
class Site {
 public:
  Site(const Index& index, const ServeOptions& served, const Context& outer)
      : served_(&served),
        context_{.threads = outer.threads,
                 .temp_directory = outer.temp_directory,
                 .is_cancelled =
                     [this, &outer] {
                       return workbench_.was_asked_to_quit() ||
                              (outer.is_cancelled && outer.is_cancelled());
                     }},
        shelf_(index, served, outer),
        workbench_(shelf_, served, context_) {}

  [[nodiscard]] const Context& context() const { return context_; }

  Response answer(Request request) {
    // A bookmark has the secret of an earlier server, and is treated as if it had none.
    const std::string first = request.path.substr(0, request.path.find('/', 1)).erase(0, 1);
    if (looks_like_secret(first)) request.path.erase(0, 1 + kSecretDigits);
    if (request.path.empty()) return {.status = 303, .location = "/" + first + "/"};
    // A link may lead to the page, but only the page may make it work.
    if (request.is_from_other_site && request.path != "/")
      return plain_response(403, "Another site may not use this page.");
    if (is_same_secret(first, served_->ticket) && !request.client->is_another_user() &&
        !is_ticket_used_.exchange(true))
      return {.status = 303, .location = "/" + served_->secret + "/"};

    const std::string route = request.path.starts_with("/api/") ? request.path.substr(5) : "";
    if (request.is_post != Workbench::writes(route))
      return plain_response(
          405, request.is_post ? "Only GET is served here." : "Only POST is served here.");
    if (route.empty()) return page_file(request.path);
    ++running_;
    Response response = answer_in_time(route, request, is_same_secret(first, served_->secret));
    --running_;
    return response;
  }

 private:
  Response answer_in_time(const std::string& route, const Request& request, bool is_trusted) {
    const double seconds = served_->seconds_per_request;
    const Stopwatch watch;
    Notes notes;
    Context context = context_;
    context.on_message = notes.listener();
    context.is_cancelled = [&] {
      // Among several requests the youngest gets the cores, so slow ones hold up no quick one.
      constexpr double kNicenessPerSecond = 60;
      const double age = watch.seconds();
      if (running_ > 1) lower_priority(static_cast<int>(std::min(kNicenessPerSecond * age, 19.0)));
      return age > seconds || request.client->has_left() || context_.is_cancelled();
    };
    try {
      return dispatch(route, Parameters(request), is_trusted, context, notes);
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

  Response dispatch(const std::string& route, const Parameters& in, bool is_trusted,
                    const Context& context, Notes& notes) {
    const bool has_reference = in.is_set("reference_corpus");
    if (!is_trusted && (Workbench::has_route(route) || in.is_set("corpus") || has_reference)) {
      return error_response(
          in.request(), 403,
          Error("this needs the address that `gpu_concord serve` gave when it last started"));
    }
    if (Workbench::has_route(route)) return workbench_.answer(route, in, context);
    const std::shared_ptr<const Study> study = shelf_.open(in.text("corpus"), context);
    const std::shared_ptr<const Study> reference =
        has_reference ? shelf_.open(in.text("reference_corpus"), context) : nullptr;
    return answer_from_corpus(route,
                              {in, *study, reference.get(), *served_, is_trusted, context, notes})
        .value_or(plain_response(404, "There is no such page."));
  }

  const ServeOptions* served_;
  Context context_;
  Shelf shelf_;
  Workbench workbench_;
  std::atomic<int> running_ = 0;
  std::atomic<bool> is_ticket_used_ = false;
};

}  // namespace
}  // namespace web

std::string make_secret() {
  std::random_device entropy("/dev/urandom");
  std::string secret;
  while (secret.size() < web::kSecretDigits) secret += fmt::format("{:08x}", entropy());
  return secret;
}

void serve(const Index& index, const ServeOptions& options,
           const std::function<void(int port)>& on_listening, const Context& context) {
  if (!(options.seconds_per_request > 0)) throw UsageError("--time-limit must be above 0");
  for (const std::string& secret : {options.secret, options.ticket}) {
    if (!secret.empty() && !web::looks_like_secret(secret))
      throw UsageError("a secret must be 32 hexadecimal digits, in lower case");
  }
  if (device::asks_for_gpu(options.placement)) web::warm(index, options, context);
  web::Site site(index, options, context);
  web::load_http_server()(
      options.port, [&](const web::Request& request) { return site.answer(request); }, on_listening,
      site.context());
}

}  // namespace wordwarp
