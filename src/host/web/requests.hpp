#pragma once

#include <string>

#include "web/parameters.hpp"
#include "wordwarp/requests.hpp"
#include "wordwarp/serve.hpp"

/// From a route's parameters to the library's requests. An option that names no file is a parameter
/// of the same name, with underscores; a few have shorter names.
namespace wordwarp::web {

LinesRequest read_lines_request(const Parameters& in, const ServeOptions& served,
                                int usual_context);
ListRequest read_list_request(const Parameters& in, const ServeOptions& served);

/// With options named as parameters. Those that only the command has stay flags.
std::string respell_for(const Request& request, const std::string& message);

}  // namespace wordwarp::web
