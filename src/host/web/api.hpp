#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "web/parameters.hpp"
#include "wordwarp/serve.hpp"

namespace wordwarp::web {

/// What the page asks of the corpus; docs/page.md lists the routes. Threads may share it.
class Api {
 public:
  Api(const Index& index, const ServeOptions& options) : index_(&index), options_(&options) {}

  /// None if the path is not one of its own.
  std::optional<Response> answer(const Request& request, const Context& context);

 private:
  [[nodiscard]] Response corpus() const;
  [[nodiscard]] Response lines(const Parameters& in, const Context& context) const;
  [[nodiscard]] Response wider_context(const Parameters& in) const;
  [[nodiscard]] Response plot(const Parameters& in, const Context& context) const;
  Response list(const Parameters& in, const Context& context);
  [[nodiscard]] Response export_file(const Parameters& in, const Context& context) const;

  List count_or_recall(const Parameters& in, const Context& context);

  const Index* index_;
  const ServeOptions* options_;
  /// The last list is kept, for turning its pages.
  std::mutex mutex_;
  std::string list_key_;
  std::optional<List> list_;
};

Response error_response(const Request& request, int status, const std::exception& error);

}  // namespace wordwarp::web
