#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/byte_stream.hpp"

namespace wordwarp::io {

/// Returns a program's path, if it is on the PATH.
std::optional<std::string> find_program(const std::string& name);

/// Runs a program, with no shell, and with `input` as its standard input. Returns its standard
/// output, or null if it fails.
std::shared_ptr<Spool> run_filter(std::vector<std::string> command, ByteStream input,
                                  const Context& context);

}  // namespace wordwarp::io
