#pragma once

#include "common/program.hpp"

namespace wordwarp::cli {

CommandEntry kwic_command();
CommandEntry index_command();
CommandEntry verify_command();
CommandEntry sort_command();

}  // namespace wordwarp::cli
