#pragma once

#include <span>
#include <string>

#include "web/call.hpp"
#include "wordwarp/requests.hpp"

/// From a route's parameters to the library's requests. An option that names no file is a parameter
/// of the same name, with underscores; a few have shorter names.
namespace wordwarp::web {

template <typename Wanted>
struct Asked {
  Wanted request;
  /// The command line that gives the same.
  std::string command;
};

Asked<LinesRequest> read_lines_request(const Call& call, int usual_context);
Asked<ListRequest> read_list_request(const Call& call);

/// The words, quoted for a POSIX shell.
std::string command_of(std::span<const std::string> words);

/// Rewrites a message so that it names options as parameters. Options that only the command has
/// stay flags.
std::string respell_for(const Request& request, const std::string& message);

}  // namespace wordwarp::web
