#pragma once

#include <span>
#include <string>

#include "wordwarp/options.hpp"

namespace wordwarp::cli {

/// Sets the options from the arguments and any --config file. Returns false if it printed the help
/// or the version instead. Throws `UsageError`.
bool parse_command_line(const std::string& program, const std::string& command,
                        const std::string& introduction, std::span<const std::string> arguments,
                        Options& options);

}  // namespace wordwarp::cli
