#pragma once

#include "web/parameters.hpp"
#include "web/study.hpp"
#include "wordwarp/serve.hpp"

namespace wordwarp::web {

/// All that a route may use to answer one request.
struct Call {
  const Parameters& in;
  const Study& study;
  /// The corpus that `reference_corpus` names, or null.
  const Study* reference;
  const ServeOptions& served;
  /// Whether the request brought the secret.
  bool is_trusted;
  /// Its messages go to `notes`.
  const Context& context;
  Notes& notes;
};

Response error_response(const Request& request, int status, const std::exception& error);

}  // namespace wordwarp::web
