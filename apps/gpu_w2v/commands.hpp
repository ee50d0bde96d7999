#pragma once

#include "common/program.hpp"

namespace wordwarp::cli {

CommandEntry train_command();
CommandEntry similar_command();
CommandEntry vector_command();
CommandEntry eval_command();

}  // namespace wordwarp::cli
