#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/byte_stream.hpp"

namespace wordwarp::io {

/// Its path, if it is on the PATH.
std::optional<std::string> find_program(const std::string& name);

/// Runs a program, with no shell, from its standard input to its standard output. Null if it fails.
std::shared_ptr<Spool> run_filter(std::vector<std::string> command, ByteStream input,
                                  const Context& context);

}  // namespace wordwarp::io
