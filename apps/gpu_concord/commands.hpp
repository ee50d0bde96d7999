#pragma once

#include "common/program.hpp"

namespace wordwarp::cli {

CommandEntry kwic_command();
CommandEntry info_command();
CommandEntry index_command();
CommandEntry verify_command();
CommandEntry sort_command();
/// One for each kind of list.
std::vector<CommandEntry> list_commands();
CommandEntry serve_command();

}  // namespace wordwarp::cli
