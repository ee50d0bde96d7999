#pragma once

#include <string>

#include "common/program.hpp"

namespace wordwarp::cli {

/// Every program has this same command.
CommandEntry selftest_command(const std::string& program);

}  // namespace wordwarp::cli
