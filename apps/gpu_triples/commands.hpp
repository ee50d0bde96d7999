#pragma once

#include "common/program.hpp"

namespace wordwarp::cli {

CommandEntry load_command();
CommandEntry from_vectors_command();
CommandEntry query_command();
CommandEntry subgraph_command();
CommandEntry export_command();
CommandEntry verify_store_command();

}  // namespace wordwarp::cli
