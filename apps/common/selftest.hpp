#pragma once

#include <string>

#include "common/program.hpp"

namespace wordwarp::cli {

/// The same in every program.
CommandEntry selftest_command(const std::string& program);

}  // namespace wordwarp::cli
