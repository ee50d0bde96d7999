#pragma once

#include "common/program.hpp"
#include "gpu_concord/process.hpp"

namespace wordwarp::cli {

CommandEntry kwic_command(Process& process);
CommandEntry info_command();
CommandEntry index_command();
CommandEntry verify_command();
CommandEntry train_tagger_command();
CommandEntry tag_command();
CommandEntry sort_command(Process& process);
/// Returns a command for each kind of list.
std::vector<CommandEntry> list_commands(Process& process);
CommandEntry serve_command();
/// `commands` are those that a line of the batch may name.
CommandEntry batch_command(Process& process, const std::vector<CommandEntry>& commands);

}  // namespace wordwarp::cli
