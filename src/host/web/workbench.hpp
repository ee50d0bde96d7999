#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "web/job.hpp"
#include "web/shelf.hpp"
#include "web/upload.hpp"

namespace wordwarp::web {

/// The routes that need the secret: they list, load, train and delete. It does one thing at a time,
/// which is an upload or a training. Threads may share it.
class Workbench {
 public:
  /// Jobs end when the server's context is cancelled.
  Workbench(Shelf& shelf, const ServeOptions& served, const Context& server)
      : shelf_(&shelf), served_(&served), server_(&server) {}

  [[nodiscard]] static bool has_route(std::string_view route);
  [[nodiscard]] static bool writes(std::string_view route);
  Response answer(std::string_view route, const Parameters& in, const Context& context);
  [[nodiscard]] bool was_asked_to_quit() const { return was_asked_to_quit_; }

 private:
  struct Route {
    Response (Workbench::*answer)(const Parameters&, const Context&);
    bool writes;
  };
  static const std::map<std::string_view, Route>& routes();

  Response list_corpora(const Parameters& in, const Context& context);
  Response begin_upload(const Parameters& in, const Context& context);
  Response receive_file(const Parameters& in, const Context& context);
  Response index_upload(const Parameters& in, const Context& context);
  Response train(const Parameters& in, const Context& context);
  Response describe_job(const Parameters& in, const Context& context);
  Response cancel(const Parameters& in, const Context& context);
  Response remove(const Parameters& in, const Context& context);
  Response quit(const Parameters& in, const Context& context);

  /// These need the lock.
  [[nodiscard]] bool is_busy() const;
  void refuse_if_busy() const;
  /// Drops the last job, or an upload that was never finished, and gives the new one its id.
  Response begin(const std::string& title);
  void check_id(const Parameters& in) const;

  Shelf* shelf_;
  const ServeOptions* served_;
  const Context* server_;
  std::atomic<bool> was_asked_to_quit_ = false;

  std::mutex mutex_;
  std::string id_;
  std::string title_;
  /// The upload while its files arrive, and then the job.
  std::shared_ptr<Upload> upload_;
  std::optional<Job> job_;
};

}  // namespace wordwarp::web
