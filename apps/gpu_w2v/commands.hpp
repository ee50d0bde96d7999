#pragma once

#include "common/program.hpp"

namespace wordwarp::cli {

CommandEntry train_command();
CommandEntry similar_command();
CommandEntry analogy_command();
CommandEntry vector_command();
CommandEntry eval_command();
CommandEntry convert_command();
CommandEntry phrases_command();
CommandEntry cluster_command();
CommandEntry plot_command();
CommandEntry tune_command();
CommandEntry align_command();
CommandEntry change_command();

}  // namespace wordwarp::cli
